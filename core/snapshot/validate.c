#include "core/snapshot/validate.h"

#include "core/base/memory.h"
#include "core/dispatch/dispatcher.h"
#include "core/dispatch/on_sight.h"
#include "core/run/calls.h"
#include "core/track/continuity.h"
#include "core/track/walk.h"
#include "core/traffic/aspects.h"
#include "core/traffic/reservations.h"
#include "core/train/ahead.h"
#include "core/train/bogies.h"
#include "core/world_state.h"

static const char *path_fault(const Network *network, const Train *train) {
    Way path = WAY(&train->route.path);
    const Cue *cue = train->route.cues.items, *end = ARRAY_END(&train->route.cues);
    for (uint32_t i = 1; i < path.count; i++) {
        if (!way_reverses_before(path, i)) {
            if (!spans_meet(network, &path.items[i - 1], &path.items[i])) return "a path is broken";
            continue;
        }
        while (cue < end && cue->kind != CUE_REVERSE) cue++;
        if (cue == end || fabs(cue++->s - path.items[i].start_s) > 4 * SAME_PLACE)
            return "a path doubles back with no cue";
    }
    while (cue < end && cue->kind != CUE_REVERSE) cue++;
    if (cue < end) return "a path does not double back at its cue";
    if (train->motion.head_s > way_end_s(path) + JOIN_SLACK) return "a head is off its path";
    return train_tail_s(train) < path.items[0].start_s - JOIN_SLACK ? "a tail is off its path"
                                                                    : NULL;
}

const char *place_fault(const Network *network, const Train *train) {
    if (!way_is_on_track(network, WAY(&train->route.path))) return "a path is off the track";
    double length = train->stock.consist.length;
    if (train->motion.body_length < length / 2 || train->motion.body_length > 2 * length + 1)
        return "a train is not as long as its cars";
    return path_fault(network, train);
}

static bool is_living_stop(const Railway *railway, StopId id) {
    return id < railway->stops.all.count && stops_get(&railway->stops, id)->thing.id;
}

static const char *cues_fault(const Railway *railway, const Train *train) {
    const Schedule *schedule = &train->orders.schedule;
    uint32_t order = !train_is_scheduled(train) ? NO_ORDER : train->orders.current;
    if (order != NO_ORDER && train->orders.call != CALL_NONE) order = orders_next(&train->orders);
    double s = train->motion.head_s;
    ARRAY_EACH (const Cue, cue, &train->route.cues) {
        if (cue->s < s - JOIN_SLACK) return "cues are out of order";
        if (cue->kind == CUE_REVERSE && cue->retrace <= 0) return "a reversal has no length";
        s = cue->s + cue->retrace;
        if (s > way_end_s(WAY(&train->route.path)) + JOIN_SLACK) return "a cue is off its path";
        if (cue->kind != CUE_VIA && train->traffic.claim_s > cue->s + JOIN_SLACK)
            return "a claim runs past a halt";
        if (cue->kind == CUE_REVERSE) continue;
        if (cue->order != order) return "cues do not follow the schedule";
        bool couples = schedule->orders.items[order].kind == ORDER_COUPLE;
        if (couples ? cue->stop != NO_ID : !is_living_stop(railway, cue->stop))
            return "a cue has no stop";
        if ((schedule->orders.items[order].kind == ORDER_VIA) != (cue->kind == CUE_VIA))
            return "a cue does not match its order";
        order = schedule_next(schedule, order);
    }
    return NULL;
}

