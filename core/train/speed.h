/* One tick of a train's motion. Acceleration is constant within a tick, so braking is exact. */
#pragma once

#include "core/train/train.h"

/* The distance that the train needs, to go as fast as it likes for one more tick and then stop. */
static inline double train_room_wanted(const Train *train, double tick_seconds) {
    double faster = train->motion.speed + train->stock.performance.acceleration * tick_seconds;
    double speed = lesser(faster, greater(train->motion.speed, train->ahead.ceiling));
    return speed * (speed / (2 * train->stock.performance.braking) + tick_seconds);
}

/* How hard it speeds up here, which is below zero if its brake or a hill outweighs its pull. */
double train_power(const Train *train, const Network *network);

/* For a standing train that is driven: whether its controls are set to take it on. */
bool driver_wants_to_move(const Train *train, const Network *network);

/* Moves the head at the highest speed that still meets every limit and stops within the claim,
 * and if it can, `in_hand` short of its end. */
void train_roll(Train *train, double power, double in_hand, double tick_seconds);
