#include "core/state/orders.h"

#include "core/base/assert.h"
#include "core/base/limits.h"
#include "core/state/route.h"
#include "core/state/stop_limits.h"
#include "core/state/timetable.h"

static void note_change(Railway *railway, Train *train) {
    train->changed.status = railway_stamp(railway, train);
    railway_wake(railway, train);
    /* Its orders decide which places it could take. */
    if (train->route.awaits_place) railway->places_shared_out = false;
}

/* A train keeps its place only for an order that names the same stop. */
static void seek_place(Railway *railway, Train *train) {
    const Orders *orders = &train->orders;
    StopId held = train->route.destination;
    route_stop_awaiting_place(railway, train);
    route_delay_place(railway, train, 0);
    const Order *present = train_is_scheduled(train) ? orders_present(orders) : NULL;
    if (present && present->kind != ORDER_VIA && held != NO_ID &&
        stop_serves(stops_get(&railway->stops, held), present))
        return;
    railway_set_destination(railway, train, NO_ID);
    if (present &&
        order_needs_place(railway, schedule_trip_end(&orders->schedule, orders->current), train))
        route_await_place(railway, train);
}

void orders_go_to(Railway *railway, Train *train, uint32_t index) {
    Orders *orders = &train->orders;
    ASSERT(index == NO_ORDER || index < orders->schedule.orders.count);
    bool same_trip = train_is_scheduled(train) && orders_present(orders)->kind == ORDER_VIA &&
                     index != NO_ORDER && index == orders_next(orders);
    if (train->route.awaits_partner) route_mark_reachable(railway, train);
    orders->call = CALL_NONE;
    orders->branch = NO_ORDER;
    orders->control = index == NO_ORDER ? CONTROL_NONE : CONTROL_SCHEDULE;
    if (index != NO_ORDER) orders->current = index;
    note_change(railway, train);
    if (same_trip) return;
    orders->queued_tick = railway->tick;
    seek_place(railway, train);
}

static void set_ready_tick(Railway *railway, Train *train, uint64_t earliest, Cause cause) {
    Orders *orders = &train->orders;
    orders->ready_tick = timetabled_tick(railway, orders_present(orders), earliest);
    orders->ready_cause =
        orders->ready_tick > earliest && cause == CAUSE_DWELL ? CAUSE_TIMETABLE : cause;
    if (cause != CAUSE_HEADWAY) orders->queued_tick = orders->ready_tick;
    note_change(railway, train);
}

/* Commands */

static void replace_schedule(Orders *orders, Schedule schedule) {
    schedule_free(&orders->schedule);
    orders->schedule = schedule;
    orders->drive = (Drive){0};
    orders->served_in_place = 0;
    orders->at_order = NO_ORDER;
}

void orders_start_schedule(Railway *railway, Train *train, Schedule schedule, uint32_t first) {
    replace_schedule(&train->orders, schedule);
    train->orders.control = CONTROL_NONE;
    train->orders.current = 0;
    orders_go_to(railway, train, schedule.orders.count > 0 ? first : NO_ORDER);
}

static uint32_t matching_order(const Orders *orders, uint32_t index, const Schedule *fresh) {
    return index == NO_ORDER ? NO_ORDER : schedule_find_match(&orders->schedule, index, fresh);
}

void orders_resume_schedule(Railway *railway, Train *train, Schedule schedule, uint32_t match) {
    Orders *orders = &train->orders;
    ASSERT(train_is_scheduled(train) && match < schedule.orders.count);
    bool had_hold = orders_present(orders)->hold, has_hold = schedule.orders.items[match].hold;
    uint32_t branch = matching_order(orders, orders->branch, &schedule);
    uint32_t at_order = matching_order(orders, orders->at_order, &schedule);
    replace_schedule(orders, schedule);
    orders->current = match;
    orders->branch = branch;
    orders->at_order = at_order;
    note_change(railway, train);
    if (orders->call == CALL_NONE) {
        const Order *halt = schedule_trip_end(&orders->schedule, match);
        StopId held = train->route.destination;
        if (!halt || held == NO_ID || !stop_serves(stops_get(&railway->stops, held), halt))
            seek_place(railway, train);
    } else if (has_hold && !had_hold) {
        orders->call = CALL_HELD;
    } else if (orders->call == CALL_SETTLED || (orders->call == CALL_HELD && !has_hold)) {
        orders_release(railway, train, NO_ORDER);
    }
}

void orders_drive(Railway *railway, Train *train, Drive drive) {
    ASSERT(!train_is_stored(train));
    orders_start_schedule(railway, train, (Schedule){0}, 0);
    train->orders.control = CONTROL_DRIVER;
    train->orders.drive = drive;
}

void orders_skip(Railway *railway, Train *train) {
    train->orders.served_in_place = 0;
    orders_go_to(railway, train, orders_next(&train->orders));
}

void orders_release(Railway *railway, Train *train, uint32_t branch) {
    Orders *orders = &train->orders;
    ASSERT(orders->call != CALL_NONE &&
           (branch == NO_ORDER || branch < orders->schedule.orders.count));
    orders->call = CALL_DWELLING;
    orders->branch = branch;
    if (branch != NO_ORDER) orders->served_in_place = 0;
    if (orders->ready_tick > railway->tick) {
        set_ready_tick(railway, train, orders->ready_tick, orders->ready_cause);
    } else {
        set_ready_tick(railway, train, railway->tick + 1, CAUSE_DWELL);
    }
}

/* Working through a schedule */

static void report(Railway *railway, EventType type, const Train *train, Text *stop,
                   uint32_t order) {
    Event event = railway_event(railway, type, train, stop);
    event.order_number = order == NO_ORDER ? 0 : order + 1;
    events_add(&railway->events, event);
}

