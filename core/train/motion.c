#include "core/train/motion.h"

#include "core/base/assert.h"
#include "core/train/bogies.h"

void motion_reverse(Train *train, double cue_s) {
    Motion *motion = &train->motion;
    ASSERT(motion->speed == 0);
    /* The head may be a sliver short, which would leave the new tail on the way that it came by. */
    double tail_s = greater(motion->head_s, cue_s), overhang = motion->head_s - cue_s;
    /* A head that overhangs the place becomes a tail that overhangs the way back by as much. */
    if (overhang > 4 * SAME_PLACE) tail_s = cue_s - overhang;
    motion->head_s = tail_s + motion->body_length;
    motion->reversed = !motion->reversed;
    train_reverse_bogies(train);
    train->ahead.rigid_s = -INFINITY;
}

void motion_leave_track(Motion *motion) {
    motion->turnouts.count = 0;
    motion->head_s = motion->body_length = motion->last_acceleration = 0;
    motion->reversed = motion->stalled = motion->on_sight = false;
}

void motion_carry_over(Motion *motion, const Motion *was) {
    motion->odometer = was->odometer;
}
