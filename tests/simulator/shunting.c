/* Shunts at random among scheduled trains, following every car. Then one engine fetches all that is
 * left. */
#include <inttypes.h>
#include <stdio.h>

#include "core/traffic/contacts.h"
#include "tests/simulator/simulator.h"
#include "tests/support/shunt.h"

typedef struct {
    Point nose, tail; /* its bogies */
    uint64_t check;   /* at which it was last seen */
} CarSighting;

typedef struct {
    Run run;
    ARRAY(CarSighting) cars; /* by the number in their meta */
    uint64_t checks, last_event;
    uint32_t couplings;
} Yard;

static void number_cars(Yard *yard, uint64_t *random) {
    World *world = yard->run.world;
    ARRAY_EACH (Train, train, &world->railway.trains) {
        for (uint32_t i = 0; i < train->stock.consist.cars.count; i++) {
            char meta[32];
            snprintf(meta, sizeof meta, "{\"n\":%u}", yard->cars.count);
            world_set_car_meta(world, train->id, i, meta);
            ARRAY_PUSH(&yard->cars, (CarSighting){0});
        }
        ForcePoint force[] = {{0, 200e3}, {30, 60e3}};
        TrainChange change = {train->stock.performance,
                              &(Traction){2e5, 1.05, {1000, 10, 5}, {force, 2, 2}}, NULL, 0};
        if (random_below(random, 2)) must(world_set_train(world, train->id, &change, &refusal));
    }
}

/* How far coupling may have moved a car since the last check. */
static double coupling_allowance(Yard *yard) {
    const Events *events = world_events(yard->run.world);
    double allowance = 0.02;
    while (yard->last_event < events->last_seq) {
        bool coupled = events_get(events, ++yard->last_event)->type == EVENT_COUPLED;
        yard->couplings += coupled;
        allowance += coupled * MAX_COUPLING_GAP;
    }
    return allowance;
}

static bool check_cars(Yard *yard, double seconds) {
    const World *world = yard->run.world;
    double allowance = coupling_allowance(yard);
    uint32_t seen = 0;
    Point bogies[2 * MAX_CARS];
    yard->checks++;
    ARRAY_EACH (const Train, train, &world->railway.trains) {
        if (train->thing.id == NULL) continue;
        world_train_bogies(world, train->id, bogies);
        /* A train that has just stopped was braking from no more than this. */
        double most = allowance + 1.5 * seconds * (train->motion.speed + 2 * seconds);
        for (size_t i = 0; i < train->stock.consist.cars.count; i++, seen++) {
            const Car *car = &train->stock.consist.cars.items[i];
            CarSighting *last = &yard->cars.items[strtol(car->meta->chars + 5, NULL, 10)];
            CarSighting now = {bogies[2 * i + car->flipped], bogies[2 * i + !car->flipped],
                               yard->checks};
            if (last->check == now.check)
                return run_fail(&yard->run, car->meta->chars, "is in two places");
            double moved =
                greater(point_distance(last->nose, now.nose), point_distance(last->tail, now.tail));
            if (last->check > 0 && moved > most)
                return run_fail(&yard->run, car->meta->chars, "jumped");
            *last = now;
        }
    }
    return seen == yard->cars.count || run_fail(&yard->run, "a car", "is lost");
}

static bool run_watching_cars(Yard *yard, double seconds) {
    const Railway *railway = &yard->run.world->railway;
    for (uint64_t ticks = railway_ticks(railway, seconds); ticks > 0; ticks--) {
        if (!run_for(&yard->run, railway->tick_seconds) || !check_cars(yard, railway->tick_seconds))
            return false;
    }
    return true;
}

