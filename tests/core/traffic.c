/* Several trains. The scene's watch checks their clearance at every tick. */
#include "tests/core/scene.h"

SCENE_SUITE(traffic);

static TrainId add_shuttle(uint32_t cars, Place nose, const char *orders) {
    return add_regular(cars, nose, true, orders);
}

static bool can_add(uint32_t cars, Place nose) {
    world_begin(world);
    bool added = try_add_train(world, train_def(NULL, cars, nose)) != NO_ID;
    world_roll_back(world);
    return added;
}

Test(traffic, a_train_is_not_added_within_the_clearance_of_another) {
    TrackId line = lay_line(1000);
    TrackId across = lay(world, "across", pose_at(480, -100, 90), PIECES(STRAIGHT(200)));
    TrackId bridge = lay(world, "bridge", (Pose){{470, -100, 5}, PI / 2}, PIECES(STRAIGHT(200)));
    TrackId close = lay(world, "close", pose_at(0, -2.9, 0), PIECES(STRAIGHT(1000)));
    add_train(world, "first", 2, forward_at(line, 500));
    expect_refusal(can_add(1, forward_at(line, 457.1)), RAIL_OCCUPIED);
    cr_assert_str_eq(refusal.train, "first");
    cr_assert(can_add(1, forward_at(line, 457)));
    cr_assert(!can_add(1, forward_at(across, 97.1)) && can_add(1, forward_at(across, 96.9)));
    cr_assert(can_add(1, forward_at(bridge, 110)));
    cr_assert(!can_add(1, forward_at(close, 470)) && can_add(1, forward_at(close, 458)));
}

Test(traffic, nor_within_another_s_braking_distance) {
    TrackId line = lay_line(3000);
    drive(add_train(world, "fast", 1, forward_at(line, 100)), (Drive){.speed = 30});
    run(30);
    expect_refusal(can_add(1, forward_at(line, 1000)), RAIL_OCCUPIED);
    add_train(world, "late", 1, forward_at(line, 1030));
    run(60);
}

Test(traffic, a_wider_clearance_is_refused_while_trains_are_inside_it) {
    add_train(world, "one", 2, forward_at(lay_line(500), 100));
    add_train(world, "two", 2,
              forward_at(lay(world, NULL, pose_at(0, 4, 0), PIECES(STRAIGHT(500))), 100));
    Settings settings = world->railway.settings;
    settings.clearance = 4.1;
    expect_refusal(world_set_settings(world, settings, &refusal), RAIL_OCCUPIED);
    settings.clearance = 4;
    cr_assert(world_set_settings(world, settings, &refusal));
}

Test(traffic, a_train_follows_another_at_about_its_braking_distance) {
    Chase chase = start_chase(600, 20);
    run(600);
    double gap = chase_gap(chase);
    cr_assert(gap >= 200 && gap < 320, "the gap is %f", gap);
}

Test(traffic, waiting_for_a_parked_train_is_no_deadlock_and_ends_when_it_is_removed) {
    TrackId line = lay_line(3000);
    add_stop(world, "end", line, 2800, 100, NULL);
    TrainId parked = add_train(world, "parked", 2, forward_at(line, 2000));
    TrainId train = add_shuttle(2, forward_at(line, 100), "end");
    run(1200);
    const IdList *blockers = &train_of(train)->traffic.waiting_for;
    cr_assert(train_of(train)->status == STATUS_WAITING && blockers->count == 1 &&
              *blockers->items == parked);
    cr_assert_eq(count_events(NO_ID, EVENT_DEADLOCK), 0);
    world_remove_train(world, parked);
    cr_assert_eq(count_events(NO_ID, EVENT_REMOVED), 1);
    cr_assert_lt(run_until(train, EVENT_ARRIVED), 125);
}

Test(traffic, a_train_goes_round_a_parked_one_and_takes_a_free_platform) {
    TrackId line = lay_line(3000);
    must(try_lay_beside(world, "loop", pose_at(1000, 0, 0), 400, true) != NO_ID);
    TrackId bay = try_lay_beside(world, "bay", pose_at(2600, 0, 0), 400, false);
    add_stop(world, "main", line, 2800, 100, "town");
    add_stop(world, "bay", bay, 250, 100, "town");
    add_train(world, "on_the_way", 2, forward_at(line, 1200));
    add_train(world, "at_the_platform", 2, forward_at(line, 2820));
    TrainId train = add_shuttle(2, forward_at(line, 100), "@town");
    cr_assert_lt(run_until(train, EVENT_ARRIVED), 130);
    expect_head(train, bay, 270);
}

static TrackId lay_single_line(void) {
    TrackId line = lay_line(4000);
    add_stop(world, "west", line, 150, 200, NULL);
    add_stop(world, "east", line, 3850, 200, NULL);
    return line;
}

Test(traffic, long_trains_pass_only_in_the_loop_that_holds_them) {
    TrackId line = lay_single_line();
    must(try_lay_beside(world, "short", pose_at(1900, 0, 0), 200, true) != NO_ID);
    must(try_lay_beside(world, "long", pose_at(800, 0, 0), 400, true) != NO_ID);
    add_shuttle(9, forward_at(line, 240), "east west");
    add_shuttle(9, backward_at(line, 3760), "west east");
    expect_all_keep_arriving(2400, 6);
}

