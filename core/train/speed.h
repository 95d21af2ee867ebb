/* One tick of a train's motion. Acceleration is constant within a tick, so braking is exact. */
#pragma once

#include "core/train/train.h"

/* The distance that the train needs, to go as fast as it likes for one more tick and then stop. */
static inline double train_room_wanted(const Train *train, double tick_seconds) {
    double faster = train->motion.speed + train->stock.performance.acceleration * tick_seconds;
    double speed = lesser(faster, greater(train->motion.speed, train->ahead.ceiling));
    return speed * (speed / (2 * train->stock.performance.braking) + tick_seconds);
}

/* Whether it simply speeds up at its `acceleration`. */
static inline bool train_has_plain_power(const Train *train) {
    return train->stock.traction.mass == 0 && !train_is_driven(train);
}

/* For train_power, which settles the common case inline. */
double train_power_from_forces(const Train *train, const Network *network);

/* How hard it speeds up here, which is below zero if its brake or a hill outweighs its pull. */
static inline double train_power(const Train *train, const Network *network) {
    return train_has_plain_power(train) ? train->stock.performance.acceleration
                                        : train_power_from_forces(train, network);
}

/* For a standing train that is driven: whether its controls are set to take it on. */
bool driver_wants_to_move(const Train *train, const Network *network);

/* Lowers `wanted` until, at the end of the tick, v^2 + 2 b (distance run) is within `allowed`. */
static inline double speed_under_curve(double wanted, double speed, double brake_step,
                                       double allowed) {
    double slack = allowed - brake_step * speed;
    if (wanted * (wanted + brake_step) <= slack) return wanted;
    return slack <= 0 ? 0 : (sqrt(brake_step * brake_step + 4 * slack) - brake_step) / 2;
}

/* Moves the head at the highest speed that still meets every limit and stops within the claim,
 * and if it can, `in_hand` short of its end. */
static inline void train_roll(Train *train, double power, double in_hand, double tick_seconds) {
    double speed = train->motion.speed, braking = train->stock.performance.braking;
    double brake_step = braking * tick_seconds,
           room = train->traffic.claim_s - train->motion.head_s;
    double allowed = lesser(2 * braking * (room - in_hand),
                            train->ahead.limit_curve - 2 * braking * train->motion.head_s);
    double wanted = clamp(speed + power * tick_seconds, 0, train->ahead.ceiling);
    double next =
        greater(speed_under_curve(wanted, speed, brake_step, allowed), speed - brake_step);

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
