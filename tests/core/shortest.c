/* Reservations the router to a plain Dijkstra, which reads only the tracks' marks. */
#include "tests/core/scene.h"
#include "tests/support/region.h"

SCENE_SUITE(shortest);

#define PENALTY 300.0
#define HALF_TRAIN (CAR_LENGTH / 2)

/* A node is a side of a junction, to leave by. */
typedef struct {
    double *cost;
    const Stop *stop;
    double best;
} Dijkstra;

/* Runs from a place as far as the next mark. */
static void relax(Dijkstra *search, Place from, double cost) {
    const Track *track = world_track(world, from.track);
    if (!track_allows(track, from.direction)) return;
    const Mark *next = NULL;
    ARRAY_EACH (const Mark, mark, &track->marks) {
        bool ahead = from.direction * (mark->at - from.at) > 0;
        if (ahead && (next == NULL || from.direction == BACKWARD)) next = mark;
    }
    if (next == NULL) return;
    double to_entry = from.direction * (search->stop->at - from.at) - HALF_TRAIN;
    double length = fabs(next->at - from.at);
    if (search->stop->track == from.track && to_entry >= 0 && to_entry <= length) {
        search->best = lesser(search->best, cost + to_entry + CAR_LENGTH);
    }
    double *known = &search->cost[2 * next->junction + mark_exit_side(next, from.direction)];
    *known = lesser(*known, cost + length);
}

static void expand(Dijkstra *search, uint32_t node, bool can_reverse) {
    const Junction *junction = network_junction(&world->railway.network, node / 2);
    ARRAY_EACH (const Leg, leg, &junction->sides[node % 2]) {
        relax(search, (Place){leg->track, leg->direction, leg->at}, search->cost[node]);
        if (can_reverse && junction_is_turnout(junction) &&
            !world_track(world, leg->track)->one_way) {
            double turned = search->cost[node] + CAR_LENGTH + PENALTY;
            search->cost[node ^ 1] = lesser(search->cost[node ^ 1], turned);
        }
    }
}

static double plain_cost(Place head, const Stop *stop, bool can_reverse) {
    enum { MOST_NODES = 1024 };
    double cost[MOST_NODES];
    bool done[MOST_NODES] = {false};
    uint32_t count = 2 * world->railway.network.junctions.count;
    cr_assert_leq(count, MOST_NODES);
    for (uint32_t i = 0; i < MOST_NODES; i++) cost[i] = INFINITY;
    Dijkstra search = {cost, stop, INFINITY};
    relax(&search, head, 0);
    Place tail = {head.track, opposite(head.direction), head.at - head.direction * CAR_LENGTH};
    if (can_reverse) relax(&search, tail, PENALTY);
    for (;;) {
        uint32_t nearest = NO_ID;
        for (uint32_t i = 0; i < count; i++) {
            if (!done[i] && cost[i] < (nearest == NO_ID ? INFINITY : cost[nearest])) nearest = i;
        }
        if (nearest == NO_ID) return search.best;
        done[nearest] = true;
        expand(&search, nearest, can_reverse);
    }
}

/* The middle of the stretch before a track's first junction. */
static Place random_place(uint64_t *random) {
    TrackId track = any_track(&world->railway.network, random);
    Direction direction = random_below(random, 2) ? FORWARD : BACKWARD;
    return (Place){track, direction, world_track(world, track)->marks.items[1].at / 2};
}

static void add_links(uint64_t *random) {
    for (int i = 0; i < 8; i++) {
        Pose from = network_pose(&world->railway.network, random_place(random));
        Pose to = network_pose(&world->railway.network, random_place(random));
        TrackId link = try_lay_between(world, NULL, from, to, 150);
        if (link != NO_ID) must(world_set_one_way(world, link, random_below(random, 2), &refusal));
    }
}

/* Returns how many routes there were. */
static uint32_t compare_from(Place head, bool can_reverse, uint64_t seed) {
    TrainDef def = train_def("t", 1, head);
    def.performance.can_reverse = can_reverse;
    TrainId train = head.at > 2 * CAR_LENGTH ? try_add_train(world, def) : NO_ID;
    if (train == NO_ID) return 0;
    uint32_t routes = 0;
    ARRAY_EACH (const Stop, stop, &world->railway.stops.all) {
        if (stop->track == head.track && fabs(stop->at - head.at) < 2 * CAR_LENGTH) continue;
        const char *name = stop->thing.id->chars;
        double expected = plain_cost(head, stop, can_reverse);
        cr_assert_eq(has_route(train, name), expected < INFINITY, "seed %d, to %s", (int)seed,
                     name);
        if (expected == INFINITY) continue;
        RouteReport route = route_to(train, name);
        /* A reversal may overshoot its turnout by 2 m, and has that to run back. */
        double excess = route.length + PENALTY * route.reversals - expected;
        cr_assert(excess > -0.01 && excess < 0.01 + 4 * route.reversals, "seed %d, to %s: %f over",
                  (int)seed, name, excess);
        routes++;
    }
    world_remove_train(world, train);
    return routes;
}

Test(shortest, the_router_finds_what_a_plain_dijkstra_finds) {
    uint32_t routes = 0;
    for (uint64_t seed = 0; seed < 30; seed++) {
        uint64_t random = seed;
        scene_replace(region_create((RegionKind)(seed % REGION_KINDS), seed, TICK_RATE));
        set_penalties(PENALTY, 0);
        for (TrainId id = 0; id < world->railway.trains.count; id++) world_remove_train(world, id);
        for (int i = 0; i < 4; i++) routes += compare_from(random_place(&random), true, seed);
        /* Links can leave turnouts too near each other for the simple model of reversing above. */
        add_links(&random);
        for (int i = 0; i < 4; i++) routes += compare_from(random_place(&random), false, seed);
    }
    cr_assert_gt(routes, 1000);
}
