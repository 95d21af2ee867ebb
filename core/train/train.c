#include "core/train/train.h"

Place train_head(const Train *train) {
    return way_place(WAY(&train->path), train->head_s);
}

double train_braking_s(const Train *train) {
    if (train->speed == 0) return train->head_s;
    double s = train->head_s + train->speed * train->speed / (2 * train->performance.braking);
    return s > train->claim_s - 10 * SAME_PLACE ? train->claim_s : s;
}

bool train_reversed_at(const Train *train, double s) {
    bool reversed = train->reversed;
    ARRAY_EACH (const Cue, cue, &train->cues)
        reversed ^= cue->kind == CUE_REVERSE && cue->s < s - SAME_PLACE;
    return reversed;
}

bool train_skips(const Train *train, double s) {
    ARRAY_EACH (const Cue, cue, &train->cues) {
        if (cue->s > s) break;
        if (s < cue->s + cue->retrace - SAME_PLACE) return true;
    }
    return false;
}

bool train_reaches(const Train *train, const Network *network, Box box) {
    Way body = way_between(WAY(&train->path), train_tail_s(train), train->head_s);
    for (uint32_t i = 0; i < body.count; i++) {
        Span part = span_clip(&body.items[i], train_tail_s(train), train->head_s);
        if (track_reaches(network_track(network, part.track), span_interval(&part), box))
            return true;
    }
    return false;
}

void train_free(Train *train) {
    consist_free(&train->consist);
    schedule_free(&train->schedule);
    text_release(train->at_stop);
    free(train->bogies);
    ARRAY_FREE(&train->traction.force);
    ARRAY_FREE(&train->turnouts);
    ARRAY_FREE(&train->path);
    ARRAY_FREE(&train->cues);
    ARRAY_FREE(&train->bookings);
    ARRAY_FREE(&train->refusal.watched);
    ARRAY_FREE(&train->waiting_for);
    *train = (Train){.thing = train->thing};
}
