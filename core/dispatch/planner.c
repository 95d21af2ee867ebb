#include "core/dispatch/planner.h"

#include "core/dispatch/driver.h"
#include "core/dispatch/status.h"
#include "core/traffic/bookings.h"
#include "core/traffic/waiting.h"

#define NODES_PER_TICK 30000
/* A network too large for the cache makes each node dearer. */
#define LARGE_NETWORK_NODES_PER_TICK 12000
#define NODES_PER_PLAN 20

uint64_t planner_nodes(const Planner *planner) {
    return drafts_nodes(&planner->drafts) + planner->extra_nodes;
}

void planner_plan(Planner *planner, Railway *railway, Train *train) {
    uint64_t nodes_before = planner_nodes(planner);
    if (train_is_driven(train)) {
        driver_reconsider(railway, train);
    } else if (train_is_scheduled(train)) {
        replan(&planner->drafts, railway, train);
    }
    train->route.needs_plan = train->route.broken = false;
    train->route.planned_epoch = planner->epoch;
    train_review(railway, train);
    train_refresh_status(railway, planner, train);
    planner->extra_nodes += NODES_PER_PLAN + train->route.path.count;
    planner->debt += planner_nodes(planner) - nodes_before;
}

void planner_request(Planner *planner, Train *train) {
    if (!train->route.needs_plan) ARRAY_PUSH(&planner->queue, train->id);
    train->route.needs_plan = true;
}

void planner_reconsider(Planner *planner, const Railway *railway, bool edited) {
    planner->epoch++;
    planner->sweep_left = registry_count(&railway->train_registry);
    if (edited) planner->edit_epoch = planner->epoch;
}

void train_refresh_status(Railway *railway, Planner *planner, Train *train) {
    if (!train_update_status(railway, train)) return;
    if (!train->active) bookings_cancel(railway, train, train->motion.head_s);
    planner_reconsider(planner, railway, false);
}

/* Whether trains that have parked or set off since this one was planned may change its route. */
static bool parking_matters(Planner *planner, const Railway *railway, const Train *train) {
    if (!train->active || train_is_driven(train) || train->route.unreachable ||
        train->route.planned_epoch == planner->epoch)
        return false;
    planner->debt += train->route.path.count;
    ReservationQuery parked = {.layer = LAYER_PARKED, .self = train->id};
    return train->route.avoids_parked ||
           reservations_count_near(railway, parked, WAY(&train->route.path), train->motion.head_s,
                                   INFINITY) > 0;
}

static void sweep_one(Planner *planner, Railway *railway) {
    Train *train;
    do {
        if (planner->sweep_next >= railway->trains.count) planner->sweep_next = 0;
        train = railway_train(railway, planner->sweep_next++);
    } while (train->thing.id == NULL);
    planner->sweep_left--;
    planner->debt++;

    bool edited = train->route.planned_epoch < planner->edit_epoch;
    if (edited) train_ask_again(train);
    if (train->orders.control == CONTROL_NONE) return;
    if (edited || parking_matters(planner, railway, train)) planner_plan(planner, railway, train);
}

void planner_spend_budget(Planner *planner, Railway *railway) {
    uint64_t budget =
        landmarks_exist(&railway->landmarks) ? LARGE_NETWORK_NODES_PER_TICK : NODES_PER_TICK;
    planner->debt -= planner->debt < budget ? planner->debt : budget;
    uint32_t served = 0;
    for (; served < planner->queue.count && planner->debt < budget; served++) {
        TrainId id = planner->queue.items[served];
        if (id >= railway->trains.count || !railway_train(railway, id)->route.needs_plan) continue;
        planner_plan(planner, railway, railway_train(railway, id));
    }
    if (served > 0) {
        planner->queue.count -= served;
        memmove(planner->queue.items, planner->queue.items + served,
                planner->queue.count * sizeof(TrainId));
    }
    if (registry_count(&railway->train_registry) == 0) planner->sweep_left = 0;
    while (planner->sweep_left > 0 && planner->debt < budget) sweep_one(planner, railway);
}

bool planner_is_idle(const Planner *planner) {
    return planner->queue.count == 0 && planner->sweep_left == 0 && planner->debt == 0;
}

void planner_free(Planner *planner) {
    ARRAY_FREE(&planner->queue);
    drafts_free(&planner->drafts);
}
