/* One tick of a train's motion. Acceleration is constant within a tick, so braking is exact. */
#pragma once

#include "core/train/train.h"

/* The distance that the train needs, to go as fast as it likes for one more tick and then stop. */
static inline double train_room_wanted(const Train *train, double tick_seconds) {
    double faster = train->motion.speed + train->stock.performance.acceleration * tick_seconds;
    double speed = lesser(faster, greater(train->motion.speed, train->ahead.ceiling));
    return speed * (speed / (2 * train->stock.performance.braking) + tick_seconds);
}

/* How hard it can speed up here, which is below zero if a hill is too much for it. */
double train_power(const Train *train, const Network *network);

/* Moves the head at the highest speed that still meets every limit and stops within the claim,
 * and if it can, `in_hand` short of its end. */
void train_roll(Train *train, double power, double in_hand, double tick_seconds);
