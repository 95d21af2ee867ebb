/* Commands that tell a train what to do. */
#include "core/state/orders.h"

#include <stdio.h>

#include "core/edit/log.h"
#include "core/edit/repair.h"
#include "core/state/route.h"
#include "core/traffic/waiting.h"
#include "core/train/motion.h"

static bool names_target(const Schedule *schedule, const Order *wanted) {
    ARRAY_EACH (const Order, order, &schedule->orders) {
        if ((order->kind == ORDER_STATION) == (wanted->kind == ORDER_STATION) &&
            (order->kind == ORDER_COUPLE) == (wanted->kind == ORDER_COUPLE) &&
            text_equal(order->target, wanted->target))
            return true;
    }
    return false;
}

static bool makes_train(const Order *orders, uint32_t count, const Text *name) {
    for (const Order *order = orders; order < orders + count; order++) {
        if (text_equal(order->uncoupled_name, name)) return true;
    }
    return false;
}

/* Wagons may be named before the order that uncouples them has been served. */
static bool will_be_made(World *world, const Train *train, const ScheduleDef *def,
                         const Text *name) {
    if (makes_train(def->orders, def->order_count, name)) return true;
    ARRAY_EACH (const Train, other, &world->railway.trains) {
        const Schedule *schedule = &other->orders.schedule;
        if (!effort_spend(world_effort(world), 1 + schedule->orders.count / 8)) return false;
        if (other->thing.id && text_equal(other->thing.owner, train->thing.owner) &&
            makes_train(schedule->orders.items, schedule->orders.count, name))
            return true;
    }
    return false;
}

static bool check_partner(World *world, const Train *train, const ScheduleDef *def,
                          const Order *order, const char *path, RailError *error) {
    const char *name = order->target->chars;
    TrainId id = world_find(world, KIND_TRAIN, name);
    if (id == train->id)
        return rail_fail(error, RAIL_INVALID_PARAMS, path, "a train cannot couple to itself");
    if (names_target(&train->orders.schedule, order)) return true;
    if (id != NO_ID)
        return text_equal(world_thing(world, KIND_TRAIN, id)->owner, train->thing.owner) ||
               rail_fail(error, RAIL_FORBIDDEN, path, "train \"%s\" has another owner", name);
    return will_be_made(world, train, def, order->target) ||
           (effort_check(world_effort(world), error) &&
            rail_fail(error, RAIL_NOT_FOUND, path, "no train named \"%s\"", name));
}

/* A schedule may keep naming a stop or a train that is gone. */
static bool check_targets(World *world, const Train *train, const ScheduleDef *def,
                          RailError *error) {
    static const char *const members[] = {[ORDER_STOP] = "stop",
                                          [ORDER_STATION] = "station",
                                          [ORDER_VIA] = "via",
                                          [ORDER_COUPLE] = "couple"};
    for (uint32_t i = 0; i < def->order_count; i++) {
        const Order *order = &def->orders[i];
        StopId single;
        if (stops_of_order(&world->railway.stops, order, NULL, &single).count > 0) continue;
        char path[32];
        snprintf(path, sizeof path, "orders[%u].%s", i, members[order->kind]);
        if (order->kind == ORDER_COUPLE) {
            if (!check_partner(world, train, def, order, path, error)) return false;
        } else if (!names_target(&train->orders.schedule, order)) {
            return rail_fail(error, RAIL_NOT_FOUND, path, "no %s named \"%s\"",
                             order->kind == ORDER_STATION ? "station" : "stop",
                             order->target->chars);
        }
    }
    return true;
}

static bool check_powered(const Train *train, RailError *error) {
    return !train->stock.unpowered ||
           rail_fail(error, RAIL_INVALID_PARAMS, "train",
                     "train \"%s\" is not powered; couple an engine to it", train->thing.id->chars);
}

