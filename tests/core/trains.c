/* Placing trains, and how they move. */
#include "tests/core/scene.h"

SCENE_SUITE(trains);

static Point bogie(TrainId id, uint32_t index) {
    Point points[32];
    train_bogie_points(train_of(id), &world->railway.network, points);
    return points[index];
}

Test(trains, a_stop_must_lie_within_its_track_and_defaults_to_the_longest_that_does) {
    TrackId line = lay_line(500);
    StopId stop = add_stop(world, "s", line, 400, -1, NULL);
    cr_assert_eq(stops_get(&world->railway.stops, stop)->length, 200);
    StopDef overhanging = {.track = line, .at = 400, .length = 201};
    expect_refusal(world_add_stop(world, &overhanging, &stop, &refusal), RAIL_DOES_NOT_FIT);
    StopDef namesake = {.label.id = "s", .track = line, .at = 100, .length = 10};
    expect_refusal(world_add_stop(world, &namesake, &stop, &refusal), RAIL_ALREADY_EXISTS);
}

Test(trains, a_train_trails_back_through_junctions_keeping_to_its_own_track) {
    lay(world, "spur", pose_at(100, 0, 180), PIECES(ARC(200, 40)));
    TrackId line = lay_line(200);
    TrackId next = lay(world, "next", pose_at(200, 0, 0), PIECES(STRAIGHT(100)));
    TrainId train = add_train(world, "t", 8, forward_at(next, 20));
    expect_near(point_distance(bogie(train, 0), (Point){217, 0, 0}), 0, 1e-6);
    expect_near(point_distance(bogie(train, 15), (Point){63, 0, 0}), 0, 1e-6);
    cr_assert_eq(train_of(train)->motion.turnouts.count, 1);
    cr_assert(train_of(train)->motion.turnouts.items->from == line &&
              train_of(train)->motion.turnouts.items->to == line);
}

Test(trains, a_train_keeps_to_a_ring_across_its_own_join) {
    lay(world, "spur", pose_at(0, 0, 180), PIECES(ARC(200, 40)));
    TrackId ring = lay(world, "ring", pose_at(0, 0, 0), PIECES(ARC(200, 360)));
    TrainId train = add_train(world, "t", 3, forward_at(ring, 20));
    cr_assert_eq(train_of(train)->motion.turnouts.items->from, ring);
}

Test(trains, a_train_trails_back_by_a_way_that_it_could_have_come) {
    TrackId line = lay_line(200);
    TrackId out = lay(world, "out", pose_at(0, 0, 180), PIECES(ARC(200, 40)));
    TrackId in = lay(world, "in", pose_at(-200, 200, 270), PIECES(ARC(200, 90)));
    must(world_set_one_way(world, out, true, &refusal) &&
         world_set_one_way(world, in, true, &refusal));
    TrainId train = add_train(world, "t", 3, forward_at(line, 20));
    cr_assert_eq(train_of(train)->motion.turnouts.items->from, in);
}

Test(trains, a_nose_at_the_very_start_of_a_track_is_on_that_track) {
    TrackId west = lay_line(200);
    TrackId east = lay(world, "east", pose_at(200, 0, 0), PIECES(STRAIGHT(200)));
    TrainId train = add_train(world, "t", 3, forward_at(east, 0));
    expect_head(train, east, 0);
    expect_refusal(world_remove_track(world, east, &refusal), RAIL_OCCUPIED);
    world_remove_train(world, train);
    train = add_train(world, "t", 3, backward_at(west, 200));
    expect_head(train, west, 200);
}

Test(trains, a_train_over_too_many_tracks_meets_a_limit) {
    TrackId last = NO_ID;
    for (int i = 0; i < 4200; i++)
        last = lay(world, NULL, pose_at(4 * i, 0, 0), PIECES(STRAIGHT(4)));
    expect_refusal(try_add_train(world, train_def("t", 830, forward_at(last, 4))) != NO_ID,
                   RAIL_LIMIT);
}

Test(trains, a_train_needs_track_under_all_of_it) {
    TrackId line = lay_line(200);
    expect_refusal(try_add_train(world, train_def("t", 3, forward_at(line, 59))) != NO_ID,
                   RAIL_DOES_NOT_FIT);
    add_train(world, "t", 3, forward_at(line, 60));
}

Test(trains, a_train_halts_centred_if_it_fits_and_else_overhangs_behind) {
    TrackId line = lay_line(2000);
    add_stop(world, "long", line, 1000, 200, NULL);
    add_stop(world, "short", line, 500, 30, NULL);
    TrainId train = add_train(world, "t", 4, forward_at(line, 100));
    give_orders(world, train, "long short");
    run_until(train, EVENT_ARRIVED);
    expect_head(train, line, 1040);
    run_until(train, EVENT_ARRIVED);
    expect_head(train, line, 485);
}

