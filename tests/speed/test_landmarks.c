#include <criterion/criterion.h>

#include "tests/bench/dijkstra.h"
#include "tests/bench/scenes.h"

/* The fewest that make enough junctions for landmarks. */
#define COUNTRY_TRACKS 7400
#define GRID_LINKS 2100
#define TRAINS 6

static World *world;
static Router router;
static uint64_t random_state = 11;

static void clean_up(void) {
    router_free(&router);
    world_destroy(world);
}

TestSuite(landmarks, .fini = clean_up);

static void settle(void) {
    do {
        world_step(world);
    } while (!world->still);
    cr_assert(landmarks_exist(&world->railway.landmarks));
}

/* Trains with odd ids can reverse. */
static void begin_with(World *scene) {
    world = scene;
    for (int i = 0; i < TRAINS; i++) scene_add_train(world, i % 2, &random_state);
}

static void edit_at_random(World *edited, uint64_t *random) {
    TrackId id = any_track(&edited->railway.network, random);
    const Track *track = world_track(edited, id);
    Cut cut;
    switch (random_below(random, 5)) {
    case 0: world_remove_track(edited, id, &refusal); break;
    case 1: world_set_one_way(edited, id, !track->one_way, &refusal); break;
    case 2: world_lift_track(edited, id, (Interval){20, 30}, NULL, &cut, &refusal); break;
    default: scene_lay_chord(edited, 8 * BLOCK, random); break;
    }
}

static void expect_cheapest_route(void) {
    TrainId train = random_below(&random_state, TRAINS);
    StopId stop = any_stop(world, &random_state);
    double cost = route_as_planned(&router, world, train, stop);
    double least = route_without_landmarks(&router, world, train, stop);
    cr_assert(cost == least || fabs(cost - least) < 0.05, "%f, not %f", cost, least);
}

static void expect_cheapest_routes_through_edits(void) {
    settle();
    for (int i = 0; i < 30; i++) {
        edit_at_random(world, &random_state);
        if (i % 3 == 0) world_step(world);
        cr_assert(landmarks_hold(&world->railway.landmarks, &world->railway.network));
        expect_cheapest_route();
    }
}

Test(landmarks, routes_stay_the_cheapest_while_two_way_track_is_edited) {
    begin_with(scene_country(COUNTRY_TRACKS));
    expect_cheapest_routes_through_edits();
}

Test(landmarks, routes_stay_the_cheapest_while_one_way_track_is_edited) {
    begin_with(scene_grid(GRID_LINKS));
    expect_cheapest_routes_through_edits();
}

Test(landmarks, they_save_most_of_the_nodes_and_agree_with_the_textbook) {
    begin_with(scene_grid(GRID_LINKS));
    settle();
    uint64_t guided = 0, blind = 0;
    for (int i = 0; i < 20; i++) {
        StopId stop = any_stop(world, &random_state);
        router.search.nodes = 0;
        double cost = route_as_planned(&router, world, 0, stop);
        guided += router.search.nodes;
        router.search.nodes = 0;
        route_without_estimate(&router, world, 0, stop);
        blind += router.search.nodes;
        cr_assert_float_eq(cost, route_by_textbook(&router, world, 0, stop), 0.05);
    }
    cr_assert_lt(5 * guided, blind);
}

Test(landmarks, a_world_saved_while_they_are_unsettled_has_the_same_future) {
    begin_with(scene_grid(GRID_LINKS));
    for (int round = 0; round < 4; round++) {
        world_step(world);
        if (round == 2) settle();
        scene_lay_chord(world, 20 * BLOCK, &random_state);
        cr_assert_not(landmarks_are_idle(&world->railway.landmarks));
        World *twins[] = {world, world_copy(world)};
        for (int i = 0; i < 2; i++) {
            uint64_t random = random_state;
            edit_at_random(twins[i], &random);
            world_step(twins[i]);
        }
        cr_assert_eq(world_hash(twins[0]), world_hash(twins[1]));
        world_destroy(twins[1]);
    }
}

Test(landmarks, an_edit_that_is_rolled_back_leaves_them_alone) {
    begin_with(scene_grid(GRID_LINKS));
    settle();
    uint64_t hash = world_hash(world);
    world_begin(world);
    scene_lay_chord(world, 20 * BLOCK, &random_state);
    world_roll_back(world);
    cr_assert_eq(world_hash(world), hash);
}