static bool check_order_index(uint32_t index, uint32_t count, RailError *error) {
    return index < count || rail_fail(error, RAIL_INVALID_PARAMS, "order",
                                      "order must be below the number of orders, %u", count);
}

static void refresh_status(World *world, Train *train) {
    train_refresh_status(&world->railway, world->planner, train);
}

static void announce_release(World *world, Train *train) {
    refresh_status(world, train);
    waiters_wake(&world->railway, train->id);
}

/* Drops all that the train is not committed to, and has it start on its present order. */
static void start_afresh(World *world, Train *train) {
    route_forget_troubles(&world->railway, train);
    motion_set_stalled(&train->motion, false);
    train_end_refusal(&world->railway, train);
    train_stop_waiting(train);
    repair_trim_path(world, train, train->motion.head_s, 0);
    edit_on_commit(world, train->id, train_is_scheduled(train) ? repair_replan : refresh_status);
    edit_note(world, KIND_TRAIN, train->id);
}

bool world_set_schedule(World *world, TrainId id, const ScheduleDef *def, RailError *error) {
    Railway *railway = &world->railway;
    Train *train = railway_train(railway, id);
    const Schedule *old = &train->orders.schedule;
    if (def->order_count > 0 && !check_powered(train, error)) return false;
    if (def->first_order > 0 && !check_order_index(def->first_order, def->order_count, error))
        return false;
    edit_begin(world);
    if (!def->unchecked && !check_targets(world, train, def, error)) return edit_abandon(world);
    edit_train(world, id);
    Schedule schedule = schedule_make(def->orders, def->order_count, def->repeat);
    uint32_t match = def->resume && train_is_scheduled(train)
                         ? schedule_find_match(old, train->orders.current, &schedule)
                         : NO_ORDER;
    if (match == NO_ORDER) {
        orders_start_schedule(railway, train, schedule, def->first_order);
    } else {
        orders_resume_schedule(railway, train, schedule, match);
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
    orders_skip(&world->railway, train);
    start_afresh(world, train);
    return edit_finish(world);
}

bool world_release(World *world, TrainId id, uint32_t order, bool *released, RailError *error) {
    Train *train = railway_train(&world->railway, id);
    *released = false;
    if (order != NO_ORDER && !check_order_index(order, train->orders.schedule.orders.count, error))
        return false;
    if (train->orders.call != CALL_HELD) return true;
    *released = true;
    bool branches = order != NO_ORDER && order != orders_next(&train->orders);
    edit_begin(world);
    edit_train(world, id);
    orders_release(&world->railway, train, order);
    if (branches) start_afresh(world, train);
    edit_on_commit(world, id, announce_release);
    return edit_finish(world);
}

bool world_drive(World *world, TrainId id, Drive drive, RailError *error) {
    Train *train = railway_train(&world->railway, id);
    if (!check_powered(train, error)) return false;
    if (train_is_stored(train)) {
        return rail_fail(error, RAIL_INVALID_PARAMS, "train",
                         "train \"%s\" is stored in a depot; an order brings it out",
                         train->thing.id->chars);
    }
    if (drive.back && !train->stock.performance.can_reverse) {
        return rail_fail(error, RAIL_INVALID_PARAMS, "direction", "train \"%s\" cannot reverse",
                         train->thing.id->chars);
    }
    edit_begin(world);
    edit_train(world, id);
    /* A mere change of speed keeps the turns that have been chosen. */
    bool same_way = train_is_driven(train) && drive.turn == train->orders.drive.turn &&
                    !drive.back && !train->orders.drive.back && drive.speed > 0 && train->active &&
                    drive.couple == train->orders.drive.couple;
    orders_drive(&world->railway, train, drive);
    if (same_way) {
        ARRAY_PUSH(&world->edits->to_review, id);
        edit_on_commit(world, id, refresh_status);
        edit_note(world, KIND_TRAIN, id);
    } else {
        start_afresh(world, train);
    }
    return edit_finish(world);
}
