#include "core/train/speed.h"

#include "core/base/limits.h"

static double height_at(const Train *train, const Network *network, double s) {
    Place place = way_place(WAY(&train->route.path), s);
    return track_point(network_track(network, place.track), place.at).z;
}

static double pull(const Train *train, const Network *network, double throttle) {
    if (train->stock.traction.mass == 0) return throttle * train->stock.performance.acceleration;
    double climb = height_at(train, network, train->motion.head_s) -
                   height_at(train, network, train_tail_s(train));
    return traction_acceleration(&train->stock.traction, train->motion.speed,
                                 climb / train->motion.body_length, throttle);
}

double train_power_from_forces(const Train *train, const Network *network) {
    const Performance *performance = &train->stock.performance;
    if (!train_is_driven(train) || !train->orders.drive.by_throttle)
        return lesser(pull(train, network, 1), performance->acceleration);
    const Drive *drive = &train->orders.drive;
    double power = lesser(pull(train, network, drive->throttle), performance->acceleration) -
                   drive->brake * performance->braking;
    /* Resistance that falls with speed would never quite stop a train that coasts. */
    bool is_spent = power <= 0 && train->motion.speed > 0 && train->motion.speed < MIN_SPEED;
    return is_spent ? -performance->braking : power;
}

bool driver_wants_to_move(const Train *train, const Network *network) {
    const Drive *drive = &train->orders.drive;
    if (!drive->by_throttle) return drive->speed > 0;
    return (drive->throttle > 0 && drive->brake == 0) || train_power(train, network) > 0;
}
