/* Measures how well trains share random networks, against each train running alone. */
#include <inttypes.h>
#include <stdio.h>

#include "tests/simulator/simulator.h"

#define MOST_STUCK_SHARE 0.02
#define LEAST_ARRIVAL_SHARE 0.45

typedef struct {
    uint32_t networks, failed, stuck, deadlocks, trains;
    double arrival_shares; /* summed over trains */
    Tally together, alone;
    uint64_t bookings, dispatch_nodes;
} Totals;

/* Of the world's trains, only one is kept. */
static Tally run_alone(const Options *options, World *start, TrainId kept) {
    World *world = world_copy(start);
    for (TrainId id = 0; id < world->railway.trains.count; id++) {
        if (id != kept) world_remove_train(world, id);
    }
    Options unwatched = {0};
    Run run = run_start(&unwatched, 0, world);
    run_for(&run, options->hours * 3600);
    Tally tally = run.tallies.items[kept];
    run_finish(&run);
    return tally;
}

static void add_tally(Tally *sum, Tally tally) {
    sum->arrivals += tally.arrivals;
    sum->reversals += tally.reversals;
}

static void study_network(const Options *options, uint64_t seed, Totals *totals) {
    RegionKind kind = options->kind == REGION_KINDS ? REGION_TWO_WAY : options->kind;
    World *start = region_create(kind, seed, options->tick_rate);
    Run run = run_start(options, seed, world_copy(start));
    totals->failed += !run_for(&run, options->hours * 3600);

    uint32_t trains = start->railway.trains.count, stuck = 0;
    double shares = 0;
    for (TrainId id = 0; id < trains; id++) {
        Tally together = run.tallies.items[id], alone = run_alone(options, start, id);
        shares += alone.arrivals ? (double)together.arrivals / alone.arrivals : 0;
        stuck += run_is_stuck(&run, id);
        add_tally(&totals->together, together);
        add_tally(&totals->alone, alone);
    }
    WorldCounters counters = world_counters(run.world);
    if (stuck > 0 || options->verbose) {
        printf("# seed %" PRIu64
               ": %u of %u trains stuck, arrivals %.2f, %u deadlock events, %" PRIu64 " nodes\n",
               seed, stuck, trains, shares / trains, run.deadlocks, counters.dispatch_nodes);
    }
    totals->networks++;
    totals->stuck += stuck > 0;
    totals->deadlocks += run.deadlocks;
    totals->trains += trains;
    totals->arrival_shares += shares;
    totals->bookings += counters.bookings;
    totals->dispatch_nodes += counters.dispatch_nodes;
    run_finish(&run);
    world_destroy(start);
}

bool study(const Options *options) {
    Totals totals = {0};
    for (uint64_t seed = options->first_seed; seed <= options->last_seed; seed++) {
        study_network(options, seed, &totals);
    }
    double arrivals = totals.arrival_shares / totals.trains;
    printf("# %u networks, %u trains, %g hours at %u ticks a second\n", totals.networks,
           totals.trains, options->hours, options->tick_rate);
    printf("# broke a rule:             %u\n", totals.failed);
    printf("# stuck:                    %u\n", totals.stuck);
    printf("# arrivals, against alone:  %.3f\n", arrivals);
    printf("# deadlock events:          %u\n", totals.deadlocks);
    printf("# reversals an arrival:     %.3f (%.3f alone)\n",
           (double)totals.together.reversals / totals.together.arrivals,
           (double)totals.alone.reversals / totals.alone.arrivals);
    printf("# dispatch nodes a booking: %.1f\n",
           (double)totals.dispatch_nodes / (double)totals.bookings);
    return totals.failed == 0 && totals.stuck <= MOST_STUCK_SHARE * totals.networks &&
           arrivals >= LEAST_ARRIVAL_SHARE;
}
