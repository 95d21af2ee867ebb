#include "core/dispatch/planner.h"

#include "core/dispatch/driver.h"
#include "core/dispatch/status.h"
#include "core/traffic/bookings.h"
#include "core/traffic/waiting.h"

#define NODES_PER_SECOND 600000
/* A network too large for the cache makes each node dearer. */
#define LARGE_NETWORK_NODES_PER_SECOND 320000
/* A plan pauses after this many. Each time that it is lost, its next turn is doubled. */
#define NODES_PER_TURN 30000
#define MAX_DOUBLINGS 3

#define NODES_PER_PLAN 20
/* What an owner pays to learn that all the room for paused plans is taken. */
#define NODES_PER_REFUSAL 1000

uint64_t planner_nodes(const Planner *planner) {
    return drafts_nodes(&planner->drafts) + planner->extra_nodes;
}

uint64_t planner_searches(const Planner *planner) {
    return planner->drafts.plan.searches + planner->extra_searches;
}

/* Paused plans */

static Drafts *paused_plan_of(const Planner *planner, TrainId id) {
    ARRAY_EACH (Drafts, drafts, &planner->paused) {
        if (drafts->train == id) return drafts;
    }
    return NULL;
}

static Drafts *paused_plan_of_owner(const Planner *planner, const Railway *railway,
                                    const Text *owner) {
    ARRAY_EACH (Drafts, drafts, &planner->paused) {
        if (text_equal(railway_train(railway, drafts->train)->thing.owner, owner)) return drafts;
    }
    return NULL;
}

static bool has_room_to_pause(const Planner *planner, const Railway *railway, const Train *train) {
    return planner->paused.count < MAX_PAUSED_PLANS &&
           !paused_plan_of_owner(planner, railway, train->thing.owner);
}

static void pause_plan(Planner *planner) {
    ARRAY_PUSH(&planner->paused, planner->drafts);
    planner->extra_nodes += drafts_nodes(&planner->drafts);
    planner->extra_searches += planner->drafts.plan.searches;
    planner->drafts = (Drafts){0};
}

static void drop_plan(Planner *planner, Drafts *drafts) {
    uint32_t index = (uint32_t)(drafts - planner->paused.items);
    drafts_free(drafts);
    ARRAY_REMOVE(&planner->paused, index);
}

static void note_plan_lost(Train *train) {
    train->route.plans_lost += train->route.plans_lost < MAX_PLANS_LOST;
}

void planner_interrupt(Planner *planner, Railway *railway, TrainId id) {
    Drafts *drafts = paused_plan_of(planner, id);
    if (drafts == NULL) return;
    drop_plan(planner, drafts);
    if (railway_train(railway, id)->thing.id) note_plan_lost(railway_train(railway, id));
}

/* Planning one train */

static uint64_t turn_nodes(const Train *train) {
    uint8_t lost = train->route.plans_lost;
    return (uint64_t)NODES_PER_TURN << (lost < MAX_DOUBLINGS ? lost : MAX_DOUBLINGS);
}

static void note_planned(Planner *planner, Railway *railway, Train *train) {
    Route *route = &train->route;
    route->needs_plan = route->needs_review = route->broken = route->plan_is_long = false;
    route->plans_lost = 0;
    route->planned_epoch = planner->epoch;
    if (!train_is_stored(train)) train_review(railway, train);
    train_refresh_status(railway, planner, train);
    planner->extra_nodes += NODES_PER_PLAN + route->path.count;
}

static void continue_plan(Planner *planner, Railway *railway, Drafts *drafts) {
    Train *train = railway_train(railway, drafts->train);
    uint64_t nodes_before = drafts_nodes(drafts);
    Replanning result = replan_continue(drafts, railway, turn_nodes(train));
    planner->extra_nodes += drafts_nodes(drafts) - nodes_before;
    if (result == REPLAN_PAUSED) return;
    drop_plan(planner, drafts);
    if (result == REPLAN_DONE) {
        note_planned(planner, railway, train);
    } else {
        note_plan_lost(train);
    }
}

/* False if the plan has not finished. Landmarks that are still being made change from tick to tick,
 * so a plan that is known to be long does without them. */
static bool begin_plan(Planner *planner, Railway *railway, Train *train) {
    bool with_landmarks = !train->route.plan_is_long || landmarks_are_idle(&railway->landmarks);
    if (train_is_driven(train)) driver_reconsider(railway, train);
    if (train_is_scheduled(train) && replan_begin(&planner->drafts, railway, train, with_landmarks,
                                                  turn_nodes(train)) != REPLAN_DONE)
        return false;
    note_planned(planner, railway, train);
    return true;
}