Test(traffic, a_deadlock_is_reported_once_and_ends_when_a_loop_is_laid) {
    TrackId line = lay_single_line();
    TrainId one = add_shuttle(3, forward_at(line, 180), "east west");
    TrainId two = add_shuttle(3, backward_at(line, 3820), "west east");
    run(1500);
    cr_assert_eq(count_events(NO_ID, EVENT_DEADLOCK), 1);
    cr_assert_eq(last_event(NO_ID, EVENT_DEADLOCK)->trains.count, 2);
    must(try_lay_beside(world, "loop", pose_at(1800, 0, 0), 400, true) != NO_ID);
    run(900);
    cr_assert(count_events(one, EVENT_ARRIVED) >= 2 && count_events(two, EVENT_ARRIVED) >= 2);
}

Test(traffic, trains_driven_at_each_other_are_a_deadlock_until_one_backs_away) {
    TrackId line = lay_line(2000);
    TrainId one = add_train(world, "one", 2, forward_at(line, 100));
    TrainId two = add_train(world, "two", 2, backward_at(line, 1900));
    drive(one, (Drive){.speed = 20});
    drive(two, (Drive){.speed = 20});
    run(300);
    cr_assert_eq(count_events(NO_ID, EVENT_DEADLOCK), 1);
    drive(two, (Drive){.speed = 20, .back = true});
    run(300);
    cr_assert_gt(train_head(train_of(one)).at, 1900);
    cr_assert_eq(count_events(NO_ID, EVENT_DEADLOCK), 1);
}

Test(traffic, trains_that_must_back_out_for_each_other_take_turns) {
    TrackId line = lay_line(1500);
    TrackId bay = try_lay_beside(world, "bay", pose_at(1100, 0, 0), 400, false);
    add_stop(world, "main", line, 1400, 100, NULL);
    add_stop(world, "bay", bay, 300, 100, NULL);
    add_shuttle(3, forward_at(line, 1300), "bay main");
    add_shuttle(3, forward_at(bay, 200), "main bay");
    expect_all_keep_arriving(3600, 3);
}

Test(traffic, trains_take_turns_on_a_dead_end_branch) {
    TrackId line = lay_line(3000);
    TrackId side = try_lay_beside(world, "side", pose_at(400, 0, 180), 400, false);
    add_stop(world, "one", line, 150, 100, "depot");
    add_stop(world, "two", side, 250, 100, "depot");
    add_stop(world, "mine", line, 2900, 100, NULL);
    add_shuttle(3, forward_at(line, 180), "mine @depot");
    add_shuttle(3, backward_at(side, 220), "mine @depot");
    expect_all_keep_arriving(2400, 7);
}

Test(traffic, a_crossing_is_never_blocked) {
    TrackId eight = lay(world, "eight", pose_at(0, 0, 0),
                        PIECES(STRAIGHT(300), ARC(150, 270), STRAIGHT(300), ARC(150, -270)));
    cr_assert(world_set_one_way(world, eight, true, &refusal));
    add_stop(world, "north", eight, 330, 100, NULL);
    add_stop(world, "south", eight, 1340, 100, NULL);
    for (int i = 0; i < 8; i++)
        add_shuttle(5, forward_at(eight, 400 + 120 * i + 300 * (i > 4)),
                    i < 5 ? "south north" : "north south");
    expect_all_keep_arriving(1800, 4);
}

Test(traffic, neither_side_of_a_merge_starves) {
    TrackId oval = lay(world, "oval", pose_at(0, 0, 0),
                       PIECES(STRAIGHT(1500), ARC(150, 180), STRAIGHT(1500), ARC(150, 180)));
    TrackId side = try_lay_beside(world, "side", pose_at(200, 0, 0), 1000, true);
    cr_assert(world_set_one_way(world, oval, true, &refusal) &&
              world_set_one_way(world, side, true, &refusal));
    add_stop(world, "main", oval, 1000, 100, NULL);
    add_stop(world, "side", side, 800, 100, NULL);
    add_stop(world, "far", oval, 2700, 100, NULL);
    for (int i = 0; i < 6; i++) add_shuttle(3, forward_at(oval, 400 + 100 * i), "main far");
    add_shuttle(3, forward_at(side, 400), "side far");
    expect_all_keep_arriving(1800, 10);
}

Test(traffic, trains_keep_running_on_double_track_that_is_not_marked_one_way) {
    TrackId line = lay_line(5000);
    must(try_lay_beside(world, "second", pose_at(600, 0, 0), 3800, true) != NO_ID);
    add_stop(world, NULL, line, 200, 100, "west");
    add_stop(world, NULL, try_lay_beside(world, "west", pose_at(450, 0, 180), 450, false), 250, 100,
             "west");
    add_stop(world, NULL, line, 4800, 100, "east");
    add_stop(world, NULL, try_lay_beside(world, "east", pose_at(4550, 0, 0), 450, false), 250, 100,
             "east");
    add_shuttle(3, forward_at(line, 230), "@east @west");
    add_shuttle(3, forward_at(line, 1500), "@east @west");
    add_shuttle(3, backward_at(line, 3500), "@west @east");
    add_shuttle(3, backward_at(line, 4770), "@west @east");
    expect_all_keep_arriving(3600, 8);
}

Test(traffic, validation_finds_a_claim_that_reaches_another_train) {
    Chase chase = start_chase(300, 10);
    run(150);
    Train *follower = train_of(chase.follower);
    double claim_s = follower->traffic.claim_s;
    follower->traffic.claim_s = follower->motion.head_s + chase_gap(chase) + CAR_LENGTH;
    const char *fault = world_validate_traffic(world);
    follower->traffic.claim_s = claim_s;
    cr_assert_str_eq(fault, "two trains' claims overlap");
}
