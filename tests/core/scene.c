#include "tests/core/scene.h"

#define LONGEST_WAIT_SECONDS 3600

World *world;
Watch watch;

void scene_open(void) {
    world = world_create(TICK_RATE, 1);
}

void scene_replace(World *next) {
    expect_valid();
    world_destroy(world);
    watch_free(&watch);
    world = next;
}

void scene_close(void) {
    scene_replace(NULL);
}

TrackId lay_line(double length) {
    return lay(world, "line", pose_at(0, 0, 0), PIECES(STRAIGHT(length)));
}

/* A passing assertion is a message to the test runner, which is too slow for every tick. */
static void expect_none(const char *complaint) {
    if (complaint)
        cr_assert_fail("tick %llu: %s", (unsigned long long)world->railway.tick, complaint);
}

void expect_valid(void) {
    expect_none(watch_check(&watch, world));
    expect_none(world_validate(world));
}

static void step(void) {
    world_step(world);
    expect_none(watch_check(&watch, world));
}

void run(double seconds) {
    expect_valid();
    for (uint64_t left = railway_ticks(&world->railway, seconds); left > 0; left--) step();
}

static const Event *matching(uint64_t seq, TrainId id, EventType type) {
    const Event *event = events_get(&world->railway.events, seq);
    if (event->type != type) return NULL;
    if (id == NO_ID) return event;
    return strcmp(event->train->chars, train_of(id)->thing.id->chars) == 0 ? event : NULL;
}

double run_until(TrainId id, EventType type) {
    const Railway *railway = &world->railway;
    uint64_t start = railway->tick, seq = railway->events.last_seq;
    expect_valid();
    while (railway->tick < start + railway_ticks(railway, LONGEST_WAIT_SECONDS)) {
        step();
        while (seq < railway->events.last_seq) {
            if (matching(++seq, id, type))
                return (double)(railway->tick - start) * railway->tick_seconds;
        }
    }
    cr_assert_fail("no event of type %d came", type);
    return INFINITY;
}

uint32_t count_events(TrainId id, EventType type) {
    const Events *events = &world->railway.events;
    uint32_t count = 0;
    for (uint64_t seq = events_first_seq(events); seq <= events->last_seq; seq++) {
        count += matching(seq, id, type) != NULL;
    }
    return count;
}

const Event *last_event(TrainId id, EventType type) {
    const Events *events = &world->railway.events;
    for (uint64_t seq = events->last_seq; seq >= events_first_seq(events); seq--) {
        if (matching(seq, id, type)) return events_get(events, seq);
    }
    cr_assert_fail("there is no event of type %d", type);
    abort();
}

static bool find(TrainId id, const char *stop, RouteReport *route) {
    bool found =
        world_find_route(world, id, (RouteQuery){ORDER_STOP, stop, NO_ID}, route, &refusal);
    ARRAY_FREE(&route->spans);
    return found;
}

RouteReport route_to(TrainId id, const char *stop) {
    RouteReport route = {0};
    cr_assert(find(id, stop, &route), "%s", refusal.message);
    return route;
}

bool has_route(TrainId id, const char *stop) {
    return find(id, stop, &(RouteReport){0});
}

void set_penalties(double reversal, double push) {
    Settings settings = world->railway.settings;
    settings.reversal_penalty = reversal;
    settings.push_penalty = push;
    must(world_set_settings(world, settings, &refusal));
}

void drive(TrainId id, Drive wish) {
    must(world_drive(world, id, wish, &refusal));
}

void expect_all_keep_arriving(double seconds, uint32_t least) {
    run(seconds);
    ARRAY_EACH (const Train, train, &world->railway.trains) {
        uint32_t arrivals = count_events(train->id, EVENT_ARRIVED);
        cr_assert_geq(arrivals, least, "%s arrived %u times", train->thing.id->chars, arrivals);
    }
    cr_assert_eq(count_events(NO_ID, EVENT_DEADLOCK), 0);
}

TrainId add_regular(uint32_t cars, Place nose, bool can_reverse, const char *orders) {
    TrainDef def = train_def(NULL, cars, nose);
    def.performance.can_reverse = can_reverse;
    TrainId train = try_add_train(world, def);
    must(train != NO_ID);
    give_orders_like(world, train, orders, (Order){.dwell = 10}, true);
    return train;
}

Chase start_chase(double leader_at, double leader_speed) {
    TrackId line = lay_line(20000);
    cr_assert(world_set_one_way(world, line, true, &refusal));
    add_stop(world, "end", line, 19000, 100, NULL);
    TrainDef slow = train_def("slow", 2, forward_at(line, leader_at));
    slow.performance.max_speed = leader_speed;
    Chase chase = {.leader = try_add_train(world, slow)};
    chase.follower = add_train(world, "fast", 2, forward_at(line, 100));
    give_orders(world, chase.leader, "end");
    give_orders(world, chase.follower, "end");
    return chase;
}

double chase_gap(Chase chase) {
    return train_head(train_of(chase.leader)).at - 2 * CAR_LENGTH -
           train_head(train_of(chase.follower)).at;
}
