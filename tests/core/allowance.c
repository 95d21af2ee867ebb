#include "core/dispatch/path_allowance.h"
#include "core/dispatch/planner.h"
#include "tests/core/scene.h"

SCENE_SUITE(allowance);

enum { TRACKS = 30000, FLEET = SPANS_FOR_OWNER / TRACKS + 30, NEAR = 3 * SPANS_FOR_TRAIN };
#define TRACK_LENGTH 5.0
#define SPEED 30.0

static TrackId tracks[TRACKS];

static void lay_long_line(void) {
    for (int i = 0; i < TRACKS; i++)
        tracks[i] =
            lay(world, NULL, pose_at(i * TRACK_LENGTH, 0, 0), PIECES(STRAIGHT(TRACK_LENGTH)));
    add_stop(world, "far", tracks[TRACKS - 20], 2, 1, NULL);
    add_stop(world, "near", tracks[NEAR], 2, 1, NULL);
}

static TrainId add_owned(const char *owner, int track, double max_speed, const char *orders) {
    TrainDef def = train_def(NULL, 1, forward_at(tracks[track], 2));
    def.label.owner = owner;
    def.performance.max_speed = max_speed;
    TrainId id = try_add_train(world, def);
    must(id != NO_ID);
    give_orders(world, id, orders);
    return id;
}

static void finish_planning(void) {
    do world_step(world);
    while (!planner_is_idle(world->planner));
}

/* Returns the spans that they hold once all are planned. */
static uint64_t add_fleet(const char *owner) {
    TrainId fleet[FLEET];
    for (int i = 0; i < FLEET; i++)
        fleet[i] = add_owned(owner, NEAR + 1500 - 10 * i, MIN_SPEED, "far");
    finish_planning();
    uint64_t spans = 0;
    for (int i = 0; i < FLEET; i++) {
        cr_assert_gt(train_of(fleet[i])->route.path.count, SPANS_FOR_TRAIN / 2);
        spans += train_of(fleet[i])->route.path.count;
    }
    return spans;
}

static StopId end_of_route(TrainId id) {
    RouteReport route;
    world_get_route(world, id, &route);
    ARRAY_FREE(&route.spans);
    return route.stop;
}

Test(allowance, the_routes_of_one_owner_are_bounded_and_still_lead_there) {
    lay_long_line();
    cr_assert_leq(add_fleet("red"), SPANS_FOR_OWNER + FLEET * 2 * SPANS_FOR_TRAIN);
    TrainId rival = add_owned("blue", NEAR + 200, MIN_SPEED, "far");
    TrainId late = add_owned("red", 10, SPEED, "near far");
    finish_planning();
    cr_assert_neq(end_of_route(rival), NO_ID);
    cr_assert_eq(end_of_route(late), NO_ID);

    scene_replace(world_copy(world));
    double seconds = run_until(late, EVENT_ARRIVED);
    cr_assert_lt(seconds, NEAR * TRACK_LENGTH / SPEED + 30);
    cr_assert_eq(count_events(late, EVENT_NO_ROUTE) + count_events(late, EVENT_REROUTED), 0);
}

Test(allowance, trains_with_no_owner_keep_whole_routes) {
    lay_long_line();
    cr_assert_gt(add_fleet(NULL), SPANS_FOR_OWNER + FLEET * 2 * SPANS_FOR_TRAIN);
}