static const char *bookings_fault(const Train *train) {
    double stop_s = train->motion.head_s + train->motion.speed * train->motion.speed /
                                               (2 * train->stock.performance.braking);
    if (train->traffic.claim_s < train->motion.head_s || stop_s > train->traffic.claim_s + 0.001)
        return "a train cannot stop within its claim";
    if (train->traffic.booked_s > way_end_s(WAY(&train->route.path)) + JOIN_SLACK)
        return "a booking runs past the path";
    if (train->traffic.claim_s > train->traffic.booked_s) return "a claim is not booked";
    double s = train->motion.head_s;
    ARRAY_EACH (const Booking, booking, &train->traffic.bookings) {
        if (booking->end_s < s) return "bookings are out of order";
        s = booking->end_s;
    }
    if (fabs(s - train->traffic.booked_s) > JOIN_SLACK)
        return "bookings do not reach the booked place";
    double resting = train->traffic.booked_s - train->traffic.booked_tail_s;
    return resting <= 0 || resting > 2 * train->stock.consist.length + 1
               ? "a booked tail is out of place"
               : NULL;
}

static bool are_other_trains(const Railway *railway, const Train *train, const IdList *ids) {
    ARRAY_EACH (const TrainId, id, ids) {
        if (*id == train->id || *id >= railway->trains.count ||
            !railway_train(railway, *id)->thing.id)
            return false;
    }
    return true;
}

static const char *progress_fault(const Railway *railway, const Train *train) {
    const Orders *orders = &train->orders;
    if (orders->branch != NO_ORDER &&
        (orders->branch >= orders->schedule.orders.count || orders->call == CALL_NONE))
        return "a train is released to no order";
    if (train->route.destination != NO_ID && !is_living_stop(railway, train->route.destination))
        return "a train is bound for no stop";
    bool may_await =
        train_is_scheduled(train) && orders->call == CALL_NONE && train->route.destination == NO_ID;
    return train->route.awaits_place && !may_await ? "a train awaits a place for no order" : NULL;
}

/* Its way out is checked as the path that it will be. */
static const char *stored_fault(const Railway *railway, const Train *train, bool with_exit) {
    if (!is_living_stop(railway, train->orders.depot) ||
        !stops_get(&railway->stops, train->orders.depot)->depot)
        return "a train is stored in no depot";
    const Traffic *traffic = &train->traffic;
    if (train->active || train_is_driven(train) || train->route.path.count > 0 ||
        train->motion.reversed || traffic->bookings.count > 0 || traffic->claim_s != 0 ||
        traffic->booked_s != 0)
        return "a stored train is on the track";
    if (!with_exit || train->route.exit.path.count == 0) return NULL;
    Train laid = *train;
    laid.route.path = train->route.exit.path;
    laid.route.cues = train->route.exit.cues;
    laid.motion.body_length = -laid.route.path.items[0].start_s;
    const char *fault = place_fault(&railway->network, &laid);
    return fault ? fault : cues_fault(railway, &laid);
}

const char *train_fault(const World *world, const Train *train) {
    const Railway *railway = &world->railway;
    uint32_t orders = train->orders.schedule.orders.count;
    if (train->orders.current >= (orders ? orders : 1) ||
        (orders == 0 && train_is_scheduled(train)))
        return "a train has no such order";
    if (train->stock.unpowered && train->orders.control != CONTROL_NONE)
        return "a train with no power has orders";
    if (train_is_driven(train) && orders > 0) return "a driven train has a schedule";
    if (train->orders.call != CALL_NONE && (!train_is_scheduled(train) || train->motion.speed > 0))
        return "a train calls at no stop";
    if (!train->active && train->motion.speed > 0) return "a parked train is moving";
    if (!are_other_trains(railway, train, &train->traffic.waiting_for) ||
        !are_other_trains(railway, train, &train->traffic.refusal.blockers)) {
        return "a train waits for one that is not there";
    }
    const char *fault = progress_fault(railway, train);
    if (fault) return fault;
    if (train_is_stored(train))
        return stored_fault(railway, train, planner_has_exit(world->planner, train));
    fault = place_fault(&railway->network, train);
    if (fault == NULL) fault = bookings_fault(train);
    return fault ? fault : cues_fault(railway, train);
}

