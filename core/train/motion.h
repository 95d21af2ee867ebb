/* The changes that a train's Motion can go through, besides rolling (speed.h) and the placing of
 * its bogies (bogies.h). */
#pragma once

#include "core/train/train.h"

/* It stands on a hill that is too much for it, or may try again. */
static inline void motion_set_stalled(Motion *motion, bool stalled) {
    motion->stalled = stalled;
}

static inline void motion_set_on_sight(Motion *motion, bool on_sight) {
    motion->on_sight = on_sight;
}

/* It has stood for a whole tick. */
static inline void motion_rest(Motion *motion) {
    motion->last_acceleration = 0;
}

/* The head of a standing train jumps to the tail, at the reversal at `cue_s`. */
void motion_reverse(Train *train, double cue_s);
/* A standing train has gained or lost cars at its head. */
static inline void motion_move_head(Motion *motion, double head_s) {
    motion->head_s = head_s;
}

/* It has gone into a depot. Only the odometer is kept. */
void motion_leave_track(Motion *motion);
/* For a train that has been put down in place of `was`. */
void motion_carry_over(Motion *motion, const Motion *was);
