/* The route search beside Dijkstra's, between random trains and stops. */
#include "tests/bench/bench.h"
#include "tests/bench/dijkstra.h"

#define TRACKS 100000
#define PAIRS 40
#define EDITS 200
#define SAME_COST 0.05

typedef struct {
    World *world;
    Router router;
    TrainId trains[2][PAIRS]; /* by whether they can reverse */
    uint64_t random;
} Trial;

typedef struct {
    double cost, seconds;
    uint64_t nodes;
} Outcome;

static Outcome time_search(Trial *trial, Routing *routing, TrainId train, StopId stop) {
    trial->router.search.nodes = 0;
    double started = cpu_seconds(), cost = routing(&trial->router, trial->world, train, stop);
    return (Outcome){cost, cpu_seconds() - started, trial->router.search.nodes};
}

/* How many times faster than `baseline` the planner is; 0 if any cost differs. Pairs with no route
 * are checked but not timed: to show that there is none, any search must try everything. */
static double compare(Trial *trial, bool reversing, Routing *baseline, const char *name) {
    Outcome own = {0}, other = {0};
    uint32_t wrong = 0, routes = 0;
    for (int pair = 0; pair < PAIRS; pair++) {
        TrainId train = trial->trains[reversing][pair];
        const Stops *stops = &trial->world->railway.stops;
        StopId stop = (StopId)(scene_any_stop(trial->world, &trial->random) - stops->all.items);
        Outcome first = time_search(trial, route_as_planned, train, stop);
        Outcome second = time_search(trial, baseline, train, stop);
        wrong += first.cost != second.cost && !(fabs(first.cost - second.cost) < SAME_COST);
        if (first.cost == INFINITY) continue;
        routes++;
        own = (Outcome){0, own.seconds + first.seconds, own.nodes + first.nodes};
        other = (Outcome){0, other.seconds + second.seconds, other.nodes + second.nodes};
    }
    if (routes == 0) return 0;
    printf(
        "    %s, %u routes: %.2f ms, %ju nodes; %s %.2f ms, %ju nodes; %.1f x; %u costs differ\n",
        reversing ? "reversing" : "not reversing", routes, 1e3 * own.seconds / routes,
        (uintmax_t)own.nodes / routes, name, 1e3 * other.seconds / routes,
        (uintmax_t)other.nodes / routes, other.seconds / own.seconds, wrong);
    return wrong > 0 ? 0 : other.seconds / own.seconds;
}

static bool compare_all(Trial *trial) {
    double same_search = compare(trial, true, route_without_estimate, "the same, no estimate");
    double textbook = compare(trial, false, route_by_textbook, "textbook Dijkstra");
    return same_search >= 5 && textbook >= 5;
}

/* New chords make some routes cheaper than the landmarks have said, and removals others dearer. */
static void edit(Trial *trial) {
    World *world = trial->world;
    for (int i = 0; i < EDITS / 2; i++) {
        scene_lay_chord(world, 5 * BLOCK, &trial->random);
        TrackId id = any_track(&world->railway.network, &trial->random);
        if (world_track(world, id)->length < 2 * BLOCK) world_remove_track(world, id, &refusal);
    }
}

static bool bench_scene(const char *name, World *world) {
    Trial trial = {.world = world, .random = 7};
    Samples times = {0};
    for (int i = 0; i < 2 * PAIRS; i++)
        trial.trains[i % 2][i / 2] = scene_add_train(world, i % 2, &trial.random);
    printf("Routes on the %s, %u tracks, a search:\n", name,
           registry_count(&world->railway.network.track_registry));
    step_until_planned(world, &times);
    report_ticks("finding the landmarks", &times);
    bool met = compare_all(&trial);
    edit(&trial);
    step_until_planned(world, &times);
    report_ticks("mending them after edits", &times);
    met &= compare_all(&trial);
    router_free(&trial.router);
    world_destroy(world);
    return verdict(met, "5 x Dijkstra at the same costs");
}

bool bench_routes(double scale) {
    bool met = bench_scene("country", scene_country((uint32_t)(scale * TRACKS)));
    return bench_scene("grid", scene_grid((uint32_t)(scale * TRACKS))) && met;
}
