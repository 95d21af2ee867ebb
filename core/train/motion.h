/* The changes that a train's Motion can go through, besides rolling (speed.h) and the placing of
 * its bogies (bogies.h). */
#pragma once

#include "core/train/train.h"

/* It stands on a hill that is too much for it, or may try again. */
static inline void motion_set_stalled(Motion *motion, bool stalled) {
    motion->stalled = stalled;
}

/* It has stood for a whole tick. */
static inline void motion_rest(Motion *motion) {
    motion->last_acceleration = 0;
}

/* The head of a standing train jumps to the tail, at the reversal at `cue_s`. */
void motion_reverse(Train *train, double cue_s);
/* It has gone into a depot. Only the odometer is kept. */
void motion_leave_track(Motion *motion);
/* For a train that has been put down in place of `was`. */
void motion_carry_over(Motion *motion, const Motion *was);
