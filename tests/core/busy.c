/* Railways with as many trains as they can hold. The scene's watch checks clearance at every tick.
 */
#include <stdio.h>

#include "core/dispatch/work_budget.h"
#include "tests/core/scene.h"

SCENE_SUITE(busy);

#define OVAL_HALF (900 + 150 * PI)

static void make_one_way(TrackId track) {
    must(world_set_one_way(world, track, true, &refusal));
}

static TrackId lay_loop(double x, double length) {
    TrackId loop = try_lay_beside(world, NULL, pose_at(x, 0, 0), length, true);
    must(loop != NO_ID);
    return loop;
}

static TrackId lay_oval(void) {
    return lay(world, "oval", pose_at(0, 0, 0),
               PIECES(STRAIGHT(900), ARC(150, 180), STRAIGHT(900), ARC(150, 180)));
}

static TrainId add_with_speed(Place nose, double speed, int priority) {
    TrainDef def = train_def(NULL, 4, nose);
    def.performance.max_speed = speed;
    TrainId train = try_add_train(world, def);
    must(train != NO_ID);
    world_set_priority(world, train, priority);
    return train;
}

static uint32_t count_of_all(EventType type) {
    uint32_t count = 0;
    ARRAY_EACH (const Train, train, &world->railway.trains) count += count_events(train->id, type);
    return count;
}

/* Turning loops at both ends of a line that runs east from the origin, each with a stop. */
static void lay_turning_loops(double length, TrackId *east, TrackId *west) {
    *east = try_lay_between(world, "east", pose_at(length, 0, 0), pose_at(length, 0, 180), 200);
    *west = try_lay_between(world, "west", pose_at(0, 0, 180), pose_at(0, 0, 0), 200);
    must(*east != NO_ID && *west != NO_ID);
    add_stop(world, "east", *east, 300, 100, NULL);
    add_stop(world, "west", *west, 300, 100, NULL);
}

Test(busy, a_single_line_with_one_free_place_keeps_running_and_nobody_backs_up) {
    TrackId line = lay_line(4000), loops[] = {lay_loop(1300, 350), lay_loop(2500, 350)};
    TrackId east = try_lay_beside(world, NULL, pose_at(3650, 0, 0), 350, false);
    TrackId west = try_lay_beside(world, NULL, pose_at(350, 0, 180), 350, false);
    add_stop(world, "e0", line, 3850, 120, "east");
    add_stop(world, "e1", east, 200, 120, "east");
    add_stop(world, "w0", line, 150, 120, "west");
    add_stop(world, "w1", west, 200, 120, "west");
    add_regular(4, forward_at(line, 190), true, "@east @west");
    add_regular(4, backward_at(west, 160), true, "@east @west");
    add_regular(4, backward_at(line, 3810), true, "@west @east");
    for (int i = 0; i < 2; i++) {
        add_regular(4, forward_at(line, 1520 + 1200 * i), true, "@east @west");
        add_regular(4, backward_at(loops[i], 130), true, "@west @east");
    }
    expect_all_keep_arriving(2400, 5);
    cr_assert_eq(count_of_all(EVENT_REROUTED), 0);
}

Test(busy, trains_that_cannot_reverse_share_a_full_single_line) {
    TrackId line = lay_line(3600), east, west;
    lay_turning_loops(3600, &east, &west);
    for (int i = 0; i < 2; i++) {
        TrackId loop = lay_loop(1000 + 1200 * i, 350);
        add_regular(4, forward_at(line, 1220 + 1200 * i), false, "east west");
        add_regular(4, backward_at(loop, 130), false, "west east");
    }
    add_regular(4, forward_at(east, 500), false, "west east");
    add_regular(4, forward_at(west, 500), false, "east west");
    expect_all_keep_arriving(2400, 4);
}

Test(busy, twice_as_many_trains_as_sidings_on_an_oval_all_get_their_turn) {
    static const char *const orders[] = {"s0 s1", "s1 s2", "s2 s0"};
    TrackId oval = lay_oval();
    for (int i = 0; i < 3; i++) {
        char id[16];
        snprintf(id, sizeof id, "s%d", i);
        Pose start = pose_on(world, oval, i == 2 ? OVAL_HALF + 100 : 100 + 400 * i, FORWARD);
        add_stop(world, id, try_lay_beside(world, NULL, start, 240, false), 170, 100, NULL);
    }
    for (int i = 0; i < 6; i++)
        add_regular(3, forward_at(oval, OVAL_HALF + 500 + 100 * i), true, orders[i % 3]);
    expect_all_keep_arriving(3600, 4);
}