Test(trains, a_train_added_at_a_stop_stands_as_if_it_had_arrived) {
    TrackId line = lay_line(1000);
    TrainDef def = train_def("t", 4, backward_at(NO_ID, 0));
    def.stop = add_stop(world, "s", line, 500, 200, NULL);
    TrainId train = try_add_train(world, def);
    expect_head(train, line, 460);
}

Test(trains, chords_hold_over_tight_curves_steep_grades_and_gapped_joins) {
    uint64_t random = 1;
    Pose pose = pose_at(0, 0, 0);
    TrackId first = lay(world, NULL, pose, PIECES(STRAIGHT(100))), last = first;
    for (int i = 0; i < 60; i++) {
        pose = pose_at_end(world, last);
        pose.point.x += random_between(&random, -0.03, 0.03);
        pose.point.y += random_between(&random, -0.03, 0.03);
        double radius = random_between(&random, 8, 40), grade = random_between(&random, -30, 30);
        double angle_deg = random_between(&random, 5, 60);
        last =
            lay(world, NULL, pose,
                PIECES(piece_arc(radius, angle_deg, grade), piece_arc(radius, -angle_deg, -grade)));
    }
    add_stop(world, "far", lay(world, NULL, pose_at_end(world, last), PIECES(STRAIGHT(200))), 100,
             100, NULL);
    add_stop(world, "home", first, 50, 100, NULL);
    TrainId train = add_train(world, "t", 4, forward_at(first, 90));
    give_orders(world, train, "far home");
    run(400);
    cr_assert_eq(count_events(train, EVENT_ARRIVED), 2);
}

Test(trains, reversing_swaps_the_ends_and_moves_no_bogie) {
    TrackId curve = lay(world, "curve", pose_at(0, 0, 0), PIECES(piece_arc(50, 200, 3)));
    TrainId train = add_train(world, "t", 3, forward_at(curve, 120));
    Point front = bogie(train, 0), rear = bogie(train, 5);
    drive(train, (Drive){.back = true});
    run_until(train, EVENT_REVERSED);
    cr_assert(train_of(train)->motion.reversed &&
              train_head(train_of(train)).direction == BACKWARD);
    cr_assert_lt(point_distance(front, bogie(train, 0)) + point_distance(rear, bogie(train, 5)),
                 1e-6);
}

Test(trains, a_curve_too_tight_for_a_car_is_closed_to_its_train) {
    TrackId line =
        lay(world, "line", pose_at(0, 0, 0), PIECES(STRAIGHT(100), ARC(7.6, 45), STRAIGHT(100)));
    add_stop(world, "beyond", line, 180, 20, NULL);
    TrainId train = add_train(world, "t", 1, forward_at(line, 50));
    cr_assert_not(has_route(train, "beyond"));
    TrainChange shorter = {DEFAULT_PERFORMANCE, NULL,
                           &(Car){.length = 20, .bogie_spacing = 13.7, .engine = true}, 1};
    cr_assert(world_set_train(world, train, &shorter, &refusal));
    cr_assert(has_route(train, "beyond"));
}

Test(trains, a_curve_just_at_the_bound_is_open) {
    TrackId line =
        lay(world, "line", pose_at(0, 0, 0), PIECES(STRAIGHT(100), ARC(7.7, 45), STRAIGHT(100)));
    add_stop(world, "beyond", line, 180, 20, NULL);
    TrainDef def = train_def("t", 1, forward_at(line, 50));
    def.cars = &(Car){.length = 20, .bogie_spacing = 14, .engine = true};
    TrainId train = try_add_train(world, def);
    give_orders(world, train, "beyond");
    run_until(train, EVENT_ARRIVED);
}

Test(trains, a_train_alone_loses_no_time) {
    TrackId line = lay_line(4000);
    must(try_lay_beside(world, "loop", pose_at(1000, 0, 0), 500, true) != NO_ID);
    add_stop(world, "s", line, 3090, 20, NULL);
    TrainId train = add_train(world, "t", 1, forward_at(line, 100));
    give_orders(world, train, "s");
    expect_near(run_until(train, EVENT_ARRIVED), 30 + 70 + 30, 0.3);
    expect_near(train_of(train)->motion.odometer, 3000, 1e-6);
}

Test(trains, a_limit_holds_from_the_head_s_entry_to_the_tail_s_exit) {
    TrackId line = lay_line(4000);
    cr_assert(world_set_speed_range(world, line, (SpeedRange){1500, 1700, 10}, &refusal));
    add_stop(world, "s", line, 3050, 100, NULL);
    TrainId train = add_train(world, "t", 5, forward_at(line, 100));
    give_orders(world, train, "s");
    double cruising = (3000 - 2 * 450 - 2 * 400 - 300) / 30.0;
    expect_near(run_until(train, EVENT_ARRIVED), 2 * 30 + 2 * 20 + 300 / 10.0 + cruising, 0.4);
}

