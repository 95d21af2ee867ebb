#include "core/edit/placement.h"

#include <assert.h>

#include "core/route/own_tail.h"
#include "core/track/walk.h"
#include "core/train/bogies.h"

#define MAX_STRIDES 4096
/* No curve that is open to a train stretches it by more. */
#define MOST_STRETCH 1.3

typedef struct {
    const Network *network;
    Posture posture;
    Spans behind; /* from the head backwards */
    Spans *body;
    uint32_t strides;
    double longest;
    const char *obstacle; /* why a way that was long enough would not do */
} Placement;

/* Sets the body to what has been found so far, the right way round. */
static void face_forward(Placement *placement) {
    placement->body->count = 0;
    double start_s = placement->posture.head_s - way_end_s(WAY(&placement->behind));
    for (uint32_t i = placement->behind.count; i-- > 0;) {
        Span span = span_reversed(&placement->behind.items[i]);
        span.start_s = start_s;
        spans_append(placement->body, span);
    }
    placement->posture.way = WAY(placement->body);
}

typedef enum { TOO_SHORT, UNUSABLE, FITS } Fit;

static Fit try_fit(Placement *placement) {
    face_forward(placement);
    Posture *posture = &placement->posture;
    double tail_s = posture->head_s - posture_length(posture, placement->network);
    if (tail_s < posture->way.items[0].start_s - SAME_PLACE / 2) return TOO_SHORT;
    Way way = way_between(posture->way, tail_s, posture->head_s);
    for (uint32_t i = 0; i < way.count; i++) {
        Span span = span_clip(&way.items[i], tail_s, posture->head_s);
        if (span_is_wide(placement->network, &span, posture->consist->tightest_radius)) continue;
        placement->obstacle = "a curve there is too tight for its cars";
        return UNUSABLE;
    }
    Spans *body = placement->body;
    body->count = way.count;
    memmove(body->items, way.items, way.count * sizeof(Span));
    body->items[0] = span_clip(&body->items[0], tail_s, INFINITY);
    if (own_tail_conflict_s(placement->network, WAY(body), tail_s, posture->consist->length) ==
        INFINITY)
        return FITS;
    placement->obstacle = "it would lie across its own tail";
    return UNUSABLE;
}

static bool trail_back(Placement *placement, Stride stride) {
    if (++placement->strides > MAX_STRIDES) return false;
    SpansMark mark = spans_mark(&placement->behind);
    double length = placement->posture.consist->length, most = MOST_STRETCH * length + 1;
    spans_append(&placement->behind, span_clip(&stride.span, 0, most));
    double found = way_end_s(WAY(&placement->behind));
    placement->longest = greater(placement->longest, found);
    const Legs *exits = stride_exits(placement->network, &stride);
    Fit fit = found > 0.99 * length || (exits->count == 0 && found > length / 2)
                  ? try_fit(placement)
                  : TOO_SHORT;
    if (fit == FITS) return true;
    if (fit == TOO_SHORT && found >= most)
        placement->obstacle = "a curve there is too tight for its cars";
    for (int round = 0; round < 2 && fit == TOO_SHORT && found < most; round++) {
        ARRAY_EACH (const Leg, leg, exits) {
            bool carries_on =
                leg->track == stride.span.track && fabs(leg->at - stride.span.to) < SAME_PLACE;
            if (carries_on == (round == 0) && trail_back(placement, stride_along(leg))) return true;
        }
    }
    spans_rewind(&placement->behind, mark);
    return false;
}

bool place_body(const Network *network, const Consist *consist, bool reversed, Way front,
                double head_s, Spans *body, RailError *error) {
    assert(front.count > 0);
    Placement placement = {
        .network = network, .posture = {consist, reversed, {0}, head_s}, .body = body};
    for (uint32_t i = front.count; i-- > 0;) {
        Span span = span_reversed(&front.items[i]);
        span.start_s = 0;
        spans_append(&placement.behind, span);
    }
    bool placed =
        trail_back(&placement, stride_from(network, span_end(&ARRAY_LAST(&placement.behind))));
    ARRAY_FREE(&placement.behind);
    if (placed) return true;
    ARRAY_FREE(body);
    if (placement.obstacle)
        return rail_fail(error, RAIL_DOES_NOT_FIT, "cars", "the train does not fit: %s",
                         placement.obstacle);
    return rail_fail(
        error, RAIL_DOES_NOT_FIT, "cars",
        "the train is %g m long, and does not fit in the %.3f m of track behind its head",
        consist->length, placement.longest);
}
