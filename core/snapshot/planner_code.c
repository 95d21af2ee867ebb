#include "core/base/limits.h"
#include "core/dispatch/planner.h"
#include "core/snapshot/working_state.h"

void planner_code(World *world, Codec *codec) {
    Planner *planner = world->planner;
    CODEC_ARRAY(codec, "planner queue", &planner->queue, UINT32_MAX);
    ARRAY_EACH (TrainId, id, &planner->queue) codec_u32(codec, "planner queue", id, MAX_TRAINS);
    codec_u64(codec, "epoch", &planner->epoch, MAX_COUNTER);
    codec_u64(codec, "edit epoch", &planner->edit_epoch, planner->epoch);
    codec_u32(codec, "sweep left", &planner->sweep_left, MAX_TRAINS + 1);
    codec_u32(codec, "sweep next", &planner->sweep_next, MAX_TRAINS + 1);
    codec_u64(codec, "planner debt", &planner->debt, MAX_COUNTER);
    landmarks_code(&world->railway.landmarks, &world->railway.network, codec);
}

void train_planning_code(Train *train, Codec *codec) {
    Route *route = &train->route;
    codec_bool(codec, "needs plan", &route->needs_plan);
    codec_bool(codec, "route broken", &route->broken);
    codec_bool(codec, "avoids parked", &route->avoids_parked);
    codec_u64(codec, "planned epoch", &route->planned_epoch, MAX_COUNTER);
}

void train_restart_planning(Train *train) {
    Cues *cues = &train->route.cues;
    double end_s = train_braking_s(train);
    uint32_t kept = 0;
    while (kept < cues->count && cues->items[kept].kind != CUE_REVERSE &&
           cues->items[kept].s < end_s + SAME_PLACE) {
        kept++;
    }
    /* A driver's reversal is in no schedule, so it must be asked for again. */
    if (train_is_driven(train) && kept < cues->count) train->orders.drive.back = true;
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