Test(busy, trains_keep_out_of_a_ring_that_they_would_fill) {
    TrackId ring = lay(world, "ring", pose_at(0, 0, 0), PIECES(ARC(900 / (2 * PI), 360)));
    TrackId feeder = lay(world, "feeder", pose_at(-1500, 0, 0), PIECES(STRAIGHT(1500)));
    make_one_way(ring);
    make_one_way(feeder);
    add_stop(world, "a", ring, 300, 90, NULL);
    add_stop(world, "b", ring, 650, 90, NULL);
    for (int i = 0; i < 14; i++) add_regular(4, forward_at(feeder, 1400 - 95 * i), false, "a b");
    run(900);
    uint32_t arrivals = count_of_all(EVENT_ARRIVED);
    run(500);
    cr_assert_geq(count_of_all(EVENT_ARRIVED), arrivals + 20);
    cr_assert_eq(count_events(NO_ID, EVENT_DEADLOCK), 0);
    cr_assert_eq(train_head(train_of(13)).track, feeder);
}

Test(busy, queues_cross_a_single_line_in_convoys) {
    TrackId east, west;
    lay_line(2000);
    lay_turning_loops(2000, &east, &west);
    make_one_way(east);
    make_one_way(west);
    for (int i = 0; i < 6; i++) {
        give_orders_like(world, add_with_speed(forward_at(east, 500 + 100 * i), 20, 0),
                         "~west ~east", (Order){0}, true);
        give_orders_like(world, add_with_speed(forward_at(west, 500 + 100 * i), 20, 0),
                         "~east ~west", (Order){0}, true);
    }
    run(1800);
    /* The line takes 110 s, so pairs would make about 30. */
    cr_assert_geq(count_of_all(EVENT_PASSED), 42);
}

/* Dead ends that fan out to the left from a place on the line, each with a stop. */
static void lay_yard(const char *station, Pose throat, TrackId *tracks, int count) {
    for (int i = 0; i < count; i++) {
        char id[32];
        snprintf(id, sizeof id, "%s%d", station, i);
        double angle = 18 + 6 * i;
        tracks[i] = lay(world, id, throat, PIECES(ARC(60, angle), ARC(60, -angle), STRAIGHT(260)));
        add_stop(world, id, tracks[i], 240, 100, station);
    }
}

Test(busy, trains_that_all_want_a_long_single_line_at_once_do_not_take_it_one_by_one) {
    enum { COUNT = 10 };
    TrackId east[COUNT], west[COUNT];
    lay_line(5000);
    lay_yard("east", pose_at(4600, 0, 0), east, COUNT);
    lay_yard("west", pose_at(400, 0, 180), west, COUNT);
    for (int i = 0; i < COUNT; i++) {
        bool starts_east = i % 2;
        TrainId train = add_with_speed(backward_at(starts_east ? east[i] : west[i], 150), 20, 0);
        give_orders_like(world, train, starts_east ? "@west @east" : "@east @west",
                         (Order){.dwell = 30}, true);
    }
    run(3600);
    /* The line takes 230 s, so one at a time would make about 15. */
    cr_assert_geq(count_of_all(EVENT_ARRIVED), 70);
}

/* A train finds the direct line in use the other way for 200 s. True if it takes the other line,
 * whose two legs each add that much, and keeps to it. */
static bool takes_longer_line(double leg) {
    scene_replace(world_create(TICK_RATE, 0));
    TrackId line = lay_line(5000);
    TrackId longer = lay(world, "longer", pose_at(500, 0, 0),
                         PIECES(ARC(50, 90), STRAIGHT(leg), ARC(50, -90), STRAIGHT(3800),
                                ARC(50, -90), STRAIGHT(leg), ARC(50, 90)));
    add_stop(world, "east", line, 4900, 100, NULL);
    add_stop(world, "west", line, 100, 100, NULL);
    TrainId first = add_with_speed(backward_at(line, 4400), 20, 0);
    TrainId second = add_with_speed(forward_at(line, 200), 20, 0);
    give_orders(world, first, "west");
    give_orders(world, second, "east");
    run(100);
    bool is_on_longer = train_head(train_of(second)).track == longer;
    run_until(second, EVENT_ARRIVED);
    return is_on_longer && count_events(second, EVENT_REVERSED) == 0;
}

Test(busy, a_longer_line_is_taken_if_that_clearly_beats_waiting_for_the_shorter) {
    cr_assert(takes_longer_line(200));
    cr_assert(takes_longer_line(600));
    cr_assert(takes_longer_line(900));
    cr_assert_not(takes_longer_line(2500));
}

