#include "core/base/limits.h"
#include "core/dispatch/planner.h"
#include "core/snapshot/train_code.h"
#include "core/snapshot/working_state.h"
#include "core/state/orders.h"

static void paused_plans_code(Planner *planner, Codec *codec) {
    CODEC_ARRAY(codec, "paused plans", &planner->paused, MAX_PAUSED_PLANS);
    ARRAY_EACH (Drafts, drafts, &planner->paused) {
        codec_u32(codec, "train of a plan", &drafts->train, MAX_TRAINS);
        codec_bool(codec, "last resort", &drafts->last_resort);
        route_plan_code(&drafts->plan, codec);
    }
}

void planner_code(World *world, Codec *codec) {
    Planner *planner = world->planner;
    fair_queue_code(&planner->queue, codec);
    paused_plans_code(planner, codec);
    codec_u64(codec, "epoch", &planner->epoch, MAX_COUNTER);
    codec_u64(codec, "edit epoch", &planner->edit_epoch, planner->epoch);
    codec_u32(codec, "sweep left", &planner->sweep_left, MAX_TRAINS + 1);
    codec_u32(codec, "sweep next", &planner->sweep_next, MAX_TRAINS + 1);
    codec_u64(codec, "planner debt", &planner->debt, MAX_COUNTER);
    landmarks_code(&world->railway.landmarks, &world->railway.network, codec);
}

/* One that an edit has outdated may lie on track that is gone. */
static void exit_code(Train *train, const Planner *planner, Codec *codec) {
    bool planned = planner_has_exit(planner, train);
    codec_bool(codec, "has an exit", &planned);
    if (!planned) return;
    spans_code(&train->route.exit.path, codec);
    cues_code(&train->route.exit.cues, codec);
}

static void delay_code(LongWait *delay, Codec *codec) {
    codec_bool(codec, "delay begun", &delay->begun);
    if (!delay->begun) return;
    codec_bool(codec, "delay reported", &delay->reported);
    codec_u64(codec, "delay since", &delay->since_tick, MAX_COUNTER);
    codec_f64(codec, "delay odometer", &delay->odometer, 0, MAX_S);
}

void train_planning_code(Train *train, const Planner *planner, Codec *codec) {
    Route *route = &train->route;
    if (train_is_stored(train)) exit_code(train, planner, codec);
    codec_optional_id(codec, "destination", &route->destination, 2 * MAX_STOPS);
    codec_bool(codec, "awaits place", &route->awaits_place);
    codec_bool(codec, "awaits partner", &route->awaits_partner);
    codec_u64(codec, "place retry", &route->place_retry_tick, 2 * MAX_COUNTER);
    why_code(&route->obstacle, codec);
    delay_code(&train->long_wait, codec);
    codec_bool(codec, "needs plan", &route->needs_plan);
    codec_bool(codec, "needs review", &route->needs_review);
    codec_bool(codec, "plan is long", &route->plan_is_long);
    CODEC_ENUM(codec, "plans lost", &route->plans_lost, MAX_PLANS_LOST);
    codec_bool(codec, "route broken", &route->broken);
    codec_bool(codec, "route is cut", &route->is_cut);
    codec_bool(codec, "avoids parked", &route->avoids_parked);
    codec_u64(codec, "planned epoch", &route->planned_epoch, MAX_COUNTER);
}

void train_restart_planning(const Railway *railway, Train *train) {
    if (train->orders.call != CALL_NONE && train->orders.at_stop)
        train->route.destination =
            registry_find(&railway->stops.registry, train->orders.at_stop->chars);
    if (train_is_stored(train)) return;
    Cues *cues = &train->route.cues;
    double end_s = train_braking_s(train);
    uint32_t kept = 0;
    while (kept < cues->count && cues->items[kept].kind != CUE_REVERSE &&
           cues->items[kept].s < end_s + SAME_PLACE) {
        kept++;
    }
    /* A driver's reversal is in no schedule, so it must be asked for again. */
    if (train_is_driven(train) && kept < cues->count) orders_set_reversing(&train->orders, true);
    cues->count = kept;
    spans_truncate(&train->route.path, end_s);
}

static void request_plans(World *world, bool moving) {
    ARRAY_EACH (Train, train, &world->railway.trains) {
        if (train->thing.id == NULL || train->orders.control == CONTROL_NONE) continue;
        if ((train->motion.speed > 0) == moving) planner_request(world->planner, train);
    }
}

/* Moving trains go first, since they brake until they have a route. */
void planner_restart(World *world) {
    request_plans(world, true);
    request_plans(world, false);
}

const char *planner_resume(World *world) {
    ARRAY_EACH (Drafts, drafts, &world->planner->paused) {
        if (!world_thing(world, KIND_TRAIN, drafts->train) ||
            !replan_restore(drafts, &world->railway))
            return "a paused plan does not suit its train";
    }
    return NULL;
}
