#include "core/edit/shunting.h"

#include "core/base/limits.h"
#include "core/dispatch/driver.h"
#include "core/dispatch/on_sight.h"
#include "core/dispatch/partner.h"
#include "core/dispatch/planner.h"
#include "core/state/route.h"
#include "core/traffic/bookings.h"
#include "core/traffic/waiting.h"
#include "core/train/motion.h"

/* A train with no route to its partner looks for one again this often. */
enum { SECONDS_BETWEEN_SEARCHES = 5 };

/* A schedule may come round to the order again, so a name that is taken gives way to a made-up one.
 * A train that has too few cars, or finds the world full, keeps them all. */
static void uncouple_on_arrival(World *world, const Train *train) {
    const Order *order = orders_present(&train->orders);
    const char *name = order->uncoupled_name ? order->uncoupled_name->chars : NULL;
    if (name && world_find(world, KIND_TRAIN, name) != NO_ID) name = NULL;
    Uncoupling how = {order->front_cars, order->keeps_rear, name};
    TrainId added;
    RailError error;
    if (world_count(world, KIND_TRAIN) < MAX_TRAINS)
        world_uncouple(world, train->id, how, &added, &error);
}

/* The two may be too long for the ring that they are on, or for a curve. */
static void couple(World *world, Train *train, const Train *partner) {
    Railway *railway = &world->railway;
    RailError error;
    if (world_couple(world, train->id, partner->id, &error)) return;
    if (train_is_driven(train)) {
        train_refuse(railway, train, &partner->id, 1, true, SECONDS_BETWEEN_SEARCHES);
    } else {
        route_mark_unreachable(railway, train,
                               why_at(CAUSE_TOO_LONG, &railway->network, train_head(train)));
    }
}

static void attend_driver(World *world, Train *train, bool has_closed_up) {
    Railway *railway = &world->railway;
    if (!has_closed_up) {
        if (train->traffic.booked_s > train->motion.head_s) driver_meet_partner(railway, train);
        return;
    }
    Spans way = {0};
    double coupler_s;
    driver_foresee_path(railway, train, train->motion.head_s + 2 * MAX_COUPLING_GAP, &way);
    const Train *partner = partner_on_way(railway, train, WAY(&way), &coupler_s);
    ARRAY_FREE(&way);
    if (partner && coupler_s < train->motion.head_s + MAX_COUPLING_GAP)
        couple(world, train, partner);
}

static void await_train(Railway *railway, Train *train, TrainId other) {
    route_await_partner(railway, train);
    train_wait_for(railway, train, &other, other != NO_ID);
}

static void close_up(World *world, Train *train, const Train *partner, const Approach *approach) {
    Railway *railway = &world->railway;
    path_cut(railway, train, train->motion.head_s, 0);
    bookings_cancel(railway, train, train->motion.head_s);
    route_mark_reachable(railway, train);
    train_end_refusal(railway, train);
    if (approach->own == END_TAIL) {
        reverse_at_once(railway, train);
        return;
    }
    double head_s = train->motion.head_s;
    route_extend(railway, train, WAY(&approach->way));
    TrainId blocker;
    double coupler_s = lesser(head_s + approach->gap, way_end_s(WAY(&train->route.path)));
    if (close_up_to(railway, train, partner, coupler_s, &blocker)) return;
    path_cut(railway, train, head_s, 0);
    await_train(railway, train, blocker);
}

/* False if the train is too far away for that. */
static bool finish_approach(World *world, Train *train, bool has_closed_up) {
    const Railway *railway = &world->railway;
    Approach approach;
    if (train->motion.stalled || !partner_is_within_reach(railway, train, &approach)) return false;
    const Train *partner = partner_ready(railway, train, orders_present(&train->orders));
    bool touches = approach.gap < (has_closed_up ? MAX_COUPLING_GAP : 2 * LENGTH_ROUNDING);
    if (touches || !approach.is_open) {
        couple(world, train, partner);
    } else {
        close_up(world, train, partner, &approach);
    }
    ARRAY_FREE(&approach.way);
    return true;
}

static bool is_bound_for_partner(const World *world, const Train *train) {
    const Route *route = &train->route;
    bool stored = train_is_stored(train);
    const Cues *cues = stored ? &route->exit.cues : &route->cues;
    if (stored && !planner_has_exit(world->planner, train)) return false;
    return cues->count > 0 && ARRAY_LAST(cues).kind == CUE_HALT &&
           partner_is_met_at(&world->railway, train,
                             stored ? WAY(&route->exit.path) : WAY(&route->path),
                             &ARRAY_LAST(cues));
}

static void follow_partner(World *world, Train *train) {
    Railway *railway = &world->railway;
    const Order *order = orders_present(&train->orders);
    const Train *partner = partner_named(railway, train, order);
    if (train->route.awaits_partner && partner && !partner_ready(railway, train, order)) {
        await_train(railway, train, partner->id);
        return;
    }
    bool is_due = !train->route.unreachable ||
                  railway->tick / railway->tick_rate % SECONDS_BETWEEN_SEARCHES == 0;
    if (is_due && !is_bound_for_partner(world, train)) planner_request(world->planner, train);
}

static void attend(World *world, Train *train) {
    Railway *railway = &world->railway;
    const Orders *orders = &train->orders;
    bool stands = train->motion.speed == 0 && train->traffic.claim_s <= train->motion.head_s;
    bool has_closed_up = train->motion.on_sight && stands;
    /* With little or no clearance, a train that closes up is never near. */
    bool has_drawn_away = train->motion.on_sight && !train_wants_to_couple(train) &&
                          is_clear_of_neighbours(railway, train);
    if (has_closed_up || has_drawn_away) {
        motion_set_on_sight(&train->motion, false);
        train_review(railway, train);
        if (train_is_scheduled(train)) planner_request(world->planner, train);
    }
    if (orders->call != CALL_NONE) {
        if (orders->arrived_tick == railway->tick && orders_present(orders)->front_cars > 0)
            uncouple_on_arrival(world, train);
        return;
    }
    if (train->motion.on_sight || !train_wants_to_couple(train)) return;
    if (train_is_driven(train)) {
        attend_driver(world, train, has_closed_up);
    } else if (!finish_approach(world, train, has_closed_up)) {
        follow_partner(world, train);
    }
    train_refresh_status(railway, world->planner, train);
}

void shunting_attend(World *world) {
    Railway *railway = &world->railway;
    id_list_sort_unique(&railway->shunting);
    ARRAY_EACH (const TrainId, id, &railway->shunting) {
        if (world_thing(world, KIND_TRAIN, *id)) attend(world, railway_train(railway, *id));
    }
    railway->shunting.count = 0;
}
