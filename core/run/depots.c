#include "core/run/depots.h"

#include "core/base/assert.h"

#include "core/state/orders.h"
#include "core/state/route.h"
#include "core/traffic/blades.h"
#include "core/traffic/bookings.h"
#include "core/traffic/sighting.h"
#include "core/traffic/waiting.h"
#include "core/train/ahead.h"
#include "core/train/bogies.h"
#include "core/train/motion.h"

/* Going in */

static void clear_place(Train *train) {
    route_clear(train);
    motion_leave_track(&train->motion);
    bookings_clear(train);
}

static void give_up_track(Railway *railway, Planner *planner, Train *train, IdList *waiters) {
    reservations_drop_behind(railway, train, INFINITY);
    railway->cruising.items[train->id] = false;
    train_end_refusal(railway, train);
    train_stop_waiting(train);
    waiters_release(railway, train->id, waiters);
    ARRAY_EACH (const TrainId, id, waiters)
        train_refresh_status(railway, planner, railway_train(railway, *id));
}

void depots_take_in(Railway *railway, Planner *planner, WaitingList *list) {
    ARRAY_EACH (const TrainId, id, &railway->entering_depots) {
        Train *train = railway_train(railway, *id);
        ASSERT(train->motion.speed == 0 && train->orders.call != CALL_NONE);
        give_up_track(railway, planner, train, &list->ready);
        clear_place(train);
        railway_path_changed(railway, train);
        orders_store(railway, train, train->route.destination, 0);
        planner_interrupt(planner, railway, train->id);
        train_refresh_status(railway, planner, train);
    }
    railway->entering_depots.count = 0;
}

/* Coming out */

/* One whose way out is still being planned keeps its turn. */
static bool is_queueing(const Railway *railway, const Train *train) {
    return train->thing.id && train_is_stored(train) && train_is_scheduled(train) &&
           train->orders.call == CALL_NONE && !train->route.awaits_place &&
           !train->route.awaits_partner && !train->route.unreachable &&
           !orders_are_served_in_depot(railway, train);
}

bool depots_are_idle(const Railway *railway) {
    if (railway->stored_count == 0) return true;
    ARRAY_EACH (const Train, train, &railway->trains) {
        if (is_queueing(railway, train)) return false;
    }
    return true;
}

void depots_list_ready(Railway *railway, const Planner *planner, WaitingList *list) {
    list->ready.count = 0;
    if (railway->stored_count == 0) return;
    waiting_list_clear(list);
    ARRAY_EACH (const Train, train, &railway->trains) {
        if (train->status == STATUS_STORED && is_queueing(railway, train))
            waiting_list_add_by_wait(list, train);
    }
    waiting_list_sort(list);
    ARRAY_EACH (const Ticket, ticket, &list->tickets) {
        Train *train = railway_train(railway, ticket->train);
        TrainId *first = table_slot(&list->seen, train->orders.depot);
        if (*first != NO_ID) {
            train_wait_for(railway, train, first, 1);
            continue;
        }
        *first = train->id;
        if (planner_has_exit(planner, train)) ARRAY_PUSH(&list->ready, train->id);
    }
}

void depot_lay_train(const Railway *railway, Train *train) {
    route_lay_exit(train);
    train_place_bogies(train, &railway->network);
    bookings_clear(train);
    train_look_ahead(train, &railway->network, railway->settings.lateral_acceleration);
}

void depot_take_back(Train *train) {
    ASSERT(train_is_stored(train) && train->traffic.bookings.count == 0);
    clear_place(train);
}

void depot_bring_out(Railway *railway, Planner *planner, Train *train) {
    planner_interrupt(planner, railway, train->id);
    route_drop_exit(train);
    orders_leave_depot(railway, train);
    railway_path_changed(railway, train);
    train_wait_for(railway, train, NULL, 0);
    train_refresh_status(railway, planner, train);
    reservations_renew(railway, train);
    train_review(railway, train);
    blades_align(railway, train);
}

void depots_open(Railway *railway, Planner *planner, Dispatcher *dispatcher, WaitingList *list) {
    depots_list_ready(railway, planner, list);
    ARRAY_EACH (const TrainId, id, &list->ready) {
        Train *train = railway_train(railway, *id);
        if (!dispatcher_would_hear_exit(dispatcher, railway, train)) continue;
        depot_lay_train(railway, train);
        if (dispatcher_allows_exit(dispatcher, planner, railway, train)) {
            depot_bring_out(railway, planner, train);
            dispatcher_book_exit(dispatcher, train);
            continue;
        }
        SignalAhead signal = train_signal_at(railway, train, train->motion.head_s);
        route_set_obstacle(railway, train,
                           signal.held ? why_at_signal(railway, signal.id) : (Why){0});
        depot_take_back(train);
        train_wait_for_blockers(railway, train);
        train_refresh_status(railway, planner, train);
    }
}
