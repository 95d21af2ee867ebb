#include "tests/core/scene.h"

SCENE_SUITE(routes);

/* A spur that trails into the line at 500, with `beyond` metres of line past the turnout. */
static TrainId train_bound_for_a_spur(double beyond, TrackId *spur) {
    TrackId line = lay_line(500 + beyond);
    *spur = lay(world, "spur", pose_at(500, 0, 180), PIECES(ARC(200, 20), STRAIGHT(300)));
    add_stop(world, "yard", *spur, 250, 100, NULL);
    return add_train(world, "t", 3, forward_at(line, 100));
}

Test(routes, a_sharp_turn_takes_a_reversal_just_past_the_turnout) {
    TrackId spur;
    TrainId train = train_bound_for_a_spur(300, &spur);
    RouteReport route = route_to(train, "yard");
    cr_assert(route.reversals == 1 && route.length >= 740 && route.length <= 744);
    give_orders(world, train, "yard");
    run_until(train, EVENT_REVERSED);
    expect_near(train_head(train_of(train)).at, 501, 1);
    run_until(train, EVENT_ARRIVED);
    expect_head(train, spur, 280);
    expect_near(train_of(train)->motion.odometer, route.length, 1e-3);
}

Test(routes, a_reversal_needs_room_for_the_whole_train_over_any_junctions) {
    TrackId spur;
    TrainId train = train_bound_for_a_spur(30, &spur);
    cr_assert_not(has_route(train, "yard"));
    cr_assert_eq(refusal.reason, RAIL_NO_ROUTE);
    lay(world, "short", pose_at(530, 0, 0), PIECES(STRAIGHT(29)));
    cr_assert_not(has_route(train, "yard"));
    lay(world, "long", pose_at(540, 0, 0), PIECES(ARC(200, 10)));
    cr_assert(has_route(train, "yard"));
}

Test(routes, a_train_that_cannot_reverse_does_not) {
    TrackId spur;
    TrainId train = train_bound_for_a_spur(300, &spur);
    TrainChange change = {.performance = {30, 1, 1, false}};
    cr_assert(world_set_train(world, train, &change, &refusal));
    cr_assert_not(has_route(train, "yard"));
}

Test(routes, a_train_parked_over_the_turnout_that_it_needs_draws_clear_first) {
    TrackId spur;
    world_remove_train(world, train_bound_for_a_spur(300, &spur));
    TrainId train = add_train(world, "t", 3, forward_at(0, 520));
    give_orders(world, train, "yard");
    run_until(train, EVENT_ARRIVED);
    expect_near(train_of(train)->motion.odometer, 40 + 280 + 2, 2);
}

Test(routes, penalties_decide_between_reversing_and_going_round) {
    TrackId ring = lay(world, "ring", pose_at(0, 0, 0), PIECES(ARC(1000 / PI, 360)));
    add_stop(world, "s", ring, 500, 100, NULL);
    TrainId train = add_train(world, "t", 2, forward_at(ring, 1000));
    /* Back is 480 m, pushing; round is 1,520 m. */
    const double cases[][3] = {{200, 0.5, 1}, {1030, 0, 1}, {1050, 0, 0}, {0, 2.1, 1}, {0, 2.2, 0}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        set_penalties(cases[i][0], cases[i][1]);
        RouteReport route = route_to(train, "s");
        cr_assert_eq(route.reversals, cases[i][2], "case %zu", i);
        expect_near(route.length, route.reversals ? 480 : 1520, 0.01);
    }
}

Test(routes, one_way_track_is_run_only_forward) {
    TrackId line = lay_line(1000);
    add_stop(world, "behind", line, 100, 50, NULL);
    add_stop(world, "ahead", line, 900, 50, NULL);
    TrainId train = add_train(world, "t", 2, backward_at(line, 500));
    cr_assert(world_set_one_way(world, line, true, &refusal));
    cr_assert_not(has_route(train, "behind"));
    cr_assert_eq(route_to(train, "ahead").reversals, 1);
}

Test(routes, trains_cannot_turn_at_a_crossing) {
    TrainId train = add_train(world, "t", 1, forward_at(lay_line(1000), 100));
    add_stop(world, "s", lay(world, "across", pose_at(500, -10, 2), PIECES(STRAIGHT(900))), 800, 50,
             NULL);
    cr_assert_not(has_route(train, "s"));
}