const char *bogies_fault(const Network *network, const Train *train) {
    Point *points = memory_new(2 * train->stock.consist.cars.count, sizeof *points);
    train_bogie_points(train, network, points);
    const char *fault = NULL;
    for (uint32_t i = 0; i < train->stock.consist.cars.count; i++) {
        double chord = point_distance(points[2 * i], points[2 * i + 1]);
        if (fabs(chord - train->stock.consist.cars.items[i].bogie_spacing) > 1e-6)
            fault = "a chord is wrong";
    }
    free(points);
    Posture posture = {&train->stock.consist, train->motion.reversed, WAY(&train->route.path),
                       train->motion.head_s};
    if (fabs(posture_length(&posture, network) - train->motion.body_length) > JOIN_SLACK)
        fault = "a train's length is stale";
    return fault;
}

static const char *lookahead_fault(const Railway *railway, const Train *train) {
    Train fresh = *train;
    memset(&fresh.motion.turnouts, 0, sizeof fresh.motion.turnouts);
    train_look_ahead(&fresh, &railway->network, railway->settings.lateral_acceleration);
    size_t size = fresh.motion.turnouts.count * sizeof(TurnoutUnder);
    bool same_turnouts =
        fresh.motion.turnouts.count == train->motion.turnouts.count &&
        (size == 0 || memcmp(fresh.motion.turnouts.items, train->motion.turnouts.items, size) == 0);
    ARRAY_FREE(&fresh.motion.turnouts);
    if (!same_turnouts) return "a turnout list is stale";
    bool same = fresh.ahead.ceiling == train->ahead.ceiling &&
                fresh.ahead.halt_s == train->ahead.halt_s &&
                fresh.ahead.book_to_s == train->ahead.book_to_s;
    return same ? NULL : "what lies ahead of a train is stale";
}

typedef struct {
    Way way;
    double from_s, to_s;
} Stretch;

/* From geometry alone. It may miss a conflict within the last hundredth of the clearance. */
static bool stretches_conflict(const Network *network, Stretch one, Stretch other) {
    if (other.to_s - other.from_s > one.to_s - one.from_s)
        return stretches_conflict(network, other, one);
    double middle_s = (one.from_s + one.to_s) / 2;
    Point a = network_pose(network, way_place(one.way, middle_s)).point;
    Point b = network_pose(network, way_place(other.way, (other.from_s + other.to_s) / 2)).point;
    double plan = point_plan_distance(a, b), height = fabs(a.z - b.z);
    double clearance = greater(network->clearance, LENGTH_ROUNDING);
    if (plan < 0.999 * clearance && height < 0.999 * network->headroom) return true;
    double spread = (one.to_s - one.from_s + other.to_s - other.from_s) / 2;
    if (plan - spread >= 0.99 * clearance || height - spread >= 0.99 * network->headroom ||
        spread < SAME_PLACE)
        return false;
    return stretches_conflict(network, (Stretch){one.way, one.from_s, middle_s}, other) ||
           stretches_conflict(network, (Stretch){one.way, middle_s, one.to_s}, other);
}

/* Reservations keep trains further apart than the rule asks: along a slope, and by a zone's slack,
 * which changes when its track is cut. So a contact is a fault only if geometry confirms it. */
static bool claims_anothers_track(const Railway *railway, const Train *train) {
    ReservationQuery claimed = {.layer = LAYER_PRIOR, .self = train->id};
    double from_s = train->motion.head_s + JOIN_SLACK, to_s = train->traffic.claim_s - JOIN_SLACK;
    Way path = WAY(&train->route.path);
    if (train->motion.on_sight)
        return train_on_rails(railway, LAYER_COMMITTED, train->id, path, from_s, to_s) != NO_ID;
    Contacts near = {0};
    reservations_near(railway, claimed, path, from_s, to_s, &near);
    bool overlaps = false;
    for (uint32_t i = 0; i < near.count && !overlaps; i++) {
        const Train *other = railway_train(railway, near.items[i].train);
        Stretch theirs = {WAY(&other->route.path), train_tail_s(other), other->traffic.claim_s};
        overlaps = !other->motion.on_sight &&
                   stretches_conflict(&railway->network, (Stretch){path, from_s, to_s}, theirs);
    }
    ARRAY_FREE(&near);
    return overlaps;
}