/* Lifts every hold and lock, and stops every train. */
static void calm_down(Yard *yard) {
    World *world = yard->run.world;
    run_drop_twin(&yard->run);
    for (SignalId id = 0; id < world_registry(world, KIND_SIGNAL)->slot_count; id++) {
        if (world_thing(world, KIND_SIGNAL, id)) world_hold_signal(world, id, false);
    }
    for (JunctionId id = 0; id < world_registry(world, KIND_JUNCTION)->slot_count; id++) {
        if (world_thing(world, KIND_JUNCTION, id))
            must(world_lock_junction(world, id, (const Leg *const[]){NULL, NULL}, &refusal));
    }
    ARRAY_EACH (const Train, train, &world->railway.trains) {
        if (train->thing.id)
            must(world_set_schedule(world, train->id, &(ScheduleDef){0}, &refusal));
    }
    run_watching_cars(yard, 60);
}

/* The partner itself may foul the only way to its ends. */
static bool is_blocked(const World *world, const Train *train, TrainId partner) {
    const IdList *awaited = &train->traffic.waiting_for;
    if (awaited->count > id_list_has(awaited, partner)) return true;
    ReservationQuery parked = {.layer = LAYER_PARKED, .self = train->id};
    Way path = WAY(&train->route.path);
    return reservations_count_near(&world->railway, parked, path, train->motion.head_s,
                                   way_end_s(path) - world_settings(world)->clearance) > 0;
}

/* It must get there, or say why it cannot: no route, or another train in the way. */
static void fetch(Yard *yard, TrainId id, TrainId partner) {
    World *world = yard->run.world;
    run_drop_twin(&yard->run);
    must(order_coupling(world, id, partner));
    for (int seconds = 0; run_watching_cars(yard, 10); seconds += 10) {
        const Train *train = world_train(world, id);
        bool blocked = train->status == STATUS_WAITING && is_blocked(world, train, partner);

        if (!train_is_scheduled(train) || train->status == STATUS_NO_ROUTE || blocked) return;
        if (seconds >= 2 * 3600) run_fail(&yard->run, train->thing.id->chars, "never coupled");
    }
}

static void gather(Yard *yard) {
    World *world = yard->run.world;
    TrainId engine = NO_ID;
    for (TrainId id = 0; id < world->railway.trains.count && engine == NO_ID; id++) {
        if (world_thing(world, KIND_TRAIN, id) && !world_train(world, id)->stock.unpowered)
            engine = id;
    }
    for (TrainId id = 0, tried = 0;
         id < world->railway.trains.count && tried < 5 && !yard->run.failed; id++) {
        if (id == engine || world_thing(world, KIND_TRAIN, id) == NULL) continue;
        fetch(yard, engine, id);
        tried++;
    }
}

static bool shunt_in_region(const Options *options, uint64_t seed, uint32_t *couplings) {
    RegionKind kind =
        options->kind == REGION_KINDS ? (RegionKind)(seed % REGION_KINDS) : options->kind;
    World *world = region_create(kind, seed, options->tick_rate);
    Yard yard = {.run = run_start(options, seed, world)};
    uint64_t random = seed;
    Settings settings = *world_settings(world);
    settings.clearance = (const double[]){3, 3, 0, 4.5}[seed % 4];
    world_set_settings(world, settings, &refusal);
    number_cars(&yard, &random);
    for (uint32_t i = 0; i < options->edits; i++) {
        run_watching_cars(&yard, random_below(&random, 3) ? random_between(&random, 0, 40) : 0);
        if (run_edit(&yard.run, shunt, &random)) check_cars(&yard, 0);
    }
    if (!yard.run.failed) calm_down(&yard);
    gather(&yard);
    *couplings += yard.couplings;
    ARRAY_FREE(&yard.cars);
    run_finish(&yard.run);
    return !yard.run.failed;
}

bool shunting(const Options *options) {
    uint32_t count = 0, failed = 0, couplings = 0;
    for (uint64_t seed = options->first_seed; seed <= options->last_seed; seed++, count++) {
        if (options->verbose) printf("# seed %" PRIu64 "\n", seed);
        failed += !shunt_in_region(options, seed, &couplings);
    }
    printf("# %u railways, %u couplings: %u failed\n", count, couplings, failed);
    return failed == 0 && couplings > 0;
}
