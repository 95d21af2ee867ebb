#include "core/route/placement.h"

#include "core/base/assert.h"
#include "core/route/own_tail.h"
#include "core/track/locks.h"
#include "core/track/walk.h"
#include "core/train/bogies.h"

/* Bounds the depth of the recursion as well as the work. */
#define MAX_STRIDES 4096

typedef struct {
    const Network *network;
    Posture posture;
    Spans behind; /* from the head backwards */
    Spans *body;
    uint32_t strides;
    Effort *effort;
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

/* To check a body against its own tail, and against other trains. */
static int64_t steps_to_check(const Network *network, const Spans *body) {
    int64_t bands = 0;
    ARRAY_EACH (const Span, span, body) {
        const Track *track = network_track(network, span->track);
        Interval part = span_interval(span);
        bands++;
        for (uint32_t i = track_first_zone(track, part.from);
             i < track->zones.count && track->zones.items[i].from <= part.to; i++)
            bands += track->zones.items[i].bands->count;
    }
    return bands * (1 + body->count / 64);
}

static Fit try_fit(Placement *placement) {
    face_forward(placement);
    Posture *posture = &placement->posture;
    effort_spend(placement->effort, posture->way.count / 8 + posture->consist->cars.count);
    double tail_s = posture->head_s - posture_length(posture, placement->network);
    if (tail_s < posture->way.items[0].start_s - SAME_PLACE / 2) return TOO_SHORT;
    Way way = way_between(posture->way, tail_s, posture->head_s);
    for (uint32_t i = 0; i < way.count; i++) {
        Span span = span_clip(&way.items[i], tail_s, posture->head_s);
        bool locked = placement->network->locked_legs > 0 &&
                      span_locked_after(placement->network, &span) < INFINITY;
        if (!locked && span_is_wide(placement->network, &span, posture->consist->tightest_radius))
            continue;
        placement->obstacle = locked ? "it would lie across a turnout that is locked against it"
                                     : "a curve there is too tight for its cars";
        return UNUSABLE;
    }
    Spans *body = placement->body;
    body->count = way.count;
    memmove(body->items, way.items, way.count * sizeof(Span));
    body->items[0] = span_clip(&body->items[0], tail_s, INFINITY);
    if (!effort_spend(placement->effort, steps_to_check(placement->network, body))) return UNUSABLE;
    if (own_tail_conflict_s(placement->network, WAY(body), tail_s, posture->consist->length) ==
        INFINITY)
        return FITS;
    placement->obstacle = "it would lie across its own tail";
    return UNUSABLE;
}

/* The legs that a train may trail back into, in the order in which they are tried. */
typedef enum { CARRIES_ON, SAME_TRACK, WAY_IN, WAY_OUT, LEG_RANKS } LegRank;

static LegRank rank_leg(const Network *network, const Span *behind, const Leg *leg) {
    if (leg->track == behind->track)
        return fabs(leg->at - behind->to) < SAME_PLACE ? CARRIES_ON : SAME_TRACK;
    /* With its tail on one-way track that leads away, a train could not move off. */
    bool way_in = track_allows(network_track(network, leg->track), opposite(leg->direction));
    return way_in ? WAY_IN : WAY_OUT;
}

static bool trail_back(Placement *placement, Stride stride) {
    if (++placement->strides > MAX_STRIDES || !effort_spend(placement->effort, 1)) return false;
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
    for (LegRank rank = 0; rank < LEG_RANKS && fit == TOO_SHORT && found < most; rank++) {
        ARRAY_EACH (const Leg, leg, exits) {
            if (rank_leg(placement->network, &stride.span, leg) != rank) continue;
            if (trail_back(placement, stride_along(leg))) return true;
        }
    }
    spans_rewind(&placement->behind, mark);
    return false;
}

bool place_body(const Network *network, const Consist *consist, bool reversed, Way front,
                double head_s, Effort *effort, Spans *body, RailError *error) {
    ASSERT(front.count > 0);
    Placement placement = {.network = network,
                           .posture = {consist, reversed, {0}, head_s},
                           .body = body,
                           .effort = effort};
    for (uint32_t i = front.count; i-- > 0;) {
        Span span = span_reversed(&front.items[i]);
        span.start_s = 0;
        spans_append(&placement.behind, span);
    }
    /* A sliver counts as at its junction, from where the train may trail back along another leg. */
    Span *hindmost = &ARRAY_LAST(&placement.behind);
    if (span_length(hindmost) < 2 * SAME_PLACE) hindmost->to = hindmost->from;
    bool placed =
        trail_back(&placement, stride_from(network, span_end(&ARRAY_LAST(&placement.behind))));
    ARRAY_FREE(&placement.behind);
    if (placed) return true;
    ARRAY_FREE(body);
    if (!effort_check(effort, error)) return false;
    if (placement.strides > MAX_STRIDES) {
        return rail_fail(error, RAIL_LIMIT, "cars",
                         "no room for the train was found within %d junctions of its head",
                         MAX_STRIDES);
    }
    if (placement.obstacle)
        return rail_fail(error, RAIL_DOES_NOT_FIT, "cars", "the train does not fit: %s",
                         placement.obstacle);
    return rail_fail(
        error, RAIL_DOES_NOT_FIT, "cars",
        "the train is %g m long, and does not fit in the %.3f m of track behind its head",
        consist->length, placement.longest);
}

/* The leg that the first fitting turnout from `*next` on came by, or the only one. Else NULL. */
static const Leg *leg_come_by(const Network *network, const Stride *stride,
                              const TurnoutsUnder *turnouts, uint32_t *next) {
    const Legs *legs = stride_exits(network, stride);
    if (!junction_is_turnout(network_junction(network, stride->junction)))
        return legs->count == 1 ? legs->items : NULL;
    for (uint32_t i = *next; i < turnouts->count; i++) {
        if (turnouts->items[i].to != stride->span.track) continue;
        ARRAY_EACH (const Leg, leg, legs) {
            if (leg->track != turnouts->items[i].from) continue;
            *next = i + 1;
            return leg;
        }
    }
    return NULL;
}

void trace_front(const Network *network, Span nose, const TurnoutsUnder *turnouts, double length,
                 Spans *front) {
    Spans behind = {0};
    spans_append(&behind, span_reversed(&nose));
    Stride stride = stride_from(network, span_end(&ARRAY_LAST(&behind)));
    if (turnouts->count > 0) spans_append(&behind, stride.span);
    for (uint32_t next = 0, strides = 0; next < turnouts->count && strides < MAX_STRIDES;
         strides++) {
        const Leg *leg = leg_come_by(network, &stride, turnouts, &next);
        if (leg == NULL || way_end_s(WAY(&behind)) > length) break;
        stride = stride_along(leg);
        spans_append(&behind, stride.span);
    }
    for (uint32_t i = behind.count; i-- > 0;) spans_append(front, span_reversed(&behind.items[i]));
    ARRAY_FREE(&behind);
}

bool place_at_stop(const Network *network, const Consist *consist, const Stop *stop,
                   Direction direction, Effort *effort, Starts *starts, RailError *error) {
    Spans front = {0}, body = {0};
    starts->count = 0;
    starts->standing = true;
    for (int i = 0; i < 2; i++) {
        Direction facing = i == 0 ? FORWARD : BACKWARD;
        if (direction == opposite(facing)) continue;
        stop_approach(stop, facing, consist->length, &front);
        if (!place_body(network, consist, false, WAY(&front), 0, effort, &body, error)) continue;
        course_begin(&starts->courses[starts->count++], WAY(&body), 0, -body.items[0].start_s,
                     false);
    }
    ARRAY_FREE(&front);
    ARRAY_FREE(&body);
    return starts->count > 0;
}

static bool trespasses(const Course *course, const Rules *rules, const Stop *stop, Place *closed) {
    ARRAY_EACH (const Span, span, &course->spans) {
        *closed = span_end(span);
        if (span->track != stop->track && rules_closure(rules, span->track) == CAUSE_ACCESS)
            return true;
    }
    return false;
}

bool starts_drop_trespassing(Starts *starts, const Rules *rules, const Stop *stop, Place *closed) {
    for (uint32_t i = starts->count; i-- > 0;) {
        if (!trespasses(&starts->courses[i], rules, stop, closed)) continue;
        Course dropped = starts->courses[i];
        starts->courses[i] = starts->courses[--starts->count];
        starts->courses[starts->count] = dropped;
    }
    return starts->count > 0;
}
