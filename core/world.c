#include "core/world_state.h"

#include "core/base/memory.h"
#include "core/edit/log.h"
#include "core/edit/shunting.h"
#include "core/run/calls.h"
#include "core/run/depots.h"
#include "core/run/running.h"
#include "core/run/stop_queues.h"
#include "core/traffic/aspects.h"
#include "core/traffic/waiting.h"

World *world_create(uint32_t tick_rate, uint64_t seed) {
    World *world = memory_new(1, sizeof *world);
    Railway *railway = &world->railway;
    railway->tick_rate = tick_rate;
    railway->tick_seconds = 1.0 / tick_rate;
    railway->revision = 1;
    railway->random = seed;
    network_init(&railway->network);
    railway->settings = (Settings){.reversal_penalty = 200,
                                   .push_penalty = 0.5,
                                   .wrong_way_penalty = UNSET,
                                   .delayed_after = UNSET,
                                   .clearance = railway->network.clearance,
                                   .headroom = railway->network.headroom};
    stops_init(&railway->stops);
    signals_init(&railway->signals);
    railway->train_registry = (Registry){.noun = "train", .prefix = "train"};
    railway->reservations = reservations_create();
    world->planner = memory_new(1, sizeof *world->planner);
    world->dispatcher = memory_new(1, sizeof *world->dispatcher);
    world->edits = memory_new(1, sizeof *world->edits);
    return world;
}

void world_destroy(World *world) {
    if (world == NULL) return;
    Railway *railway = &world->railway;
    ARRAY_EACH (Train, train, &railway->trains) {
        train_free(train);
        thing_free(&train->thing);
    }
    ARRAY_FREE(&railway->trains);
    registry_free(&railway->train_registry);
    ARRAY_FREE(&railway->cruising);
    ARRAY_FREE(&railway->alarms);
    ARRAY_FREE(&railway->stop_uses);
    ARRAY_FREE(&railway->entering_depots);
    ARRAY_FREE(&railway->shunting);
    ARRAY_FREE(&railway->paths);
    waiters_free(railway);
    reservations_destroy(railway->reservations);
    guests_free(&railway->guests);
    stops_free(&railway->stops);
    signals_free(&railway->signals);
    ARRAY_FREE(&railway->leaves);
    ARRAY_FREE(&railway->blades);
    ARRAY_FREE(&railway->lineside_changes);
    landmarks_free(&railway->landmarks);
    network_free(&railway->network);
    record_cache_free(&railway->saved_trains);
    events_free(&railway->events);
    waiting_list_free(&world->waiting_list);
    planner_free(world->planner);
    dispatcher_free(world->dispatcher);
    edit_log_free(world->edits);
    world_clear_changes(world);
    ARRAY_FREE(&world->changes);
    free(world->planner);
    free(world->dispatcher);
    free(world->edits);
    free(world);
}

static bool is_still(const World *world) {
    uint32_t trains = registry_count(&world->railway.train_registry);
    return world->railway.parked_count == trains && world->railway.next_alarm == NEVER &&
           world->railway.places_shared_out &&
           (trains == 0 || landmarks_are_idle(&world->railway.landmarks)) &&
           planner_is_idle(world->planner) && dispatcher_is_idle(world->dispatcher) &&
           depots_are_idle(&world->railway);
}

void world_list_lineside_changes(World *world) {
    Railway *railway = &world->railway;
    aspects_follow_trains(railway);
    ARRAY_EACH (Change, change, &railway->lineside_changes) {
        const Thing *thing = world_thing(world, change->kind, change->id);
        if (thing == NULL) continue;
        change->name = text_share(thing->id);
        ARRAY_PUSH(&world->changes, *change);
    }
    railway->lineside_changes.count = 0;
}

void world_step(World *world) {
    Railway *railway = &world->railway;
    railway->tick++;
    railway->revision++;
    if (world->still) return;
    if (registry_count(&railway->train_registry) > 0)
        landmarks_spend_budget(&railway->landmarks, &railway->network, railway->tick_rate);
    calls_attend(railway, world->planner, &world->waiting_list);
    stop_queues_serve(railway, world->planner, &world->waiting_list);
    planner_spend_budget(world->planner, railway);
    trains_prepare(railway, world->dispatcher);
    dispatcher_answer(world->dispatcher, world->planner, railway);
    depots_open(railway, world->planner, world->dispatcher, &world->waiting_list);
    trains_advance(railway, world->planner);
    depots_take_in(railway, world->planner, &world->waiting_list);
    shunting_attend(world);
    world_list_lineside_changes(world);
    world->still = is_still(world);
}

void world_skip(World *world, uint64_t ticks) {
    world->railway.tick += ticks;
    world->railway.revision++;
}

void world_clear_changes(World *world) {
    ARRAY_EACH (Change, change, &world->changes) text_release(change->name);
    world->changes.count = 0;
}

WorldCounters world_counters(const World *world) {
    return (WorldCounters){planner_searches(world->planner), planner_nodes(world->planner),
                           world->dispatcher->negotiation.plans_booked,
                           dispatcher_work(world->dispatcher)};
}