static void note_served(Orders *orders) {
    ASSERT(orders->control == CONTROL_SCHEDULE && orders->call == CALL_NONE);
    orders->served_in_place += orders->served_in_place <= MAX_ORDERS;
}

static void begin_call(Railway *railway, Train *train) {
    const Order *order = orders_present(&train->orders);
    train->orders.arrived_tick = railway->tick;
    train->orders.call = order->hold ? CALL_HELD : CALL_DWELLING;
    set_ready_tick(railway, train, railway->tick + railway_ticks(railway, order->dwell),
                   CAUSE_DWELL);
}

void orders_note_coupling(Railway *railway, Train *train, const Text *other) {
    Drive *drive = &train->orders.drive;
    if (!train_wants_to_couple(train)) return;
    if (train_is_driven(train)) {
        *drive = (Drive){.speed = drive->by_throttle ? drive->speed : 0,
                         .turn = drive->turn,
                         .by_throttle = drive->by_throttle,
                         .brake = drive->by_throttle};
    } else if (text_equal(orders_present(&train->orders)->target, other)) {
        train->orders.served_in_place = 0;
        begin_call(railway, train);
    }
}

void orders_arrive(Railway *railway, Train *train, StopId stop) {
    Orders *orders = &train->orders;
    Text *name = stops_get(&railway->stops, stop)->thing.id;
    note_served(orders);
    if (orders->at_stop && !text_equal(orders->at_stop, name)) orders_depart(railway, train);
    report(railway, EVENT_ARRIVED, train, name, orders->current);
    text_replace(&orders->at_stop, text_share(name));
    orders->at_order = orders->current;
    railway_set_destination(railway, train, stop);
    begin_call(railway, train);
    if (orders_present(orders)->front_cars > 0) ARRAY_PUSH(&railway->shunting, train->id);
}

void orders_pass(Railway *railway, Train *train, StopId stop) {
    note_served(&train->orders);
    report(railway, EVENT_PASSED, train, stops_get(&railway->stops, stop)->thing.id,
           train->orders.current);
}

static Stop *stop_left_behind(const Railway *railway, const Train *train) {
    const Text *name = train->orders.at_stop;
    StopId id = name ? registry_find(&railway->stops.registry, name->chars) : NO_ID;
    return id == NO_ID ? NULL : stops_get(&railway->stops, id);
}

static void note_departure(const Railway *railway, const Train *train) {
    Stop *stop = stop_left_behind(railway, train);
    if (stop) stop->departure_tick = railway->tick + 1;
}

void orders_depart(Railway *railway, Train *train) {
    Orders *orders = &train->orders;
    ASSERT(orders->at_stop != NULL);
    bool served_none = orders->at_order == NO_ORDER && train_is_scheduled(train);
    report(railway, EVENT_DEPARTED, train, orders->at_stop,
           served_none ? orders->current : orders->at_order);
    note_departure(railway, train);
    text_replace(&orders->at_stop, NULL);
    orders->at_order = NO_ORDER;
}

bool orders_clear_headway(Railway *railway, Train *train) {
    ASSERT(train->orders.call == CALL_DWELLING);
    const Order *order = orders_present(&train->orders);
    if (order->headway == 0) return true;
    uint64_t allowed = headway_tick(railway, train, order, stop_left_behind(railway, train));
    if (allowed > railway->tick) {
        set_ready_tick(railway, train, allowed, CAUSE_HEADWAY);
        return false;
    }
    /* Noted now as well as when it moves, or trains at other platforms would leave with it. */
    note_departure(railway, train);
    return true;
}

void orders_settle(Railway *railway, Train *train) {
    ASSERT(train_is_scheduled(train) && train->motion.speed == 0);
    train->orders.call = CALL_SETTLED;
    note_change(railway, train);
}

void orders_unsettle(Railway *railway, Train *train) {
    ASSERT(train->orders.call == CALL_SETTLED);
    train->orders.call = CALL_DWELLING;
    train->orders.served_in_place = 0;
    note_change(railway, train);
}

/* Stops and depots */

void orders_start_at(Train *train, const Stop *stop) {
    text_replace(&train->orders.at_stop, text_share(stop->thing.id));
}

static void set_depot(Railway *railway, Train *train, StopId depot, Direction direction) {
    railway_count_train(railway, train, -1);
    train->orders.depot = depot;
    train->orders.exit_direction = direction;
    railway_count_train(railway, train, 1);
    note_change(railway, train);
    train->changed.placement = train->changed.path = train->changed.status;
}

void orders_store(Railway *railway, Train *train, StopId depot, Direction direction) {
    ASSERT(!train_is_stored(train) && train->route.path.count == 0);
    ASSERT(stops_get(&railway->stops, depot)->depot);
    set_depot(railway, train, depot, direction);
}

void orders_leave_depot(Railway *railway, Train *train) {
    ASSERT(train_is_stored(train) && train->route.path.count > 0);
    set_depot(railway, train, NO_ID, 0);
    if (train->orders.at_stop) orders_depart(railway, train);
}

static bool names_own_depot(const Railway *railway, const Train *train) {
    if (!train_is_stored(train) || !train_is_scheduled(train)) return false;
    const Order *order = orders_present(&train->orders);
    return order->kind != ORDER_VIA &&
           stop_serves(stops_get(&railway->stops, train->orders.depot), order);
}

bool orders_stay_in_depot(Railway *railway, Train *train) {
    if (!names_own_depot(railway, train) || !stop_has_room(railway, train->orders.depot, train))
        return false;
    railway_set_destination(railway, train, train->orders.depot);
    return true;
}

bool orders_are_served_in_depot(const Railway *railway, const Train *train) {
    return train->route.destination == train->orders.depot && names_own_depot(railway, train);
}
