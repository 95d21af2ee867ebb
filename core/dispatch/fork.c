#include "core/dispatch/fork.h"

double train_free_from_s(const Train *train) {
    double s = train_braking_s(train);
    ARRAY_EACH (const Booking, booking, &train->traffic.bookings) {
        if (booking->negotiated) s = greater(s, booking->end_s);
    }
    return s;
}

/* A start that rounding has put just past a reversal would face back, with no cue to say so. */
static double short_of_reversal_s(const Train *train, double s) {
    ARRAY_EACH (const Cue, cue, &train->route.cues) {
        double past = s - cue->s;
        if (cue->kind == CUE_REVERSE && past > SAME_PLACE / 4 && past < 4 * SAME_PLACE)
            return cue->s;
    }
    return s;
}

/* The gap of a join can make a train longer than the way that it reverses over. Its head then
 * overhangs the end of its path or its next reversal, and a route has to start from there. */
static double short_of_overhang_s(const Train *train, double s) {
    if (train_is_stored(train)) return s;
    double limit_s = way_end_s(WAY(&train->route.path));
    ARRAY_EACH (const Cue, cue, &train->route.cues) {
        if (cue->kind != CUE_REVERSE) continue;
        if (s < cue->s + cue->retrace - SAME_PLACE) limit_s = cue->s;
        break;
    }
    return train->motion.head_s > limit_s + SAME_PLACE ? lesser(s, limit_s) : s;
}

Fork fork_at(const Railway *railway, const Train *train, double s) {
    const Orders *orders = &train->orders;
    bool calling = orders->call != CALL_NONE;
    Fork fork = {.s = short_of_reversal_s(train, short_of_overhang_s(train, s)),
                 .order = calling ? orders_next(orders) : orders->current,
                 .on_present_trip = !calling,
                 .on_present_order = !calling};
    fork.standing = train->motion.speed == 0 && fork.s <= train->motion.head_s;
    ARRAY_EACH (const Cue, cue, &train->route.cues) {
        if (cue->s + cue->retrace > fork.s + SAME_PLACE) break;
        fork.kept_cues++;
        if (cue->s > fork.s - SAME_PLACE) fork.standing = cue->kind == CUE_HALT;
        if (cue->kind == CUE_REVERSE) continue;
        fork.order = schedule_next(&orders->schedule, cue->order);
        fork.on_present_order = false;
        fork.on_present_trip &= cue->kind != CUE_HALT;
        fork.unforeseen |= cue->kind == CUE_HALT &&
                           (railway_is_depot(railway, cue->stop) ||
                            order_changes_cars(&orders->schedule.orders.items[cue->order]));
    }
    return fork;
}