Test(routes, no_route_leads_a_train_into_its_own_tail) {
    TrackId balloon =
        lay(world, "balloon", pose_at(0, 0, 0), PIECES(STRAIGHT(500), ARC(20, 270), ARC(20, -90)));
    add_stop(world, "s", balloon, 20, 10, NULL);
    for (uint32_t cars = 2; cars <= 10; cars += 8) {
        TrainDef def = train_def("t", cars, forward_at(balloon, 400));
        def.performance.can_reverse = false;
        TrainId train = try_add_train(world, def);
        cr_assert_eq(has_route(train, "s"), cars == 2);
        world_remove_train(world, train);
    }
}

Test(routes, nor_across_it_at_a_flat_crossing) {
    for (int grade = 0; grade <= 6; grade += 6) {
        scene_replace(world_create(TICK_RATE, 1));
        TrackId knot = lay(world, "knot", pose_at(0, 0, 0),
                           PIECES(STRAIGHT(300), piece_arc(20, 270, grade), STRAIGHT(400)));
        add_stop(world, "s", knot, 700, 10, NULL);
        TrainId train = add_train(world, "t", 8, forward_at(knot, 200));
        cr_assert_eq(has_route(train, "s"), grade > 0);
    }
}

Test(routes, a_waypoint_is_passed_without_slowing) {
    TrackId line = lay_line(3000);
    TrackId loop = try_lay_beside(world, "loop", pose_at(1000, 0, 0), 600, true);
    add_stop(world, "gate", loop, 300, 10, NULL);
    add_stop(world, "end", line, 2800, 50, NULL);
    TrainId train = add_train(world, "t", 2, forward_at(line, 100));
    give_orders(world, train, "~gate end");
    run_until(train, EVENT_PASSED);
    cr_assert(train_head(train_of(train)).track == loop && train_of(train)->motion.speed == 30);
    expect_near(train_head(train_of(train)).at, 301.5, 1.5);
}

Test(routes, a_waypoint_may_lie_on_the_next_track_right_at_the_nose) {
    TrainId train = add_train(world, "t", 2, forward_at(lay_line(500), 500));
    TrackId next = lay(world, "next", pose_at(500, 0, 0), PIECES(STRAIGHT(500)));
    add_stop(world, "gate", next, 0, 0, NULL);
    add_stop(world, "end", next, 400, 50, NULL);
    give_orders(world, train, "~gate end");
    run_until(train, EVENT_ARRIVED);
    cr_assert_eq(count_events(train, EVENT_PASSED), 1);
}

Test(routes, a_train_takes_a_platform_that_it_can_go_on_from) {
    TrackId line = lay_line(3000);
    TrackId bay = try_lay_beside(world, "bay", pose_at(500, 0, 0), 300, false);
    add_stop(world, "bay", bay, 200, 50, "town");
    add_stop(world, "through", line, 1000, 50, "town");
    add_stop(world, "end", line, 2800, 50, NULL);
    TrainDef def = train_def("t", 2, forward_at(line, 100));
    def.performance.can_reverse = false;
    TrainId train = try_add_train(world, def);
    RouteReport route;
    cr_assert(world_find_route(world, train, (RouteQuery){ORDER_STATION, "town", NO_ID}, &route,
                               &refusal));
    cr_assert_eq(ARRAY_LAST(&route.spans).track, bay);
    ARRAY_FREE(&route.spans);
    give_orders(world, train, "@town end");
    run_until(train, EVENT_ARRIVED);
    expect_head(train, line, 1020);
}

Test(routes, finding_one_moves_nothing_and_ignores_other_trains) {
    TrackId line = lay_line(2000);
    add_stop(world, "s", line, 1500, 100, NULL);
    TrainId train = add_train(world, "t", 2, forward_at(line, 100));
    add_train(world, "parked", 2, forward_at(line, 800));
    uint64_t hash = world_hash(world);
    expect_near(route_to(train, "s").length, 1420, 1e-6);
    cr_assert_eq(world_hash(world), hash);
}

Test(routes, a_train_tells_the_route_that_is_left_to_its_next_halt) {
    TrackId line = lay_line(2000);
    StopId stop = add_stop(world, "s", line, 1500, 100, NULL);
    TrainId train = add_train(world, "t", 2, forward_at(line, 100));
    give_orders(world, train, "s");
    run(20);
    RouteReport route;
    world_get_route(world, train, &route);
    cr_assert(route.stop == stop && route.spans.count == 1);
    expect_near(route.length + train_of(train)->motion.odometer, 1420, 1e-6);
    ARRAY_FREE(&route.spans);
}
