#include "core/run/calls.h"

#include "core/base/limits.h"
#include "core/traffic/bookings.h"
#include "core/train/bogies.h"

/* A path that ends at a waypoint is extended once fewer cues than this lie beyond the train's
 * braking distance. */
#define CUES_IN_HAND 16

static const Order *present_order(const Train *train) {
    return &train->orders.schedule.orders.items[train->orders.current];
}

/* The first tick from `earliest` on at which the order's timetable lets a train leave. */
static uint64_t timetabled_tick(const Railway *railway, const Order *order, uint64_t earliest) {
    uint64_t first = railway_ticks(railway, order->depart_at);
    if (earliest <= first) return first;
    if (order->depart_every == 0) return earliest;
    double every = greater(order->depart_every, railway->tick_seconds);
    double late = (double)(earliest - 1) * railway->tick_seconds - order->depart_at;
    return railway_ticks(railway, order->depart_at + (floor(late / every + 1e-9) + 1) * every);
}

static Stop *stop_left_behind(const Railway *railway, const Train *train) {
    StopId id = train->orders.at_stop
                    ? registry_find(&railway->stops.registry, train->orders.at_stop->chars)
                    : NO_ID;
    return id == NO_ID ? NULL : stops_get(&railway->stops, id);
}

static uint64_t headway_tick(const Railway *railway, const Train *train) {
    const Order *order = present_order(train);
    const Stop *stop = stop_left_behind(railway, train);
    if (order->headway == 0 || stop == NULL) return 0;
    uint64_t latest = stop->departure_tick;
    if (order->kind == ORDER_STATION) {
        ARRAY_EACH (const StopId, id, stops_of_station(&railway->stops, order->target->chars)) {
            uint64_t tick = stops_get(&railway->stops, *id)->departure_tick;
            if (tick > latest) latest = tick;
        }
    }
    return latest == 0 ? 0 : latest - 1 + railway_ticks(railway, order->headway);
}

static void note_departure(const Railway *railway, const Train *train) {
    Stop *stop = stop_left_behind(railway, train);
    if (stop) stop->departure_tick = railway->tick + 1;
}

void train_depart(Railway *railway, Train *train) {
    railway_report(railway, EVENT_DEPARTED, train, train->orders.at_stop);
    note_departure(railway, train);
    text_replace(&train->orders.at_stop, NULL);
}

void train_next_order(Railway *railway, Train *train) {
    uint32_t next = schedule_next(&train->orders.schedule, train->orders.current);
    if (next == NO_ORDER) {
        train->orders.control = CONTROL_NONE;
    } else {
        train->orders.current = next;
    }
    train->changed.status = railway_stamp(railway, train);
}

static bool has_served_all_in_place(const Train *train) {
    return train->orders.schedule.repeat &&
           train->orders.served_in_place >= train->orders.schedule.orders.count;
}

static void keep_path_ahead(Planner *planner, Train *train) {
    if (!train_is_scheduled(train)) return;
    if (train->route.cues.count >= CUES_IN_HAND &&
        train->route.cues.items[train->route.cues.count - CUES_IN_HAND].s > train_braking_s(train))
        return;
    ARRAY_EACH (const Cue, cue, &train->route.cues) {
        if (cue->kind == CUE_HALT) return;
    }
    planner_request(planner, train);
}

void train_end_call(Railway *railway, Planner *planner, Train *train) {
    uint64_t allowed = headway_tick(railway, train);
    if (allowed > railway->tick) {
        train->orders.ready_tick = timetabled_tick(railway, present_order(train), allowed);
        return;
    }
    if (has_served_all_in_place(train) && train->traffic.booked_s == train->motion.head_s) {
        train->orders.call = CALL_SETTLED;
        return;
    }
    /* Noted now as well as when it moves, or trains at other platforms would leave with it. */
    if (present_order(train)->headway > 0) note_departure(railway, train);
    train->orders.call = CALL_NONE;
    train_next_order(railway, train);
    keep_path_ahead(planner, train);
}

void train_release(const Railway *railway, Train *train) {
    uint64_t earliest =
        train->orders.ready_tick > railway->tick ? train->orders.ready_tick : railway->tick + 1;
    train->orders.call = CALL_DWELLING;
    train->orders.ready_tick = timetabled_tick(railway, present_order(train), earliest);
}

static void arrive(Railway *railway, Planner *planner, Train *train, Text *stop) {
    if (train->orders.at_stop && strcmp(train->orders.at_stop->chars, stop->chars) != 0)
        train_depart(railway, train);
    railway_report(railway, EVENT_ARRIVED, train, stop);
    text_replace(&train->orders.at_stop, text_share(stop));
    const Order *order = present_order(train);
    train->orders.call = order->hold ? CALL_HELD : CALL_DWELLING;
    train->orders.ready_tick =
        timetabled_tick(railway, order, railway->tick + railway_ticks(railway, order->dwell));
    /* The next leg was planned without regard to the one after it. */
    planner_request(planner, train);
}

static void pass(Railway *railway, Planner *planner, Train *train, Text *stop) {
    railway_report(railway, EVENT_PASSED, train, stop);
    if (train->motion.speed == 0 && train->traffic.booked_s == train->motion.head_s &&
        has_served_all_in_place(train)) {
        train->orders.call = CALL_SETTLED;
        return;
    }
    train_next_order(railway, train);
    if (!train_is_scheduled(train)) path_cut(railway, train, train->motion.head_s, 0);
    keep_path_ahead(planner, train);
}

static void reverse(Railway *railway, Train *train) {
    train->motion.head_s += train->motion.body_length;
    train->traffic.claim_s = greater(train->traffic.claim_s, train->motion.head_s);
    train->traffic.booked_s = greater(train->traffic.booked_s, train->motion.head_s);
    train->motion.reversed = !train->motion.reversed;
    train_reverse_bogies(train);
    train->ahead.rigid_s = -INFINITY;
    train->changed.motion = train->changed.status = train->changed.path =
        railway_stamp(railway, train);
    railway_report(railway, EVENT_REVERSED, train, NULL);
}

static bool is_due(const Train *train, const Cue *cue) {
    if (train->orders.call != CALL_NONE || cue->s > train->motion.head_s + SAME_PLACE) return false;
    if (cue->kind == CUE_VIA) return true;
    return train->motion.speed == 0 &&
           train->traffic.booked_s > cue->s + cue->retrace - 2 * SAME_PLACE;
}

void train_serve_cues(Railway *railway, Planner *planner, Train *train) {
    bool served = false;
    for (; train->route.cues.count > 0 && is_due(train, &train->route.cues.items[0]);
         served = true) {
        Cue cue = train->route.cues.items[0];
        ARRAY_REMOVE(&train->route.cues, 0);
        if (cue.kind == CUE_REVERSE) {
            reverse(railway, train);
            continue;
        }
        train->orders.served_in_place += train->orders.served_in_place <= MAX_ORDERS;
        Text *stop = stops_get(&railway->stops, cue.stop)->thing.id;
        (cue.kind == CUE_HALT ? arrive : pass)(railway, planner, train, stop);
    }
    if (served) train_review(railway, train);
}
