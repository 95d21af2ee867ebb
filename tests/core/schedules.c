/* Schedules, timetables and driving. */
#include <stdio.h>

#include "tests/core/scene.h"

static TrackId line;
static TrainId train;

static void open_line(void) {
    scene_open();
    line = lay_line(3000);
    add_stop(world, "west", line, 300, 100, NULL);
    add_stop(world, "middle", line, 1000, 100, NULL);
    add_stop(world, "east", line, 2000, 100, NULL);
    train = add_train(world, "t", 2, forward_at(line, 100));
}

TestSuite(schedules, .init = open_line, .fini = scene_close);

static double now(void) {
    return (double)world->railway.tick / TICK_RATE;
}

static const char *next_arrival(void) {
    run_until(train, EVENT_ARRIVED);
    return last_event(train, EVENT_ARRIVED)->stop->chars;
}

#define expect_next_arrival(stop) cr_assert(strcmp(next_arrival(), stop) == 0)

Test(schedules, orders_repeat_with_their_dwell) {
    give_orders_like(world, train, "west east", (Order){.dwell = 25}, true);
    expect_next_arrival("west");
    cr_assert_eq(train_of(train)->status, STATUS_DWELLING);
    expect_near(run_until(train, EVENT_DEPARTED), 25, 0.15);
    expect_next_arrival("east");
    expect_next_arrival("west");
}

Test(schedules, a_finished_schedule_leaves_the_train_idle_and_the_world_still) {
    give_orders(world, train, "west middle");
    run(200);
    cr_assert(train_of(train)->status == STATUS_IDLE && world->still);
    expect_head(train, line, 1020);
}

Test(schedules, no_orders_brake_to_a_halt) {
    give_orders(world, train, "east");
    run(20);
    double stops_at = train_head(train_of(train)).at + pow(train_of(train)->motion.speed, 2) / 2;
    give_orders(world, train, "");
    run(21);
    cr_assert_eq(train_of(train)->status, STATUS_IDLE);
    expect_head(train, line, stops_at);
}

Test(schedules, a_train_over_the_centre_moves_up_or_arrives_where_it_stands) {
    TrainId short_of = add_train(world, "short", 2, forward_at(line, 1005));
    TrainId past = add_train(world, "past", 2, forward_at(line, 2035));
    give_orders(world, short_of, "middle");
    give_orders(world, past, "east");
    run(30);
    expect_head(short_of, line, 1020);
    expect_head(past, line, 2035);
    cr_assert(count_events(short_of, EVENT_ARRIVED) == 1 && count_events(past, EVENT_ARRIVED) == 1);
}

Test(schedules, one_that_needs_no_movement_stays_dwelling_in_silence) {
    give_orders_like(world, train, "west west", (Order){0}, true);
    run(60);
    uint64_t events = world->railway.events.last_seq;
    run(60);
    cr_assert_eq(train_of(train)->status, STATUS_DWELLING);
    cr_assert_eq(world->railway.events.last_seq, events);
}

Test(schedules, an_order_whose_stop_is_gone_has_no_route_until_it_is_back) {
    give_orders(world, train, "east");
    run(10);
    world_remove_stop(world, registry_find(&world->railway.stops.registry, "east"), &refusal);
    run(60);
    cr_assert(train_of(train)->status == STATUS_NO_ROUTE && train_of(train)->motion.speed == 0);
    cr_assert_eq(count_events(train, EVENT_NO_ROUTE), 1);
    add_stop(world, "east", line, 2500, 100, NULL);
    run_until(train, EVENT_ARRIVED);
    expect_head(train, line, 2520);
}

Test(schedules, a_hold_lasts_until_the_train_is_released) {
    give_orders_like(world, train, "west east", (Order){.hold = true}, true);
    cr_assert_not(release_train(world, train));
    run(500);
    expect_head(train, line, 320);
    cr_assert_eq(train_of(train)->status, STATUS_DWELLING);
    cr_assert(release_train(world, train));
    cr_assert_lt(run_until(train, EVENT_DEPARTED), 0.3);
}

Test(schedules, a_timetable_sets_when_the_train_leaves) {
    give_orders_like(world, train, "west middle", (Order){.depart_at = 100, .depart_every = 150},
                     true);
    for (int i = 0; i < 3; i++) {
        run_until(train, EVENT_DEPARTED);
        expect_near(now(), 100 + 150 * i, 0.15);
    }
}

Test(schedules, a_headway_spaces_departures_from_a_stop) {
    give_orders_like(world, train, "west middle", (Order){.headway = 400}, true);
    run_until(train, EVENT_DEPARTED);
    double first = now();
    run_until(train, EVENT_DEPARTED);
    run_until(train, EVENT_DEPARTED);
    expect_near(now() - first, 400, 0.25);
}

Test(schedules, a_new_one_starts_over_unless_it_resumes) {
    give_orders(world, train, "west east");
    expect_next_arrival("west");
    run(5);
    const Order *old = train_of(train)->orders.schedule.orders.items;
    Order orders[] = {old[0], old[0], old[1]};
    ScheduleDef def = {.orders = orders, .order_count = COUNT_OF(orders), .resume = true};
    cr_assert(world_set_schedule(world, train, &def, &refusal));
    cr_assert_eq(train_of(train)->orders.current, 2);
    give_orders(world, train, "west east");
    expect_next_arrival("west");
}

