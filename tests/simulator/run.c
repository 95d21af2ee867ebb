#include <inttypes.h>
#include <stdio.h>

#include "tests/simulator/simulator.h"

Run run_start(const Options *options, uint64_t seed, World *world) {
    if (options->show) show_script(world);
    return (Run){.options = options, .seed = seed, .world = world};
}

void run_finish(Run *run) {
    if (run->options->show) show_trains(run);
    world_destroy(run->world);
    world_destroy(run->twin);
    watch_free(&run->watch);
    ARRAY_FREE(&run->tallies);
}

bool run_fail(Run *run, const char *what, const char *detail) {
    if (!run->failed) {
        printf("# seed %" PRIu64 " FAILED at tick %" PRIu64 ": %s: %s\n", run->seed,
               run->world->railway.tick, what, detail);
    }
    run->failed = true;
    return false;
}

static void count_events(Run *run) {
    const Railway *railway = &run->world->railway;
    while (run->tallies.count < railway->trains.count) ARRAY_PUSH(&run->tallies, (Tally){0});
    while (run->last_seq < railway->events.last_seq) {
        const Event *event = events_get(&railway->events, ++run->last_seq);
        run->deadlocks += event->type == EVENT_DEADLOCK;
        TrainId id =
            event->train ? registry_find(&railway->train_registry, event->train->chars) : NO_ID;
        if (id == NO_ID) continue;
        Tally *tally = &run->tallies.items[id];
        tally->reversals += event->type == EVENT_REVERSED;
        tally->arrivals += event->type == EVENT_ARRIVED;
        if (event->type == EVENT_ARRIVED) tally->last_arrival_tick = event->tick;
    }
}

static bool passes(Run *run, const char *after, const char *complaint) {
    return complaint == NULL || run_fail(run, after, complaint);
}

static bool audit(Run *run, const char *after) {
    if (!passes(run, after, world_validate(run->world))) return false;
    if (run->twin && world_hash(run->twin) != world_hash(run->world)) {
        return run_fail(run, after, "a loaded world has another future");
    }
    world_destroy(run->twin);
    Buffer bytes = {0};
    world_save(run->world, &bytes);
    run->twin = world_load(bytes.bytes, bytes.length, NULL, &refusal);
    buffer_free(&bytes);
    return run->twin || run_fail(run, after, refusal.message);
}

static bool is_due(const Run *run, uint32_t every) {
    return every > 0 && run->world->railway.tick % every == 0;
}

bool run_for(Run *run, double seconds) {
    run->watch.clearance_every = run->options->check_every;
    uint64_t ticks = railway_ticks(&run->world->railway, seconds);
    for (; ticks > 0 && !run->failed; ticks--) {
        world_step(run->world);
        if (run->twin) world_step(run->twin);
        count_events(run);
        if (run->options->check_every) passes(run, "a tick", watch_check(&run->watch, run->world));
        if (is_due(run, run->options->audit_every)) audit(run, "a tick");
    }
    return !run->failed;
}

void run_drop_twin(Run *run) {
    world_destroy(run->twin);
    run->twin = NULL;
}

bool run_edit(Run *run, Meddling (*editor)(World *, uint64_t *), uint64_t *random) {
    if (run->failed) return false;
    bool audited = run->options->audit_every > 0;
    uint64_t hash = audited ? world_hash(run->world) : 0, same_random = *random;
    Meddling edit = editor(run->world, random);
    if (run->twin) editor(run->twin, &same_random);
    if (run->options->show) {
        printf("# tick %" PRIu64 ": %s%s\n", run->world->railway.tick, edit.name,
               edit.traceless ? " (no trace)" : "");
    }
    watch_forget(&run->watch, edit.reformed);
    if (!passes(run, edit.name, watch_check(&run->watch, run->world))) return false;
    if (audited && edit.traceless && world_hash(run->world) != hash) {
        return run_fail(run, edit.name, "a refused edit changed the world");
    }
    return !audited || audit(run, edit.name);
}

bool run_is_stuck(const Run *run, TrainId id) {
    const Railway *railway = &run->world->railway;
    return run->tallies.items[id].last_arrival_tick + railway_ticks(railway, 3600) <= railway->tick;
}
