#include "core/dispatch/driver.h"

#include "core/base/assert.h"
#include "core/base/hash.h"
#include "core/base/limits.h"
#include "core/dispatch/on_sight.h"
#include "core/dispatch/partner.h"
#include "core/dispatch/rules.h"
#include "core/route/own_tail.h"
#include "core/state/orders.h"
#include "core/state/route.h"
#include "core/track/locks.h"
#include "core/track/walk.h"
#include "core/traffic/bookings.h"
#include "core/traffic/claims.h"
#include "core/traffic/waiting.h"

/* Legs have parted once they are this far apart. Joins may leave half of it from the start. */
#define PARTED 0.1
/* Legs are taken to have left each other's clearance within this distance of their turnout. */
#define FOULING_SIGHT 500.0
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

/* A way that is being laid ahead of a train. */
typedef struct {
    const Network *network;
    const Train *train;
    Rules rules;
    uint64_t *random; /* NULL if nothing is to be drawn */
    Spans *way;
} Lookout;

static const Leg *choose_leg(const Lookout *lookout, const Stride *arrival) {
    const Network *network = lookout->network;
    const Train *train = lookout->train;
    const Leg *open[MAX_LEGS];
    uint32_t count = 0;
    const Legs *exits = stride_exits(network, arrival);
    /* With no choice to make, it runs on as far as the track is open. */
    if (exits->count == 1) return &exits->items[0];
    if (side_lock(exits)) return side_lock(exits);
    /* A lock further on may be lifted by the time that the train gets there. */
    Rules rules = lookout->rules;
    rules.waived |= 1U << CAUSE_TURNOUT;
    ARRAY_EACH (const Leg, leg, exits) {
        Span span = stride_along(leg).span;
        if (rules_allow(&rules, &span)) open[count++] = leg;
    }
    if (count < 2) return count == 1 ? open[0] : NULL;
    if (train->orders.drive.turn == TURN_RANDOM)
        return lookout->random ? open[random_below(lookout->random, count)] : NULL;

    double heading = network_junction(network, arrival->junction)->pose.heading;
    SinCos axis = trig_sincos(arrival->side == 1 ? heading : heading + PI);
    const Leg *best = open[0];
    for (uint32_t i = 1; i < count; i++) {
        if (suits_better(network, open[i], best, axis, train->orders.drive.turn)) best = open[i];
    }
    return best;
}

/* A train that has run off a track that is closed to it may not come back. */
static void note_running_on(Rules *rules, const Span *span) {
    if (!rules_run_off(rules, span->track)) rules->runs_off_count = 0;
}

/* Appends as much of the span as is open. True if that is all. */
static bool append_open_part(Lookout *lookout, Span span) {
    if (span_length(&span) < SAME_PLACE) return true;
    note_running_on(&lookout->rules, &span);
    double open = rules_open_length(&lookout->rules, &span);
    if (open > 0) spans_append(lookout->way, span_clip(&span, span.start_s, span.start_s + open));
    return open == span_length(&span);
}

/* The leg that the turnout at the end of the stride is locked to, if that is not the stride's. */
static const Leg *lock_against(const Network *network, const Stride *stride) {
    const Leg *lock = side_lock(&network_junction(network, stride->junction)->sides[!stride->side]);
    Place back = {stride->span.track, opposite(stride->span.direction), stride->span.to};
    return lock && !same_place((Place){lock->track, lock->direction, lock->at}, back) ? lock : NULL;
}

/* A train that waits at a turnout leaves room for those that it is locked for. */
static void keep_clear_of(const Lookout *lookout, const Leg *lock, double from_s) {
    Way way = WAY(lookout->way);
    Span through = stride_along(lock).span;
    through = span_clip(&through, 0, FOULING_SIGHT);
    double foul_s = way_end_s(way), clear_s = greater(from_s, foul_s - FOULING_SIGHT);
    while (foul_s - clear_s > LENGTH_ROUNDING) {
        double s = (clear_s + foul_s) / 2;
        *(stretch_fouls(lookout->network, way, clear_s, s, (Way){&through, 1}) ? &foul_s
                                                                               : &clear_s) = s;
    }
    double halt_s = clear_s - stand_off(lookout->network);
    spans_truncate(lookout->way, halt_s > from_s + 4 * LENGTH_ROUNDING ? halt_s : from_s);
}