Test(schedules, resuming_with_a_new_hold_keeps_a_train_that_is_dwelling) {
    give_orders_like(world, train, "west east", (Order){.dwell = 20}, true);
    expect_next_arrival("west");
    const Order *old = train_of(train)->orders.schedule.orders.items;
    Order orders[] = {old[0], old[1]};
    orders[0].hold = true;
    ScheduleDef def = {.orders = orders, .order_count = COUNT_OF(orders), .resume = true};
    cr_assert(world_set_schedule(world, train, &def, &refusal));
    run(60);
    cr_assert(release_train(world, train));
    expect_next_arrival("east");
}

Test(schedules, an_order_can_be_skipped) {
    expect_refusal(world_skip_order(world, train, &refusal), RAIL_NOT_FOUND);
    give_orders(world, train, "middle east");
    run(10);
    cr_assert(world_skip_order(world, train, &refusal));
    expect_next_arrival("east");
}

Test(schedules, driving_drops_the_schedule_and_stops_at_the_buffer) {
    give_orders(world, train, "middle");
    drive(train, (Drive){.speed = 20});
    run(60);
    cr_assert(train_of(train)->motion.speed == 20 &&
              train_of(train)->orders.schedule.orders.count == 0);
    run(150);
    cr_assert(train_of(train)->motion.speed == 0 && train_head(train_of(train)).at > 2999);
}

Test(schedules, a_driver_runs_over_a_plain_join_up_to_a_closed_curve) {
    TrackId next = lay(world, "next", pose_at_end(world, line), PIECES(STRAIGHT(300), ARC(5, 30)));
    drive(train, (Drive){.speed = 30});
    run(300);
    expect_head(train, next, 300);
}

Test(schedules, driving_back_stops_and_reverses_first) {
    drive(train, (Drive){.speed = 20});
    run(40);
    drive(train, (Drive){.speed = 5, .back = true});
    expect_near(run_until(train, EVENT_REVERSED), 20, 0.25);
    run(10);
    cr_assert(train_of(train)->motion.speed == 5 &&
              train_head(train_of(train)).direction == BACKWARD);
}

static TrackId track_taken(Turn turn) {
    world_remove_train(world, train);
    train = add_train(world, "t", 2, forward_at(line, 400));
    drive(train, (Drive){.speed = 20, .turn = turn});
    run(25);
    return train_head(train_of(train)).track;
}

Test(schedules, a_driver_takes_the_open_leg_that_lies_furthest_that_way) {
    TrackId gentle = lay(world, "gentle", pose_at(500, 0, 0), PIECES(ARC(900, 40)));
    TrackId sharp = lay(world, "sharp", pose_at(500, 0, 0), PIECES(ARC(300, 90)));
    cr_assert_eq(track_taken(TURN_LEFT), sharp);
    cr_assert_eq(track_taken(TURN_RIGHT), line);
    cr_assert_eq(track_taken(TURN_STRAIGHT), line);
    bool taken[3] = {false};
    for (int i = 0; i < 20; i++) taken[track_taken(TURN_RANDOM)] = true;
    cr_assert(taken[line] && taken[gentle] && taken[sharp]);
}

Test(schedules, a_random_driver_may_take_a_turnout_that_is_laid_ahead_of_it) {
    bool turned_off = false;
    for (int i = 0; i < 20 && !turned_off; i++) {
        world_remove_train(world, train);
        train = add_train(world, "t", 2, forward_at(line, 400));
        drive(train, (Drive){.speed = 20, .turn = TURN_RANDOM});
        run(1);
        TrackId spur = lay(world, "spur", pose_at(500, 0, 0), PIECES(ARC(300, 90)));
        run(24);
        turned_off = train_head(train_of(train)).track == spur;
        if (!turned_off) cr_assert(world_remove_track(world, spur, &refusal));
    }
    cr_assert(turned_off);
}

Test(schedules, a_driver_sees_the_next_limit_and_how_far_is_clear) {
    cr_assert(world_set_speed_range(world, line, (SpeedRange){700, 800, 8}, &refusal));
    add_train(world, "parked", 2, forward_at(line, 790));
    drive(train, (Drive){.speed = 30});
    run(22);
    Outlook outlook = world_outlook(world, train);
    double at = train_head(train_of(train)).at;
    cr_assert(outlook.limit == 30 && outlook.next_limit == 8);
    expect_near(at + outlook.next_limit_distance, 700, 0.01);
    cr_assert(at + outlook.authority > 600 && at + outlook.authority <= 747.01);
}

Test(schedules, waypoints_close_together_do_not_slow_a_train) {
    enum { COUNT = 100 };
    Order orders[COUNT];
    for (int i = 0; i < COUNT; i++) {
        char name[16];
        snprintf(name, sizeof name, "gate%d", i);
        add_stop(world, name, line, 1000 + 10 * i, 2, NULL);
        orders[i] = (Order){.kind = ORDER_VIA, .target = text_new(name)};
    }
    ScheduleDef schedule = {.orders = orders, .order_count = COUNT};
    cr_assert(world_set_schedule(world, train, &schedule, &refusal));
    for (int i = 0; i < COUNT; i++) {
        text_release(orders[i].target);
        run_until(train, EVENT_PASSED);
        expect_near(train_of(train)->motion.speed, train_of(train)->stock.performance.max_speed,
                    1e-6);
    }
}
