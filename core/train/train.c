#include "core/train/train.h"

Place train_head(const Train *train) {
    return way_place(WAY(&train->route.path), train->motion.head_s);
}

double train_braking_s(const Train *train) {
    if (train->motion.speed == 0) return train->motion.head_s;
    double s = train->motion.head_s +
               train->motion.speed * train->motion.speed / (2 * train->stock.performance.braking);
    return s > train->traffic.claim_s - 10 * SAME_PLACE ? train->traffic.claim_s : s;
}

double train_next_order_s(const Train *train, double s) {
    ARRAY_EACH (const Cue, cue, &train->route.cues) {
        if (cue->kind != CUE_REVERSE && cue->s > s + SAME_PLACE) return cue->s;
    }
    return way_end_s(WAY(&train->route.path));
}

bool train_reversed_at(const Train *train, double s) {
    bool reversed = train->motion.reversed;
    ARRAY_EACH (const Cue, cue, &train->route.cues)
        reversed ^= cue->kind == CUE_REVERSE && cue->s < s - SAME_PLACE;
    return reversed;
}

bool train_skips(const Train *train, double s) {
    ARRAY_EACH (const Cue, cue, &train->route.cues) {
        if (cue->s > s) break;
        if (s < cue->s + cue->retrace - SAME_PLACE) return true;
    }
    return false;
}

/* An end may overhang its path, so this keeps to what there is, and always finds a little. */
Spans train_rails_between(const Train *train, double from_s, double to_s) {
    Way path = WAY(&train->route.path);
    double first_s = path.items[0].start_s, last_s = way_end_s(path);
    if (train->route.cues.count > 0 && train->route.cues.items[0].kind == CUE_REVERSE)
        last_s = train->route.cues.items[0].s;
    Spans rails = {0};
    spans_append_way(&rails, path, lesser(from_s, last_s - LENGTH_ROUNDING),
                     clamp(to_s, first_s + LENGTH_ROUNDING, last_s));
    return rails;
}

bool train_reaches(const Train *train, const Network *network, Box box) {
    Way body = way_between(WAY(&train->route.path), train_tail_s(train), train->motion.head_s);
    for (uint32_t i = 0; i < body.count; i++) {
        Span part = span_clip(&body.items[i], train_tail_s(train), train->motion.head_s);
        if (track_reaches(network_track(network, part.track), span_interval(&part), box))
            return true;
    }
    return false;
}

Train train_copy(const Train *train) {
    const Schedule *schedule = &train->orders.schedule;
    Train copy = *train;
    copy.thing = thing_copy(&train->thing);
    copy.stock = stock_copy(&train->stock);
    copy.orders.schedule =
        schedule_make(schedule->orders.items, schedule->orders.count, schedule->repeat);
    text_share(copy.orders.at_stop);
    text_share(copy.route.obstacle.track);
    copy.motion.bogies =
        memory_copy(train->motion.bogies, 2 * train->stock.consist.cars.count, sizeof(Bogie));
    ARRAY_UNSHARE(&copy.route.exit.path);
    ARRAY_UNSHARE(&copy.route.exit.cues);
    ARRAY_UNSHARE(&copy.motion.turnouts);
    ARRAY_UNSHARE(&copy.route.path);
    ARRAY_UNSHARE(&copy.route.cues);
    ARRAY_UNSHARE(&copy.traffic.bookings);
    ARRAY_UNSHARE(&copy.traffic.refusal.blockers);
    ARRAY_UNSHARE(&copy.traffic.waiting_for);
    return copy;
}

void train_free(Train *train) {
    stock_free(&train->stock);
    schedule_free(&train->orders.schedule);
    text_release(train->orders.at_stop);
    free(train->motion.bogies);
    ARRAY_FREE(&train->motion.turnouts);
    ARRAY_FREE(&train->route.path);
    ARRAY_FREE(&train->route.cues);
    ARRAY_FREE(&train->route.exit.path);
    ARRAY_FREE(&train->route.exit.cues);
    text_release(train->route.obstacle.track);
    ARRAY_FREE(&train->traffic.bookings);
    ARRAY_FREE(&train->traffic.refusal.blockers);
    ARRAY_FREE(&train->traffic.waiting_for);
    *train = (Train){.thing = train->thing};
}