/* Returns the turnout that is locked against the train, if the way ends short of one. */
static Why lay_way(Lookout *lookout, double wanted_s) {
    const Network *network = lookout->network;
    const Train *train = lookout->train;
    Spans *way = lookout->way;
    double old_end_s = way_end_s(WAY(way));
    uint32_t most_spans = way_index(WAY(way), train->motion.head_s) + MAX_SPANS_AHEAD;
    Why why = {0};
    if (old_end_s >= wanted_s || train->orders.drive.back ||
        !way_allows(network, WAY(way), old_end_s - train->motion.body_length, old_end_s, false) ||
        way->count + MAX_SPANS_AHEAD / 4 > most_spans)
        return why;

    note_running_on(&lookout->rules, &ARRAY_LAST(way));
    Stride stride = stride_from(network, span_end(&ARRAY_LAST(way)));
    for (int i = 0; i < MAX_STRIDES; i++) {
        if (!append_open_part(lookout, stride.span)) {
            const Leg *lock = lock_against(network, &stride);
            if (lock == NULL || rules_obstacle(&lookout->rules, &stride.span) != CAUSE_TURNOUT)
                break;
            keep_clear_of(lookout, lock, old_end_s);
            why = why_at(CAUSE_TURNOUT, network, span_end(&stride.span));
            break;
        }
        if (way_end_s(WAY(way)) >= wanted_s || way->count >= most_spans) break;
        const Leg *leg = choose_leg(lookout, &stride);
        if (leg == NULL) break;
        stride = stride_along(leg);
    }
    double tail_s = own_tail_conflict_s(network, WAY(way), old_end_s, train->stock.consist.length);
    if (tail_s < INFINITY) spans_truncate(way, greater(old_end_s, tail_s - 1));
    return why;
}

bool driver_extend_path(Railway *railway, Train *train, double wanted_s) {
    double old_end_s = way_end_s(WAY(&train->route.path));
    if (old_end_s >= wanted_s) return false;
    lay_way(&(Lookout){&railway->network, train, train_rules(railway, train, NULL),
                       &railway->random, &train->route.path},
            wanted_s);
    if (way_end_s(WAY(&train->route.path)) <= old_end_s) return false;
    railway_path_changed(railway, train);
    return true;
}

static Why foresee(const Railway *railway, const Train *train, double wanted_s, Spans *way) {
    way->count = 0;
    ARRAY_EACH (const Span, span, &train->route.path) ARRAY_PUSH(way, *span);
    ASSERT(way->items != NULL && way->count > 0);
    return lay_way(
        &(Lookout){&railway->network, train, train_rules(railway, train, NULL), NULL, way},
        wanted_s);
}

void driver_foresee_path(const Railway *railway, const Train *train, double wanted_s, Spans *way) {
    foresee(railway, train, wanted_s, way);
}

bool driver_meet_partner(Railway *railway, Train *train) {
    const Traffic *traffic = &train->traffic;
    if (train->route.cues.count > 0) return false;
    double coupler_s;
    const Train *partner = partner_on_way(railway, train, WAY(&train->route.path), &coupler_s);
    if (partner == NULL) return false;
    if (train->motion.on_sight && traffic->claim_s > coupler_s - LENGTH_ROUNDING) return true;
    double meeting_s = coupler_s - meeting_distance(&railway->network);
    if (traffic->booked_s > greater(coupler_s, train->motion.head_s) + LENGTH_ROUNDING) {
        path_cut(railway, train, meeting_s, 0);
        return true;
    }
    bool is_near = traffic->booked_s > meeting_s - LENGTH_ROUNDING;
    TrainId blocker;
    if (!is_near || traffic->claim_s < traffic->booked_s) {
        path_cut(railway, train, greater(meeting_s, traffic->booked_s), 0);
    } else if (close_up_to(railway, train, partner, coupler_s, &blocker)) {
        path_cut(railway, train, traffic->booked_s, 0);
    } else if (blocker != NO_ID) {
        train_refuse(railway, train, &blocker, 1, true, 1);
    } else {
        return false;
    }
    return is_near;
}

void driver_reconsider(Railway *railway, Train *train) {
    route_mark_reachable(railway, train);
    train_ask_again(train);
    if (train->route.cues.count > 0) return;
    path_cut(railway, train, train->motion.head_s, 0);
}

void driver_reverse(Railway *railway, Train *train) {
    orders_set_reversing(&train->orders, false);
    train->changed.definition = railway_stamp(railway, train);
    route_mark_reachable(railway, train);
    reverse_at_once(railway, train);
}

static Why lock_ahead(const Railway *railway, const Train *train) {
    Spans way = {0};
    Why why = foresee(railway, train, train->motion.head_s + 2 * FOULING_SIGHT, &way);
    ARRAY_FREE(&way);
    return why;
}

Why driver_obstacle(const Railway *railway, const Train *train) {
    const Network *network = &railway->network;
    Rules rules = train_rules(railway, train, NULL);
    Place head = train_head(train);
    if (!rules_allow_moving(&rules, WAY(&train->route.path), train_tail_s(train),
                            train->motion.head_s, false))
        return why_at(CAUSE_ONE_WAY, network, head);
    Why lock = network->locked_legs > 0 ? lock_ahead(railway, train) : (Why){0};
    if (lock.cause != CAUSE_NONE) return lock;
    Stride stride = stride_from(network, head);
    Span next = stride.span;
    if (span_length(&next) < SAME_PLACE) {
        const Legs *exits = stride_exits(network, &stride);
        if (exits->count == 0) return why_at(CAUSE_BUFFER, network, head);
        next = stride_along(side_lock(exits) ? side_lock(exits) : exits->items).span;
    }
    Cause cause = rules_obstacle(&rules, &next);
    /* With open track ahead, it is the train's own tail that is in the way. */
    if (cause == CAUSE_NONE) return why_at(CAUSE_TOO_LONG, network, head);
    return why_at(cause, network, way_place((Way){&next, 1}, rules_open_length(&rules, &next)));
}