static const char *derived_fault(const Railway *railway, const Train *train) {
    if (claims_anothers_track(railway, train)) return "two trains' claims overlap";
    ARRAY_EACH (const Span, span, &train->route.path) {
        if (!path_index_has(&railway->paths, train->id, span->track))
            return "a path's filter is stale";
    }
    ARRAY_EACH (const Cue, cue, &train->route.cues) {
        if (cue->stop != NO_ID &&
            !path_index_has(&railway->paths, train->id, path_key_of_stop(cue->stop)) &&
            !path_index_has(&railway->paths, train->id,
                            stops_get(&railway->stops, cue->stop)->track))
            return "a path's filter lacks a stop";
    }
    if (!reservations_match(railway, train)) return "a train's reservations are stale";
    if (train->motion.speed > 0 &&
        !way_allows(&railway->network, WAY(&train->route.path), train_tail_s(train) + JOIN_SLACK,
                    train->traffic.claim_s, false)) {
        return "a train runs against one-way track";
    }
    const char *fault = bogies_fault(&railway->network, train);
    return fault ? fault : lookahead_fault(railway, train);
}

static bool stop_uses_hold(const Railway *railway) {
    StopUse *uses = memory_new(railway->stops.all.count + 1, sizeof *uses);
    uint32_t stored = 0;
    ARRAY_EACH (const Train, train, &railway->trains) {
        if (train->thing.id == NULL) continue;
        if (train->route.destination != NO_ID) uses[train->route.destination].bound++;
        if (train_is_stored(train)) uses[train->orders.depot].stored++;
        stored += train_is_stored(train);
    }
    bool hold = stored == railway->stored_count;
    for (StopId id = 0; id < railway->stops.all.count; id++) {
        StopUse kept = railway_stop_use(railway, id);
        hold &= kept.bound == uses[id].bound && kept.stored == uses[id].stored;
    }
    free(uses);
    return hold;
}

const char *world_validate_traffic(const World *world) {
    const Railway *railway = &world->railway;
    const char *fault = NULL;
    ARRAY_EACH (const Stop, stop, &railway->stops.all) {
        if (stop->thing.id && !stop_is_valid(stop, &railway->network))
            return "a stop is off the track";
    }
    if (!signals_hold(&railway->signals, &railway->network)) return "a signal is off the track";
    uint32_t parked = 0;
    ARRAY_EACH (const Train, train, &railway->trains) {
        if (train->thing.id == NULL || fault) continue;
        parked += !train->active;
        const FairQueue *queue = &world->planner->queue;
        if ((train->route.needs_plan && !fair_queue_has(queue, train->id, true)) ||
            (train->route.needs_review && !train->route.needs_plan &&
             !fair_queue_has(queue, train->id, false))) {
            return "a train is missing from the planner's queue";
        }
        if (railway->cruising.items[train->id] && !train_is_cruising(railway, train))
            return "a train is wrongly taken to be cruising";
        if (!calls_alarm_holds(railway, train)) return "an alarm is late";
        fault = train_fault(world, train);
        if (fault == NULL && !train_is_stored(train)) fault = derived_fault(railway, train);
    }
    if (fault == NULL && !aspects_hold(railway)) return "a signal's aspect is stale";
    if (fault == NULL && !stop_uses_hold(railway)) return "a count of trains at a stop is stale";
    return fault == NULL && parked != railway->parked_count ? "the count of parked trains is stale"
                                                            : fault;
}

const char *world_validate(const World *world) {
    const Railway *railway = &world->railway;
    const char *fault = network_validate(&railway->network);
    if (fault) return fault;
    return landmarks_hold(&railway->landmarks, &railway->network)
               ? world_validate_traffic(world)
               : "a landmark overstates a distance";
}
