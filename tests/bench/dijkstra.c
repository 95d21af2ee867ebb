#include "tests/bench/dijkstra.h"

#include "core/dispatch/planner.h"
#include "core/track/walk.h"

void router_free(Router *router) {
    ARRAY_FREE(&router->costs);
    ARRAY_FREE(&router->open);
    search_free(&router->search);
    starts_free(&router->starts);
}

static double search(Router *router, World *world, TrainId id, StopId stop, Rules rules,
                     bool estimates) {
    const Railway *railway = &world->railway;
    const Train *train = railway_train(railway, id);
    Order order = {.kind = ORDER_STOP, .target = stops_get(&railway->stops, stop)->thing.id};
    Targets *targets = &router->search.targets;
    targets_clear(targets);
    if (!targets_add(targets, &railway->stops, &rules, &order, 0)) return INFINITY;
    if (!estimates)
        targets->stages.items[0].bounds = (Box){-INFINITY, -INFINITY, INFINITY, INFINITY};
    router->starts.count = 1;
    router->starts.standing = true;
    train_course_at(train, &railway->network, train->motion.head_s, &router->starts.courses[0]);
    search_begin(&router->search, &rules, &router->starts);
    const Course *found = &router->search.found;
    if (search_run(&router->search, &rules, &router->starts, UINT64_MAX) != SEARCH_FOUND)
        return INFINITY;
    return route_cost(&rules, WAY(&found->spans), &found->cues, train->motion.head_s,
                      course_end_s(found), train->motion.reversed);
}

static Rules rules_of(const World *world, TrainId id, bool landmarks) {
    Rules rules = train_rules(&world->railway, railway_train(&world->railway, id), NULL);
    if (!landmarks) rules.landmarks = NULL;
    return rules;
}

double route_as_planned(Router *router, World *world, TrainId train, StopId stop) {
    return search(router, world, train, stop, rules_of(world, train, true), true);
}

double route_without_landmarks(Router *router, World *world, TrainId train, StopId stop) {
    return search(router, world, train, stop, rules_of(world, train, false), true);
}

double route_without_estimate(Router *router, World *world, TrainId train, StopId stop) {
    return search(router, world, train, stop, rules_of(world, train, false), false);
}

typedef struct {
    Router *router;
    const Network *network;
    const Stop *stop;
    double half_train, best;
} Textbook;

/* A node is a side of a junction. */
static void relax(Textbook *book, double cost, Stride stride) {
    const Span *span = &stride.span;
    if (!track_allows(network_track(book->network, span->track), span->direction)) return;
    double entry = book->stop->at - span->direction * book->half_train;
    double offset = span_offset_of(span, (Place){book->stop->track, span->direction, entry});
    if (offset >= 0) book->best = lesser(book->best, cost + offset + 2 * book->half_train);
    uint32_t node = 2 * stride.junction + stride.side;
    cost += span_length(span);
    if (cost >= book->router->costs.items[node]) return;
    book->router->costs.items[node] = cost;
    heap_push(&book->router->open, cost, node);
}

double route_by_textbook(Router *router, World *world, TrainId id, StopId stop) {
    const Network *network = &world->railway.network;
    const Train *train = railway_train(&world->railway, id);
    Textbook book = {router, network, stops_get(&world->railway.stops, stop),
                     train->stock.consist.length / 2, INFINITY};
    uint32_t nodes = 2 * network->junctions.count;
    ARRAY_RESERVE(&router->costs, nodes);
    for (uint32_t i = 0; i < nodes; i++) router->costs.items[i] = INFINITY;
    router->open.count = 0;
    relax(&book, 0, stride_from(network, train_head(train)));
    while (router->open.count > 0 && router->open.items[0].key < book.best) {
        HeapItem next = heap_pop(&router->open);
        if (next.key > router->costs.items[next.value]) continue;
        router->search.nodes++;
        const Legs *exits = &network_junction(network, next.value / 2)->sides[next.value % 2];
        ARRAY_EACH (const Leg, leg, exits) relax(&book, next.key, stride_along(leg));
    }
    return book.best;
}
