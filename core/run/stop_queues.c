#include "core/run/stop_queues.h"

#include "core/state/route.h"
#include "core/state/stop_limits.h"

/* A train may have no route to the place that it is given. It then lets the others have a turn. */
#define RETRY_SECONDS 5.0
#define MAX_ORDERS_PASSED_OVER 16

/* Nothing frees a place while they are given out, so a full station is looked at only once. */
static StopId free_stop(const Railway *railway, WaitingList *list, const Order *order,
                        const Train *train) {
    if (order->kind != ORDER_STATION) return order_free_stop(railway, order, train);
    const IdList *platforms =
        stops_of_station_for(&railway->stops, order->target, railway_bound_owner(railway, train));
    if (platforms->count == 0) return NO_ID;
    uint32_t *full =
        table_slot(&list->seen, (uint64_t)platforms->count << 32 | platforms->items[0]);
    StopId stop = *full == NO_ID ? order_free_stop(railway, order, train) : NO_ID;
    if (stop == NO_ID) *full = 1;
    return stop;
}

/* Whether an order that the train may pass over to has room. */
static bool has_alternative(const Railway *railway, WaitingList *list, const Train *train) {
    const Schedule *schedule = &train->orders.schedule;
    uint32_t index = train->orders.current, most = replan_orders_to_spare(train);
    for (uint32_t i = 0;
         i < most && i < MAX_ORDERS_PASSED_OVER && schedule->orders.items[index].optional; i++) {
        index = schedule_next(schedule, index);
        const Order *halt = schedule_trip_end(schedule, index);
        if (halt == NULL || free_stop(railway, list, halt, train) != NO_ID) return true;
    }
    return false;
}

static void offer_place(Railway *railway, Planner *planner, WaitingList *list, Train *train) {
    const Order *halt = schedule_trip_end(&train->orders.schedule, train->orders.current);
    StopId stop = halt ? free_stop(railway, list, halt, train) : NO_ID;
    if (stop == NO_ID && !has_alternative(railway, list, train)) return;
    railway_set_destination(railway, train, stop);
    route_delay_place(railway, train, railway->tick + railway_ticks(railway, RETRY_SECONDS));
    planner_request(planner, train);
}

void stop_queues_serve(Railway *railway, Planner *planner, WaitingList *list) {
    if (railway->places_shared_out) return;
    waiting_list_clear(list);
    ARRAY_EACH (const Train, train, &railway->trains) {
        if (train->route.awaits_place && train->route.place_retry_tick == 0)
            waiting_list_add_by_priority(list, train);
    }
    waiting_list_sort(list);
    ARRAY_EACH (const Ticket, ticket, &list->tickets)
        offer_place(railway, planner, list, railway_train(railway, ticket->train));
    railway->places_shared_out = true;
}
