#include "core/run/calls.h"

#include "core/dispatch/status.h"
#include "core/state/orders.h"
#include "core/state/route.h"
#include "core/traffic/bookings.h"
#include "core/traffic/waiting.h"
#include "core/train/motion.h"

/* A path that ends at a waypoint is extended once fewer cues than this lie beyond the train's
 * braking distance. */
#define CUES_IN_HAND 16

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

static void go_on(Railway *railway, Planner *planner, Train *train) {
    orders_go_to(railway, train, orders_next(&train->orders));
    railway_follow_destination(railway, train);
    keep_path_ahead(planner, train);
}

/* Cues */

static void arrive(Railway *railway, Planner *planner, Train *train, StopId stop) {
    orders_arrive(railway, train, stop);
    if (stops_get(&railway->stops, stop)->depot) {
        ARRAY_PUSH(&railway->entering_depots, train->id);
    } else {
        /* The next trip was planned without regard to the one after it. */
        planner_request(planner, train);
    }
}

static void pass(Railway *railway, Planner *planner, Train *train, StopId stop) {
    orders_pass(railway, train, stop);
    if (train->motion.speed == 0 && train->traffic.booked_s == train->motion.head_s &&
        has_served_all_in_place(train)) {
        orders_settle(railway, train);
        return;
    }
    go_on(railway, planner, train);
    if (!train_is_scheduled(train)) path_cut(railway, train, train->motion.head_s, 0);
}

static void reverse(Railway *railway, Train *train, double cue_s) {
    motion_reverse(train, cue_s);
    bookings_cover_head(train);
    /* A tail that overhangs would keep the way that the train came by. */
    if (train_tail_s(train) < cue_s - SAME_PLACE) {
        route_drop_passed(train, way_index(WAY(&train->route.path), cue_s + SAME_PLACE));
        reservations_renew(railway, train);
    }
    train->changed.placement = train->changed.status = train->changed.path =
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
        Cue cue = route_take_cue(train);
        if (cue.kind == CUE_REVERSE) {
            reverse(railway, train, cue.s);
            continue;
        }
        train_forget_waits(train);
        if (cue.stop == NO_ID) {
            ARRAY_PUSH(&railway->shunting, train->id);
            continue;
        }
        (cue.kind == CUE_HALT ? arrive : pass)(railway, planner, train, cue.stop);
    }
    if (served) train_review(railway, train);
}

/* Alarms */

static void end_call(Railway *railway, Planner *planner, Train *train) {
    if (!orders_clear_headway(railway, train)) return;
    if (has_served_all_in_place(train) && train->traffic.booked_s == train->motion.head_s) {
        orders_settle(railway, train);
    } else {
        go_on(railway, planner, train);
    }
}

static uint64_t call_end_tick(const Train *train) {
    return train->orders.call == CALL_DWELLING ? train->orders.ready_tick : NEVER;
}

static uint64_t depot_arrival_tick(const Railway *railway, const Train *train) {
    bool arrives = train->orders.call == CALL_NONE && orders_are_served_in_depot(railway, train);
    return arrives ? 0 : NEVER;
}

static uint64_t place_retry_tick(const Train *train) {
    return train->route.place_retry_tick > 0 ? train->route.place_retry_tick : NEVER;
}

/* Nothing tells a train when its partner moves, so it looks once a second. */
static uint64_t shunting_tick(const Railway *railway, const Train *train) {
    if (train->motion.on_sight) return 0;
    if (!train_wants_to_couple(train)) return NEVER;
    uint32_t rate = railway->tick_rate;
    return railway->tick + (rate - (railway->tick + train->id) % rate) % rate;
}

static uint64_t sooner(uint64_t a, uint64_t b) {
    return a < b ? a : b;
}

static uint64_t alarm_tick(const Railway *railway, const Train *train) {
    if (train->thing.id == NULL) return NEVER;
    uint64_t orders = sooner(call_end_tick(train), depot_arrival_tick(railway, train));
    uint64_t status =
        sooner(train_parking_tick(railway, train), train_delayed_tick(railway, train));
    return sooner(sooner(orders, status),
                  sooner(place_retry_tick(train), shunting_tick(railway, train)));
}

static void attend(Railway *railway, Planner *planner, Train *train) {
    uint64_t now = railway->tick;
    if (place_retry_tick(train) <= now) route_delay_place(railway, train, 0);
    if (train_delayed_tick(railway, train) <= now) train_report_delay(railway, train);
    if (shunting_tick(railway, train) <= now) ARRAY_PUSH(&railway->shunting, train->id);
    if (call_end_tick(train) <= now) {
        end_call(railway, planner, train);
    } else if (depot_arrival_tick(railway, train) <= now) {
        route_mark_reachable(railway, train);
        orders_arrive(railway, train, train->orders.depot);
    }
    train_refresh_status(railway, planner, train);
}

void calls_attend(Railway *railway, Planner *planner, WaitingList *list) {
    if (railway->next_alarm > railway->tick) return;
    uint64_t *alarms = railway->alarms.items, next = NEVER;
    waiting_list_clear(list);
    for (TrainId id = 0; id < railway->trains.count; id++) {
        if (alarms[id] <= railway->tick)
            alarms[id] = alarm_tick(railway, railway_train(railway, id));
        if (alarms[id] <= railway->tick) waiting_list_add_by_wait(list, railway_train(railway, id));
        next = sooner(next, alarms[id]);
    }
    railway->next_alarm = next;
    waiting_list_sort(list);
    ARRAY_EACH (const Ticket, ticket, &list->tickets)
        attend(railway, planner, railway_train(railway, ticket->train));
}

bool calls_alarm_holds(const Railway *railway, const Train *train) {
    uint64_t set = railway->alarms.items[train->id];
    return railway->next_alarm <= set &&
           (set <= railway->tick || set <= alarm_tick(railway, train));
}