/* How long an express takes along a one-way line, with or without a freight ahead of it. */
static double express_seconds(bool with_freight, int priority) {
    scene_replace(world_create(TICK_RATE, 0));
    TrackId line = lay_line(9000);
    make_one_way(line);
    make_one_way(lay_loop(2500, 400));
    add_stop(world, "end", line, 8900, 100, NULL);
    add_stop(world, "yard", line, 8500, 100, NULL);
    TrainId express = add_with_speed(forward_at(line, 100), 40, 0);
    give_orders(world, express, "end");
    if (with_freight)
        give_orders(world, add_with_speed(forward_at(line, 2300), 10, priority), "yard");
    return run_until(express, EVENT_ARRIVED);
}

Test(busy, a_train_of_lower_priority_waits_to_be_overtaken) {
    double alone = express_seconds(false, 0);
    cr_assert_lt(express_seconds(true, -1), alone + 15);
}

Test(busy, the_lowest_priority_is_not_starved_at_a_merge) {
    TrackId oval = lay_oval(), side = lay_loop(200, 600);
    make_one_way(oval);
    make_one_way(side);
    add_stop(world, "main", oval, 600, 100, NULL);
    add_stop(world, "side", side, 450, 100, NULL);
    add_stop(world, "far", oval, 1800, 100, NULL);
    for (int i = 0; i < 8; i++) {
        TrainId train = add_regular(3, forward_at(oval, 2000 + 90 * i), false, "~main far");
        world_set_priority(world, train, 100);
    }
    world_set_priority(world, add_regular(3, forward_at(side, 300), false, "side far"), -100);
    expect_all_keep_arriving(1800, 5);
}

Test(busy, a_debtor_waits_for_budget_and_other_owners_do_not) {
    WorkBudget budget = {0};
    Text *greedy = text_new("greedy"), *modest = text_new("modest");
    work_budget_renew(&budget, 100);
    work_budget_charge(&budget, greedy, 1000);
    cr_assert_not(work_budget_allows(&budget, modest), "the tick's budget is spent");
    int ticks = 0;
    for (; !work_budget_allows(&budget, greedy); ticks++) {
        work_budget_renew(&budget, 100);
        cr_assert(work_budget_allows(&budget, modest) && work_budget_allows(&budget, NULL));
    }
    cr_assert_eq(ticks, 9);
    work_budget_free(&budget);
    text_release(greedy);
    text_release(modest);
}

Test(busy, a_train_whose_goal_is_blocked_waits_in_the_loop) {
    TrackId line = lay_line(3000);
    lay_loop(1000, 350);
    add_stop(world, "end", line, 2850, 120, NULL);
    add_train(world, "parked", 4, forward_at(line, 2890));
    TrainId train = add_regular(4, forward_at(line, 200), true, "end");
    run(1500);
    cr_assert_eq(count_events(train, EVENT_REVERSED), 0);
    cr_assert_eq(train_of(train)->status, STATUS_WAITING);
}

Test(busy, a_train_whose_platforms_are_all_parked_on_comes_to_rest) {
    TrackId oval = lay_oval(), loop = lay_loop(200, 400);
    add_stop(world, "main", oval, 400, 120, "town");
    add_stop(world, "side", loop, 200, 120, "town");
    add_train(world, NULL, 4, forward_at(oval, 440));
    add_train(world, NULL, 4, forward_at(loop, 240));
    TrainId train = add_train(world, "late", 4, forward_at(oval, OVAL_HALF + 400));
    give_orders(world, train, "@town");
    run(900);
    double odometer = train_of(train)->motion.odometer;
    run(900);
    cr_assert_eq(train_of(train)->motion.odometer, odometer);
}

Test(busy, a_train_stands_aside_no_further_than_it_must) {
    TrackId line = lay_line(8000),
            branch = try_lay_beside(world, NULL, pose_at(1000, 0, 0), 400, false);
    add_stop(world, "west", line, 100, 100, NULL);
    add_stop(world, "mine", branch, 300, 100, NULL);
    TrainId out = add_train(world, "out", 3, forward_at(line, 130));
    TrainId back = add_train(world, "back", 3, backward_at(branch, 270));
    give_orders(world, out, "mine");
    give_orders(world, back, "west");
    run(600);
    cr_assert_eq(count_of_all(EVENT_ARRIVED), 2);
    cr_assert_lt(train_of(out)->motion.odometer + train_of(back)->motion.odometer, 2 * 1200 + 400);
}

