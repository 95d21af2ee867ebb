#include "core/dispatch/driver.h"

#include "core/base/hash.h"
#include "core/base/limits.h"
#include "core/dispatch/rules.h"
#include "core/route/own_tail.h"
#include "core/state/orders.h"
#include "core/state/route.h"
#include "core/track/walk.h"
#include "core/traffic/bookings.h"
#include "core/traffic/waiting.h"

/* Legs have parted once they are this far apart. Joins may leave half of it from the start. */
#define PARTED 0.1
#define MAX_STRIDES 10000
/* On a tiny ring this holds a train to the speed at which it can stop within so many laps. */
#define MAX_SPANS_AHEAD 1024

/* How far to the left of the junction's axis a leg lies after that distance. */
static double sideways(const Network *network, const Leg *leg, SinCos axis, double distance) {
    const Track *track = network_track(network, leg->track);
    Point start = track_point(track, leg->at);
    Point point = track_point(track, leg->at + leg->direction * distance);
    return (point.y - start.y) * axis.cos - (point.x - start.x) * axis.sin;
}

static bool suits_better(const Network *network, const Leg *leg, const Leg *best, SinCos axis,
                         Turn turn) {
    for (int doubling = 0; doubling < 16; doubling++) {
        double distance = (1 << doubling) / 8.0;
        double own = sideways(network, leg, axis, distance);
        double other = sideways(network, best, axis, distance);
        if (fabs(own - other) < PARTED) continue;
        if (turn == TURN_STRAIGHT) return fabs(own) < fabs(other);
        return (own > other) == (turn == TURN_LEFT);
    }
    return false;
}

static const Leg *choose_leg(Railway *railway, const Rules *rules, const Train *train,
                             const Stride *arrival) {
    const Network *network = &railway->network;
    const Leg *open[MAX_LEGS];
    uint32_t count = 0;
    const Legs *exits = stride_exits(network, arrival);
    /* With no choice to make, it runs on as far as the track is open. */
    if (exits->count == 1) return &exits->items[0];
    ARRAY_EACH (const Leg, leg, exits) {
        Span span = stride_along(leg).span;
        if (rules_allow(rules, &span)) open[count++] = leg;
    }
    if (count < 2) return count == 1 ? open[0] : NULL;
    if (train->orders.drive.turn == TURN_RANDOM) return open[random_below(&railway->random, count)];

    double heading = network_junction(network, arrival->junction)->pose.heading;
    SinCos axis = trig_sincos(arrival->side == 1 ? heading : heading + PI);
    const Leg *best = open[0];
    for (uint32_t i = 1; i < count; i++) {
        if (suits_better(network, open[i], best, axis, train->orders.drive.turn)) best = open[i];
    }
    return best;
}

/* Appends as much of the span as is open. True if that is all. */
static bool append_open_part(const Rules *rules, Train *train, Span span) {
    if (span_length(&span) < SAME_PLACE) return true;
    double open = rules_open_length(rules, &span);
    if (open > 0)
        spans_append(&train->route.path, span_clip(&span, span.start_s, span.start_s + open));
    return open == span_length(&span);
}

bool driver_extend_path(Railway *railway, Train *train, double wanted_s) {
    const Network *network = &railway->network;
    double old_end_s = way_end_s(WAY(&train->route.path));
    if (old_end_s >= wanted_s || train->orders.drive.back) return false;
    if (!way_allows(network, WAY(&train->route.path), old_end_s - train->motion.body_length,
                    old_end_s, false))
        return false;

    Stride stride = stride_from(network, span_end(&ARRAY_LAST(&train->route.path)));
    Rules rules = train_rules(railway, train, NULL);
    uint32_t most_spans =
        way_index(WAY(&train->route.path), train->motion.head_s) + MAX_SPANS_AHEAD;
    if (train->route.path.count + MAX_SPANS_AHEAD / 4 > most_spans) return false;
    for (int i = 0; i < MAX_STRIDES && append_open_part(&rules, train, stride.span); i++) {
        if (way_end_s(WAY(&train->route.path)) >= wanted_s || train->route.path.count >= most_spans)
            break;
        const Leg *leg = choose_leg(railway, &rules, train, &stride);
        if (leg == NULL) break;
        stride = stride_along(leg);
    }
    double tail_s = own_tail_conflict_s(network, WAY(&train->route.path), old_end_s,
                                        train->stock.consist.length);
    if (tail_s < INFINITY) spans_truncate(&train->route.path, greater(old_end_s, tail_s - 1));
    if (way_end_s(WAY(&train->route.path)) <= old_end_s) return false;
    railway_path_changed(railway, train);
    return true;
}

void driver_reconsider(Railway *railway, Train *train) {
    route_mark_reachable(railway, train);
    train_ask_again(train);
    if (train->route.cues.count > 0) return;
    path_cut(railway, train, train->motion.head_s, 0);
}

void driver_turn_back(Railway *railway, Train *train) {
    path_cut(railway, train, train->motion.head_s, 0);
    orders_set_turning_back(&train->orders, false);
    route_mark_reachable(railway, train);
    route_add_reversal(railway, train);
    const Cue *cue = &train->route.cues.items[0];
    double end_s = greater(cue->s + cue->retrace, train->motion.head_s);
    bookings_add(railway, train, booking_at_once(train, end_s, cue->s));
    train_review(railway, train);
}

Why driver_obstacle(const Railway *railway, const Train *train) {
    const Network *network = &railway->network;
    Rules rules = train_rules(railway, train, NULL);
    Place head = train_head(train);
    if (!rules_allow_moving(&rules, WAY(&train->route.path), train_tail_s(train),
                            train->motion.head_s, false))
        return why_at(CAUSE_ONE_WAY, network, head);
    Stride stride = stride_from(network, head);
    Span next = stride.span;
    if (span_length(&next) < SAME_PLACE) {
        const Legs *exits = stride_exits(network, &stride);
        if (exits->count == 0) return why_at(CAUSE_BUFFER, network, head);
        next = stride_along(&exits->items[0]).span;
    }
    Cause cause = rules_obstacle(&rules, &next);
    /* With open track ahead, it is the train's own tail that is in the way. */
    if (cause == CAUSE_NONE) return why_at(CAUSE_TOO_LONG, network, head);
    return why_at(cause, network, way_place((Way){&next, 1}, rules_open_length(&rules, &next)));
}