Test(trains, a_train_brakes_fully_for_a_limit_that_is_lowered_under_it) {
    TrackId line = lay_line(4000);
    TrainId train = add_train(world, "t", 1, forward_at(line, 100));
    drive(train, (Drive){.speed = 30});
    run(40);
    world_set_speed_limit(world, line, 10);
    run(15);
    expect_near(train_of(train)->motion.speed, 15, 1e-6);
    run(15);
    expect_near(train_of(train)->motion.speed, 10, 1e-6);
}

Test(trains, the_sideways_limit_slows_trains_on_curves) {
    TrackId ring = lay(world, "ring", pose_at(0, 0, 0), PIECES(ARC(200, 360)));
    Settings settings = world->railway.settings;
    settings.lateral_acceleration = 0.5;
    cr_assert(world_set_settings(world, settings, &refusal));
    TrainId train = add_train(world, "t", 2, forward_at(ring, 100));
    drive(train, (Drive){.speed = 30});
    run(300);
    expect_near(train_of(train)->motion.speed, 10, 1e-6);
}

static TrainId add_heavy_train(TrackId track, double mass) {
    ForcePoint force[] = {{0, 100e3}, {10, 100e3}, {30, 20e3}};
    Traction traction = {mass, 1.25, {2000, 0, 0}, {force, COUNT_OF(force), COUNT_OF(force)}};
    TrainDef def = train_def("t", 2, forward_at(track, 100));
    def.traction = &traction;
    TrainId train = try_add_train(world, def);
    drive(train, (Drive){.speed = 30});
    return train;
}

Test(trains, traction_sets_the_acceleration_and_the_balancing_speed) {
    TrackId hill = lay(world, "hill", pose_at(0, 0, 0), PIECES(piece_straight(50000, 2)));
    TrainId train = add_heavy_train(hill, 200e3);
    double drag = 2000 + 200e3 * 9.80665 * 0.02;
    run(20);
    expect_near(train_of(train)->motion.speed, 20 * (100e3 - drag) / (200e3 * 1.25), 0.03);
    run(900);
    expect_near(train_of(train)->motion.speed, 10 + (100e3 - drag) / 4000, 0.01);
}

Test(trains, a_train_too_heavy_for_a_hill_stalls_and_says_so_once) {
    TrackId hill =
        lay(world, "hill", pose_at(0, 0, 0), PIECES(STRAIGHT(300), piece_straight(5000, 3)));
    TrainId train = add_heavy_train(hill, 1e6);
    run(600);
    cr_assert(train_of(train)->status == STATUS_STALLED && train_of(train)->motion.odometer > 200);
    cr_assert_eq(count_events(train, EVENT_STALLED), 1);
    TrainChange lighter = {.performance = DEFAULT_PERFORMANCE, .traction = &(Traction){0}};
    cr_assert(world_set_train(world, train, &lighter, &refusal));
    run(10);
    cr_assert_gt(train_of(train)->motion.speed, 9);
}

Test(trains, a_stalled_train_tries_again_once_its_route_is_broken) {
    TrackId hill =
        lay(world, "hill", pose_at(0, 0, 0), PIECES(STRAIGHT(300), piece_straight(5000, 3)));
    StopId top = add_stop(world, "s", hill, 5000, 100, NULL);
    TrainId train = add_heavy_train(hill, 1e6);
    give_orders(world, train, "s");
    run_until(train, EVENT_STALLED);
    world_remove_stop(world, top, &refusal);
    run(1);
    cr_assert_eq(train_of(train)->status, STATUS_NO_ROUTE);
    add_stop(world, "s", hill, 100, 100, NULL);
    run_until(train, EVENT_ARRIVED);
}

Test(trains, no_hill_slows_a_train_faster_than_its_brakes) {
    TrackId wall =
        lay(world, "wall", pose_at(0, 0, 0), PIECES(STRAIGHT(1000), piece_straight(1000, 40)));
    TrainId train = add_heavy_train(wall, 200e3);
    while (train_head(train_of(train)).at < 1040) run(1);
    double speed = train_of(train)->motion.speed;
    run(5);
    expect_near(train_of(train)->motion.speed,
                speed - 5 * train_of(train)->stock.performance.braking, 1e-6);
    run_until(train, EVENT_STALLED);
}

Test(trains, cars_change_only_at_a_stand_and_where_they_fit) {
    TrackId line = lay_line(2000);
    TrainId train = add_train(world, "t", 2, forward_at(line, 100));
    TrainChange change = {DEFAULT_PERFORMANCE, NULL, train_def(NULL, 6, (Place){0}).cars, 6};
    expect_refusal(world_set_train(world, train, &change, &refusal), RAIL_DOES_NOT_FIT);
    change.car_count = 5;
    cr_assert(world_set_train(world, train, &change, &refusal));
    expect_head(train, line, 100);
    cr_assert_eq(train_of(train)->stock.consist.length, 100);
    drive(train, (Drive){.speed = 10});
    run(5);
    expect_refusal(world_set_train(world, train, &change, &refusal), RAIL_OCCUPIED);
}
