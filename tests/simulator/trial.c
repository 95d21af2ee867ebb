/* Edits a railway under its trains, then leaves it alone and checks that they make progress. */
#include <inttypes.h>
#include <stdio.h>

#include "tests/simulator/simulator.h"

static void put_all_to_work(Run *run, uint64_t *random) {
    run_drop_twin(run);
    for (TrainId id = 0; id < run->world->railway.trains.count; id++) {
        if (world_train(run->world, id)->thing.id == NULL) continue;
        if (!region_give_round(run->world, id, random)) world_remove_train(run->world, id);
    }
}

/* The edits may have cut a train off from its stations, and it would block the rest for ever. */
static void clear_away_the_stranded(Run *run) {
    for (TrainId id = 0; id < run->world->railway.trains.count; id++) {
        const Train *train = world_train(run->world, id);
        if (train->thing.id == NULL || train->motion.speed > 0) continue;
        bool stranded = train->status == STATUS_NO_ROUTE || train->status == STATUS_STALLED;
        if (!stranded && train->orders.call != CALL_SETTLED) continue;
        run_drop_twin(run);
        world_remove_train(run->world, id);
    }
}

static const Train *first_stuck(const Run *run) {
    ARRAY_EACH (const Train, train, &run->world->railway.trains) {
        if (train->thing.id && run_is_stuck(run, train->id)) return train;
    }
    return NULL;
}

/* Edits can make a knot that has no way out. That is no failure, so long as it is reported. */
static bool trial(const Options *options, uint64_t seed, uint32_t *knotted) {
    RegionKind kind =
        options->kind == REGION_KINDS ? (RegionKind)(seed % REGION_KINDS) : options->kind;
    Run run = run_start(options, seed, region_create(kind, seed, options->tick_rate));
    /* A wider clearance can make a standing train conflict with itself. */
    run.watch.allow_own_tail = options->edits > 0;
    uint64_t random = seed;
    for (uint32_t i = 0; i < options->edits; i++) {
        run_for(&run, random_below(&random, 3) ? random_between(&random, 0, 40) : 0);
        run_edit(&run, meddle, &random);
    }
    if (options->edits > 0 && !run.failed) put_all_to_work(&run, &random);
    for (int minute = 0; minute < options->hours * 60 && run_for(&run, 60); minute++) {
        if (options->edits > 0) clear_away_the_stranded(&run);
    }
    const Train *stuck = run.failed ? NULL : first_stuck(&run);
    if (stuck && run.deadlocks == 0) {
        run_fail(&run, stuck->thing.id->chars, "no arrival for an hour, and no deadlock reported");
    } else if (stuck) {
        (*knotted)++;
        if (options->verbose) printf("# seed %" PRIu64 " ends in a reported deadlock\n", seed);
    }
    run_finish(&run);
    return !run.failed;
}

bool trials(const Options *options) {
    uint32_t count = 0, failed = 0, knotted = 0;
    for (uint64_t seed = options->first_seed; seed <= options->last_seed; seed++, count++) {
        if (options->verbose) printf("# seed %" PRIu64 "\n", seed);
        failed += !trial(options, seed, &knotted);
    }
    printf("# %u trials: %u failed, %u ended in a reported deadlock\n", count, failed, knotted);
    return failed == 0;
}