Test(busy, a_ring_keeps_a_block_free) {
    TrackId oval = lay_oval(),
            feeder = lay(world, "feeder", pose_at(-3000, 0, 0), PIECES(STRAIGHT(3000)));
    make_one_way(oval), make_one_way(feeder);
    add_stop(world, "a", oval, 500, 100, NULL);
    add_stop(world, "b", oval, 1900, 100, NULL);
    for (int i = 1; i <= 4; i++)
        must(world_add_signal(world, &(SignalDef){.place = forward_at(oval, 650 * i)},
                              &(SignalId){0}, &refusal));
    for (int i = 0; i < 4; i++) add_regular(3, forward_at(feeder, 2800 - 200 * i), false, "a b");
    run(1200);
    cr_assert_eq(count_events(NO_ID, EVENT_DEADLOCK), 0);
    cr_assert_geq(count_events(0, EVENT_ARRIVED), 6);
}

Test(busy, a_lock_is_reported_past_a_parked_train_and_again_for_a_newcomer) {
    TrackId line = lay_line(3000);
    add_stop(world, "west", line, 100, 120, NULL);
    add_stop(world, "east", line, 2900, 120, NULL);
    add_train(world, "parked", 4, forward_at(line, 2700));
    add_regular(4, forward_at(line, 800), false, "east");
    TrainId first = add_regular(4, backward_at(line, 2000), false, "west");
    run(600);
    cr_assert_eq(count_events(NO_ID, EVENT_DEADLOCK), 1);
    add_regular(4, backward_at(line, 2300), false, "west");
    world_remove_train(world, first);
    run(600);
    cr_assert_eq(count_events(NO_ID, EVENT_DEADLOCK), 2);
}

Test(busy, priority_is_judged_among_the_trains_that_still_run) {
    TrackId oval = lay_oval();
    make_one_way(oval);
    add_stop(world, "a", oval, 600, 100, NULL);
    add_stop(world, "b", oval, 1800, 100, NULL);
    add_regular(3, forward_at(oval, 100), false, "a b");
    TrainId low = add_regular(3, forward_at(oval, 1500), false, "b a");
    world_set_priority(world, low, -5);
    run(10);
    cr_assert_eq(world->railway.least_priority, -5);
    world_remove_train(world, low);
    run(300);
    cr_assert_eq(world->railway.least_priority, 0);
}

Test(busy, a_long_train_with_only_waypoints_by_a_turnout_keeps_moving) {
    TrackId line = lay_line(3000);
    lay_loop(1000, 600);
    add_stop(world, "a", line, 1020, 10, NULL);
    add_stop(world, "b", line, 1060, 10, NULL);
    TrainId train = add_train(world, "long", 10, forward_at(line, 500));
    give_orders_like(world, train, "~a ~b", (Order){0}, true);
    run(600);
    cr_assert_geq(count_events(train, EVENT_PASSED), 10);
}

Test(busy, toy_trains_pass_in_a_loop_of_their_own_scale) {
    Settings settings = world->railway.settings;
    settings.clearance = settings.headroom = 0.1;
    must(world_set_settings(world, settings, &refusal));
    TrackId line = lay_line(10);
    lay(world, "loop", pose_at(4, 0, 0),
        PIECES(ARC(0.5, 35), ARC(0.5, -35), STRAIGHT(0.6), ARC(0.5, -35), ARC(0.5, 35)));
    add_stop(world, "west", line, 0.5, 0.5, NULL);
    add_stop(world, "east", line, 9.5, 0.5, NULL);
    const Car cars[] = {{.length = 0.2, .bogie_spacing = 0.14, .engine = true},
                        {.length = 0.2, .bogie_spacing = 0.14, .engine = false}};
    for (int i = 0; i < 2; i++) {
        TrainDef def = train_def(NULL, 2, i ? backward_at(line, 9.3) : forward_at(line, 0.7));
        def.cars = cars;
        def.performance.max_speed = 1;
        give_orders_like(world, try_add_train(world, def), i ? "west east" : "east west",
                         (Order){.dwell = 2}, true);
    }
    expect_all_keep_arriving(300, 8);
}

Test(busy, a_crowded_platform_is_shared_by_both_lines_that_lead_to_it) {
    TrackId oval = lay_oval(), side = lay_loop(100, 600);
    make_one_way(oval);
    make_one_way(side);
    add_stop(world, "platform", oval, 760, 90, NULL);
    add_stop(world, "main", oval, 400, 10, NULL);
    add_stop(world, "side", side, 300, 10, NULL);
    for (int i = 0; i < 4; i++) {
        give_orders_like(world, add_train(world, NULL, 4, forward_at(oval, 280 + 95 * i)),
                         "platform ~main", (Order){.dwell = 45}, true);
        give_orders_like(world, add_train(world, NULL, 4, forward_at(side, 180 + 95 * i)),
                         "platform ~side", (Order){.dwell = 45}, true);
    }
    expect_all_keep_arriving(2400, 3);
}
