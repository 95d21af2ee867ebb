#include "core/dispatch/driver.h"

#include "core/base/hash.h"
#include "core/base/limits.h"
#include "core/dispatch/rules.h"
#include "core/route/own_tail.h"
#include "core/track/walk.h"
#include "core/traffic/bookings.h"
#include "core/traffic/waiting.h"

/* Legs have parted once they are this far apart. Joins may leave half of it from the start. */
#define PARTED 0.1
#define MAX_STRIDES 10000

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

static const Leg *choose_leg(Railway *railway, const Train *train, const Stride *arrival) {
    const Network *network = &railway->network;
    const Leg *open[MAX_LEGS];
    uint32_t count = 0;
    const Legs *exits = stride_exits(network, arrival);
    /* With no choice to make, it runs on as far as the track is open. */
    if (exits->count == 1) return &exits->items[0];
    Rules rules = train_rules(railway, train, NULL);
    ARRAY_EACH (const Leg, leg, exits) {
        Span span = stride_along(leg).span;
        if (rules_allow(&rules, &span)) open[count++] = leg;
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

/* Appends as much of the span as comes before a curve that is too tight. True if that is all. */
static bool append_open_part(const Network *network, Train *train, Span span) {
    const Track *track = network_track(network, span.track);
    if (span_length(&span) < SAME_PLACE) return true;
    if (!track_allows(track, span.direction)) return false;
    double radius = train->stock.consist.tightest_radius;
    bool whole = span_is_wide(network, &span, radius);
    uint32_t index = track_piece_index(track, span.from + span.direction * SAME_PLACE);
    for (; !whole; index += (uint32_t)span.direction) {
        const Piece *piece = &track->pieces.items[index];
        if (piece->shape.radius == 0 || piece->shape.radius >= radius) continue;
        span.to = piece->start_at + (span.direction == FORWARD ? 0 : piece->shape.length);
        break;
    }
    spans_append(&train->route.path, span);
    return whole;
}

bool driver_extend_path(Railway *railway, Train *train, double wanted_s) {
    const Network *network = &railway->network;
    double old_end_s = way_end_s(WAY(&train->route.path));
    if (old_end_s >= wanted_s || train->orders.drive.back) return false;
    if (!way_allows(network, WAY(&train->route.path), old_end_s - train->motion.body_length,
                    old_end_s, false))
        return false;

    Stride stride = stride_from(network, span_end(&ARRAY_LAST(&train->route.path)));
    for (int i = 0; i < MAX_STRIDES && append_open_part(network, train, stride.span); i++) {
        if (way_end_s(WAY(&train->route.path)) >= wanted_s) break;
        const Leg *leg = choose_leg(railway, train, &stride);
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
    train->route.unreachable = false;
    train_ask_again(train);
    if (train->route.cues.count > 0) return;
    path_cut(railway, train, train->motion.head_s, 0);
}

void driver_turn_back(Railway *railway, Train *train) {
    path_cut(railway, train, train->motion.head_s, 0);
    train->orders.drive.back = train->route.unreachable = false;
    ARRAY_PUSH(&train->route.cues,
               (Cue){train->motion.head_s, CUE_REVERSE, 0, NO_ID, train->motion.body_length});
    spans_append_retrace(&train->route.path, train->motion.body_length);
    double end_s = train->motion.head_s + train->motion.body_length;
    bookings_add(railway, train, booking_at_once(train, end_s, train->motion.head_s));
    railway_path_changed(railway, train);
    train_review(railway, train);
}
