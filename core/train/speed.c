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

double train_power(const Train *train, const Network *network) {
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

/* Lowers `wanted` until, at the end of the tick, v^2 + 2 b (distance run) is within `allowed`. */
static double under_curve(double wanted, double speed, double brake_step, double allowed) {
    double slack = allowed - brake_step * speed;
    if (wanted * (wanted + brake_step) <= slack) return wanted;
    return slack <= 0 ? 0 : (sqrt(brake_step * brake_step + 4 * slack) - brake_step) / 2;
}

void train_roll(Train *train, double power, double in_hand, double tick_seconds) {
    double speed = train->motion.speed, braking = train->stock.performance.braking;
    double brake_step = braking * tick_seconds,
           room = train->traffic.claim_s - train->motion.head_s;
    double allowed = lesser(2 * braking * (room - in_hand),
                            train->ahead.limit_curve - 2 * braking * train->motion.head_s);
    double wanted = clamp(speed + power * tick_seconds, 0, train->ahead.ceiling);
    double next = greater(under_curve(wanted, speed, brake_step, allowed), speed - brake_step);

    double run = next > 0 ? (speed + next) * tick_seconds / 2
                          : lesser(speed * speed / (2 * braking), speed * tick_seconds / 2);
    bool arrives = room - run < SAME_PLACE && speed <= brake_step + SAME_PLACE;
    if (arrives || next < 0) next = 0;
    double head_s = arrives ? train->traffic.claim_s
                            : lesser(train->motion.head_s + run, train->traffic.claim_s);
    train->motion.odometer += head_s - train->motion.head_s;
    train->motion.head_s = head_s;
    train->motion.last_acceleration = (next - speed) / tick_seconds;
    train->motion.speed = next;
}