static void take_turn(Planner *planner, Railway *railway, Train *train) {
    Drafts *paused = paused_plan_of_owner(planner, railway, train->thing.owner);
    if (paused && (paused->train == train->id || train->route.plan_is_long)) {
        continue_plan(planner, railway, paused);
    } else if (train->route.plan_is_long && !has_room_to_pause(planner, railway, train)) {
        planner->extra_nodes += NODES_PER_REFUSAL;
    } else if (!begin_plan(planner, railway, train)) {
        train->route.plan_is_long = true;
        bool repeatable = !planner->drafts.plan.question.uses_landmarks ||
                          landmarks_are_idle(&railway->landmarks);
        if (repeatable && has_room_to_pause(planner, railway, train)) pause_plan(planner);
    }
}

/* The queue */

void planner_request(Planner *planner, Train *train) {
    if (!train->route.needs_plan)
        fair_queue_add(&planner->queue, train->thing.owner, train->id, true);
    train->route.needs_plan = true;
}

static void request_review(Planner *planner, Train *train) {
    if (train->route.needs_plan || train->route.needs_review) return;
    fair_queue_add(&planner->queue, train->thing.owner, train->id, false);
    train->route.needs_review = true;
}

void planner_reconsider(Planner *planner, Railway *railway, bool edited) {
    planner->epoch++;
    planner->sweep_left = registry_count(&railway->train_registry);
    if (!edited) return;
    planner->edit_epoch = planner->epoch;
    while (planner->paused.count > 0)
        planner_interrupt(planner, railway, planner->paused.items[0].train);
}

void train_refresh_status(Railway *railway, Planner *planner, Train *train) {
    bool was_parked = !train->active && train->status != STATUS_STORED;
    train_update_status(railway, train);
    if (train_is_parked(train) == was_parked) return;
    if (!was_parked) bookings_cancel(railway, train, train->motion.head_s);
    planner_reconsider(planner, railway, false);
}

/* Whether trains that have parked or set off since this one was planned may change its route. */
static bool parking_matters(Planner *planner, const Railway *railway, const Train *train) {
    const Spans *path = train_is_stored(train) ? &train->route.exit.path : &train->route.path;
    if (train_is_parked(train) || train_is_driven(train) || train->route.unreachable ||
        path->count == 0 || train->route.planned_epoch == planner->epoch)
        return false;
    planner->debt += path->count;
    ReservationQuery parked = {.layer = LAYER_PARKED, .self = train->id};
    return train->route.avoids_parked ||
           reservations_count_near(railway, parked, WAY(path), train->motion.head_s, INFINITY) > 0;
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
    if (edited || parking_matters(planner, railway, train)) request_review(planner, train);
}

/* An entry is left behind when its train is removed, or is planned for another reason. */
static bool is_waiting(const Train *train, bool urgent) {
    return urgent ? train->route.needs_plan : train->route.needs_review && !train->route.needs_plan;
}

static void serve_next(Planner *planner, Railway *railway) {
    bool urgent;
    TrainId id = fair_queue_take(&planner->queue, &urgent);
    planner->debt++;
    if (id >= railway->trains.count || !is_waiting(railway_train(railway, id), urgent)) return;
    Train *train = railway_train(railway, id);
    uint64_t nodes_before = planner_nodes(planner);
    take_turn(planner, railway, train);
    uint64_t work = planner_nodes(planner) - nodes_before;
    planner->debt += work;
    fair_queue_charge(&planner->queue, work);
    if (is_waiting(train, urgent)) fair_queue_add(&planner->queue, train->thing.owner, id, urgent);
}

void planner_spend_budget(Planner *planner, Railway *railway) {
    uint64_t rate =
        landmarks_exist(&railway->landmarks) ? LARGE_NETWORK_NODES_PER_SECOND : NODES_PER_SECOND;
    uint64_t budget = rate / railway->tick_rate;
    planner->debt -= planner->debt < budget ? planner->debt : budget;
    if (registry_count(&railway->train_registry) == 0) planner->sweep_left = 0;
    /* The sweep only fills the queue. It goes on whatever the debt, or one owner could stall it. */
    for (uint64_t sweep_limit = planner->debt + budget / 2;
         planner->sweep_left > 0 && planner->debt < sweep_limit;)
        sweep_one(planner, railway);
    while (!fair_queue_is_empty(&planner->queue) && planner->debt < budget)
        serve_next(planner, railway);
}

bool planner_is_idle(const Planner *planner) {
    return fair_queue_is_empty(&planner->queue) && planner->sweep_left == 0 && planner->debt == 0;
}

void planner_free(Planner *planner) {
    fair_queue_free(&planner->queue);
    ARRAY_EACH (Drafts, drafts, &planner->paused) drafts_free(drafts);
    ARRAY_FREE(&planner->paused);
    drafts_free(&planner->drafts);
}
