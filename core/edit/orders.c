/* Commands that tell a train what to do. */
#include <stdio.h>

#include "core/edit/log.h"
#include "core/edit/repair.h"
#include "core/run/calls.h"
#include "core/traffic/bookings.h"
#include "core/traffic/waiting.h"

static bool check_orders(const Stops *stops, const ScheduleDef *def, RailError *error) {
    static const char *const members[] = {
        [ORDER_STOP] = "stop", [ORDER_STATION] = "station", [ORDER_VIA] = "via"};
    for (uint32_t i = 0; i < def->order_count; i++) {
        const Order *order = &def->orders[i];
        const char *name = order->target->chars;
        bool station = order->kind == ORDER_STATION;
        if (station ? stops_of_station(stops, name)->count > 0
                    : registry_find(&stops->registry, name) != NO_ID)
            continue;
        char path[32];
        snprintf(path, sizeof path, "orders[%u].%s", i, members[order->kind]);
        return rail_fail(error, RAIL_NOT_FOUND, path, "no %s named \"%s\"",
                         station ? "station" : "stop", name);
    }
    return def->first_order == 0 || def->first_order < def->order_count ||
           rail_fail(error, RAIL_INVALID_PARAMS, "orders",
                     "the schedule has no order %u to start at", def->first_order);
}

/* The new order that has the present one's target, looking from the same position on. */
static uint32_t matching_order(const Train *train, const ScheduleDef *def) {
    if (!def->resume || !train_is_scheduled(train)) return NO_ORDER;
    const Order *present = &train->orders.schedule.orders.items[train->orders.current];
    for (uint32_t i = 0; i < def->order_count; i++) {
        uint32_t index = (train->orders.current + i) % def->order_count;
        const Order *order = &def->orders[index];
        if (order->kind == present->kind &&
            strcmp(order->target->chars, present->target->chars) == 0)
            return index;
    }
    return NO_ORDER;
}

static void refresh_status(World *world, Train *train) {
    train_refresh_status(&world->railway, world->planner, train);
}

/* Drops all that the train is not committed to, and has it start on its present order. */
static void start_afresh(World *world, Train *train) {
    train->motion.stalled = train->route.unreachable = train->route.broken = false;
    train->orders.served_in_place = 0;
    train_end_refusal(train);
    train_stop_waiting(train);
    repair_trim_path(world, train, train->motion.head_s, 0);
    edit_on_commit(world, train->id, train_is_scheduled(train) ? repair_replan : refresh_status);
    edit_note(world, KIND_TRAIN, train->id);
}

static void replace_schedule(Train *train, Schedule schedule, uint32_t order) {
    schedule_free(&train->orders.schedule);
    train->orders.schedule = schedule;
    train->orders.current = order;
    train->orders.control = schedule.orders.count > 0 ? CONTROL_SCHEDULE : CONTROL_NONE;
}

bool world_set_schedule(World *world, TrainId id, const ScheduleDef *def, RailError *error) {
    if (!def->unchecked && !check_orders(&world->railway.stops, def, error)) return false;
    edit_begin(world);
    Train *train = edit_train(world, id);
    uint32_t match = matching_order(train, def);
    bool gains_hold = match != NO_ORDER && def->orders[match].hold &&
                      !train->orders.schedule.orders.items[train->orders.current].hold;
    replace_schedule(train, schedule_make(def->orders, def->order_count, def->repeat),
                     match == NO_ORDER ? def->first_order : match);
    train->orders.drive = (Drive){0};
    if (match == NO_ORDER) {
        train->orders.call = CALL_NONE;
    } else if (train->orders.call != CALL_NONE && gains_hold) {
        train->orders.call = CALL_HELD;
    } else if (train->orders.call == CALL_SETTLED ||
               (train->orders.call == CALL_HELD && !def->orders[match].hold)) {
        train_release(&world->railway, train);
    }
    start_afresh(world, train);
    return edit_finish(world);
}

bool world_skip_order(World *world, TrainId id, RailError *error) {
    Train *train = railway_train(&world->railway, id);
    if (!train_is_scheduled(train)) {
        return rail_fail(error, RAIL_NOT_FOUND, "train", "train \"%s\" has no order to skip",
                         train->thing.id->chars);
    }
    edit_begin(world);
    edit_train(world, id);
    train->orders.call = CALL_NONE;
    train_next_order(&world->railway, train);
    start_afresh(world, train);
    return edit_finish(world);
}

bool world_release(World *world, TrainId id) {
    Train *train = railway_train(&world->railway, id);
    if (train->orders.call != CALL_HELD) return false;
    edit_begin(world);
    edit_train(world, id);
    train_release(&world->railway, train);
    edit_on_commit(world, id, refresh_status);
    return edit_finish(world);
}

bool world_drive(World *world, TrainId id, Drive drive, RailError *error) {
    Train *train = railway_train(&world->railway, id);
    if (drive.back && !train->stock.performance.can_reverse) {
        return rail_fail(error, RAIL_INVALID_PARAMS, "direction", "train \"%s\" cannot reverse",
                         train->thing.id->chars);
    }
    edit_begin(world);
    edit_train(world, id);
    /* A mere change of speed keeps the turns that have been chosen. */
    bool same_way = train_is_driven(train) && drive.turn == train->orders.drive.turn &&
                    !drive.back && !train->orders.drive.back && drive.speed > 0 && train->active;
    replace_schedule(train, (Schedule){0}, 0);
    train->orders.control = CONTROL_DRIVER;
    train->orders.drive = drive;
    train->orders.call = CALL_NONE;
    if (same_way) {
        ARRAY_PUSH(&world->edits->to_review, id);
        edit_note(world, KIND_TRAIN, id);
    } else {
        start_afresh(world, train);
    }
    return edit_finish(world);
}
