#include "core/snapshot/mend.h"

#include <stdio.h>

#include "core/route/placement.h"
#include "core/snapshot/validate.h"
#include "core/track/continuity.h"
#include "core/train/bogies.h"

static void report_mend(LoadReport *report, const char *noun, const Thing *thing, const char *done,
                        const char *fault) {
    if (report->mended++ > 0) return;
    snprintf(report->first_mend, sizeof report->first_mend, "%s \"%s\" %s (%s)", noun,
             thing->id->chars, done, fault);
}

static bool is_living(const Network *network, TrackId id) {
    return id < network->tracks.count && network_track(network, id)->thing.id;
}

const char *mend_stops(Railway *railway, LoadReport *report) {
    for (StopId id = 0; id < railway->stops.all.count; id++) {
        const Stop *stop = stops_get(&railway->stops, id);
        if (stop->thing.id == NULL || stop_is_valid(stop, &railway->network)) continue;
        if (!is_living(&railway->network, stop->track)) return "a stop has no track";
        stops_lay_again(&railway->stops, &railway->network, id);
        report_mend(report, "stop", &stop->thing, "was laid again", "it was off its track");
    }
    return NULL;
}

/* Sets `front` to the unbroken run of track that leads up to the head, or as near to it as any. */
static void find_sound_front(const Network *network, const Train *train, Spans *front) {
    ARRAY_EACH (const Span, stored, &train->route.path) {
        if (front->count > 0 && stored->start_s > train->motion.head_s - SAME_PLACE) break;
        if (!span_is_on_track(network, stored)) continue;
        Span span = span_clip(stored, -INFINITY, train->motion.head_s);
        if (front->count > 0 && !spans_meet(network, &ARRAY_LAST(front), &span)) {
            if (span_length(&span) < 2 * SAME_PLACE) continue;
            front->count = 0;
        }
        spans_append(front, span);
    }
}

static bool place_behind(const Network *network, const Train *train, Way front, Spans *body) {
    RailError error;
    return place_body(network, &train->stock.consist, train->motion.reversed, front,
                      train->motion.head_s, &ENDLESS_EFFORT, body, &error);
}

/* Tries the head where it is, and then ever further on along its track. */
static bool find_room(const Network *network, const Train *train, Spans *front, Spans *body) {
    Span *last = &ARRAY_LAST(front);
    double head_at = last->to, length = network_track(network, last->track)->length;
    double shift = 0;
    while (shift < 4 * train->stock.consist.length) {
        last->to = clamp(head_at + last->direction * shift, 0, length);
        if (place_behind(network, train, WAY(front), body)) return true;
        shift = greater(2 * shift, SAME_PLACE);
    }
    last->to = head_at;
    return false;
}

static void stand_again(const Network *network, Train *train, Spans *front) {
    Spans body = {0};
    if (!find_room(network, train, front, &body)) {
        /* Its tail overhangs the end of the track, as a valid train's may by a little. */
        double offset = train->motion.head_s - way_end_s(WAY(front));
        ARRAY_EACH (Span, span, front) span->start_s += offset;
        body = *front;
        ARRAY_UNSHARE(&body);
    }
    ARRAY_FREE(&train->route.path);
    train->route.path = body;
    train->route.cues.count = 0;
    train->motion.speed = train->motion.last_acceleration = 0;
    train_place_bogies(train, network);
}

void mend_train(const Network *network, Train *train, LoadReport *report) {
    const char *fault = place_fault(network, train);
    if (fault) {
        Spans front = {0};
        find_sound_front(network, train, &front);
        if (front.count > 0) stand_again(network, train, &front);
        ARRAY_FREE(&front);
        report_mend(report, "train", &train->thing, "was stood on its track again", fault);
        return;
    }
    fault = bogies_fault(network, train);
    if (fault) report_mend(report, "train", &train->thing, "had its bogies placed again", fault);
    /* A bogie may have been stored at the very end of a span. */
    if (fault || train->route.path.count > 1) train_place_bogies(train, network);
}
