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

/* How many times faster than `baseline` the planner is; 0 if any cost differs. */
static double compare(Trial *trial, bool reversing, Routing *baseline, const char *name) {
    Routing *const routings[] = {route_as_planned, baseline};
    double seconds[2] = {0}, costs[2];
    uint64_t nodes[2] = {0};
    uint32_t wrong = 0;
    for (int pair = 0; pair < PAIRS; pair++) {
        StopId stop = any_stop(trial->world, &trial->random);
        for (int i = 0; i < 2; i++) {
            trial->router.search.nodes = 0;
            double started = cpu_seconds();
            costs[i] =
                routings[i](&trial->router, trial->world, trial->trains[reversing][pair], stop);
            seconds[i] += cpu_seconds() - started;
            nodes[i] += trial->router.search.nodes;
        }
        wrong += costs[0] != costs[1] && !(fabs(costs[0] - costs[1]) < SAME_COST);
    }
    printf("    %-13s %5.2f ms, %5ju nodes; %-21s %6.2f ms, %6ju nodes; %4.1f x; %u costs differ\n",
           reversing ? "reversing" : "not reversing", 1e3 * seconds[0] / PAIRS,
           (uintmax_t)nodes[0] / PAIRS, name, 1e3 * seconds[1] / PAIRS, (uintmax_t)nodes[1] / PAIRS,
           seconds[1] / seconds[0], wrong);
    return wrong > 0 ? 0 : seconds[1] / seconds[0];
}

static bool compare_all(Trial *trial) {
    compare(trial, true, route_without_landmarks, "straight-line A*");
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
