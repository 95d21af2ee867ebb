/* Limits, optional orders, branches, timetables, and edits to a schedule under way. */
#include <stdio.h>

#include "tests/protocol/yard.h"

YARD_SUITE(orders);

/* Lines "a", "b" and "c", each with a train of its name at 100 m, and stops "a1" at 500 m and so
 * on. */
static void lay_three_lines(const char *first_stop) {
    for (const char *const *name = (const char *const[]){"a", "b", "c", NULL}; *name; name++) {
        char id[8];
        lay_straight(*name, 0, 10 * (**name - 'a'), 1200, "");
        snprintf(id, sizeof id, "%s1", *name);
        put_stop(id, *name, 500, first_stop);
        snprintf(id, sizeof id, "%s2", *name);
        put_stop(id, *name, 1000, "");
        put_train(*name, *name, 100, "");
    }
}

/* Three trains on sidings, a mine for one, and a mill beyond it. */
static void lay_mine(void) {
    lay_straight("main", 0, 0, 6000, "");
    for (int i = 0; i < 3; i++) {
        char id[] = {(char)('a' + i), 0};
        lay_loop(id, "main", 100 + 400 * i, 300);
        put_train(id, id, 180, "");
    }
    put_stop("mine", "main", 2000, ",'limit':1");
    put_stop("mill", "main", 5500, "");
}

Test(orders, places_go_by_priority_and_then_by_longest_wait) {
    lay_mine();
    CALL(boss, "set_stop", "'stop':'mine','limit':0");
    CALL(boss, "set_train", "'train':'a','priority':5");
    for (const char *const *id = (const char *const[]){"c", "b", "a", NULL}; *id; id++) {
        send_once(*id, "{'stop':'mine'},{'stop':'mill'}");
        run_for(10);
        expect_text(train_state(*id), "status", "waiting");
        expect_text(train_state(*id), "why/cause", "stop_full");
    }
    CALL(boss, "set_stop", "'stop':'mine','limit':1");
    expect_text(await_event(NULL, "arrived"), "train", "a");
    cr_assert_eq(number_at(train_state("c"), "odometer"), 0);
    run_for(2);
    cr_assert_str_neq(text_at(train_state("c"), "why/cause"), "stop_full");
    expect_text(train_state("b"), "why/cause", "stop_full");
}

Test(orders, lowering_a_limit_sends_no_train_away) {
    lay_mine();
    CALL(boss, "set_stop", "'stop':'mine','limit':null");
    send_once("c", "{'stop':'mine'}");
    run_for(5);
    CALL(boss, "set_stop", "'stop':'mine','limit':0");
    await_event("c", "arrived");
}

Test(orders, a_train_waits_at_its_last_stop_for_a_place_at_the_next) {
    lay_mine();
    put_stop("gate", "main", 1500, "");
    send_once("c", "{'stop':'mine','hold':true},{'stop':'mill'}");
    send_once("b", "{'stop':'gate'},{'stop':'mine'}");
    run_for(300);
    expect_text(train_state("b"), "why/cause", "stop_full");
    expect_about(number_at(train_state("b"), "head/at"), 1530, 0.01);
    CALL(boss, "release", "'train':'c'");
    expect_text(await_event("b", "arrived"), "stop", "mine");
}

Test(orders, two_trains_can_swap_between_full_stops) {
    lay_straight("main", 0, 0, 3000, "");
    lay_loop("loop", "main", 1300, 400);
    put_stop("west", "main", 100, ",'limit':1");
    put_stop("east", "main", 2900, ",'limit':1");
    put_train("a", "main", 130, "");
    put_train("b", "main", 2870, ",'direction':'backward'");
    send_round("a", "{'stop':'west'},{'stop':'east'}");
    send_round("b", "{'stop':'east'},{'stop':'west'}");
    run_for(1800);
    cr_assert(events_seen("a", "arrived", NULL) > 6 && events_seen("b", "arrived", NULL) > 6);
}

Test(orders, a_place_that_one_train_cannot_reach_goes_to_another) {
    lay_three_lines(",'station':'S','limit':1");
    CALL(boss, "set_stop", "'stop':'a1','limit':0");
    CALL(boss, "set_stop", "'stop':'c1','station':null");
    CALL(boss, "set_train", "'train':'a','priority':9");
    send_once("a", "{'station':'S'}");
    send_once("b", "{'station':'S'}");
    await_event("b", "arrived");
    expect_text(train_state("a"), "why/cause", "stop_full");
    CALL(boss, "set_stop", "'stop':'a1','limit':1");
    await_event("a", "arrived");
}

Test(orders, an_optional_order_is_passed_over_for_want_of_a_route_or_a_place) {
    lay_three_lines(",'limit':0");
    send_once(
        "a",
        "{'stop':'b2','optional':true},{'via':'c1','optional':true},{'stop':'a1','optional':true},"
        "{'stop':'a2','meta':{'load':3}},{'stop':'b1','optional':true}");
    cr_assert_eq(number_at(await_event("a", "arrived"), "order"), 3);
    run_for(2);
    expect_text(train_state("a"), "status", "idle");
    cr_assert_eq(number_at(train_state("a"), "schedule/orders/3/meta/load"), 3);
    cr_assert_eq(events_seen("a", "no_route", NULL), 0);
}

Test(orders, with_every_other_order_closed_a_train_waits_and_does_not_arrive_again) {
    lay_three_lines(",'limit':0");
    put_stop("a3", "a", 300, ",'limit':0");
    send_round("a", "{'stop':'a1','optional':true},{'stop':'a3','optional':true},{'stop':'a2'}");
    run_for(300);
    cr_assert_eq(events_seen("a", "arrived", NULL), 1);
    expect_text(train_state("a"), "why/cause", "stop_full");
    CALL(boss, "set_stop", "'stop':'a3','limit':1");
    expect_text(await_event("a", "arrived"), "stop", "a3");
}

Test(orders, release_branches_once_the_dwell_is_over) {
    lay_three_lines("");
    put_stop("a3", "a", 200, "");
    send_round("a", "{'stop':'a1','hold':true,'dwell':30},{'stop':'a2'},{'stop':'a3'}");
    double arrival = event_seconds(await_event("a", "arrived"));
    expect_text(train_state("a"), "why/cause", "hold");
    REFUSED("invalid_params", "order", boss, "release", "'train':'a','order':3");
    CALL(boss, "release", "'train':'a','order':2");
    expect_about(number_at(train_state("a"), "why/until"), arrival + 30, 0.01);
    cr_assert_eq(number_at(await_event("a", "departed"), "order"), 0);
    cr_assert_eq(number_at(await_event("a", "arrived"), "order"), 2);
    expect_text(await_event("a", "arrived"), "stop", "a1");
}

Test(orders, a_headway_lets_trains_go_in_the_order_in_which_they_became_ready) {
    lay_three_lines(",'station':'S'");
    send_round("a", "{'station':'S','headway':300,'dwell':20},{'stop':'a2'}");
    send_round("b", "{'station':'S','headway':300,'dwell':10},{'stop':'b2'}");
    send_round("c", "{'station':'S','headway':300},{'stop':'c2'}");
    run_for(100);
    expect_text(train_state("a"), "why/cause", "headway");
    run_for(300);
    cr_assert(events_seen("b", "departed", "b1") == 1 && events_seen("a", "departed", "a1") == 0);
    run_for(3000);
    cr_assert(events_seen("a", "departed", "a1") == 4 && events_seen("b", "departed", "b1") == 4 &&
              events_seen("c", "departed", "c1") == 4);
}

Test(orders, a_train_within_its_tolerance_keeps_its_slot) {
    lay_three_lines("");
    send_once("a",
              "{'stop':'a1','depart_at':30,'depart_every':600,'late_tolerance':15},{'stop':'a2'}");
    send_once("b",
              "{'stop':'b1','depart_at':30,'depart_every':600,'late_tolerance':5},{'stop':'b2'}");
    expect_about(event_seconds(await_event("a", "departed")), 42, 1);
    expect_text(train_state("b"), "why/cause", "timetable");
    cr_assert_eq(number_at(train_state("b"), "why/until"), 630);
}

Test(orders, a_schedule_may_go_on_naming_a_stop_that_is_gone) {
    lay_three_lines("");
    send_round("a", "{'stop':'a1'},{'stop':'a2'}");
    CALL(boss, "remove_stop", "'stop':'a2'");
    send_round("a", "{'stop':'a1','dwell':9},{'via':'a2'}");
    REFUSED("not_found", "orders[0].stop", boss, "set_schedule",
            "'train':'b','orders':[{'stop':'a2'}]");
    REFUSED("not_found", "orders[0].station", boss, "set_schedule",
            "'train':'a','orders':[{'station':'a2'}]");
}

static double resumes_at(const char *orders) {
    CALL(
        boss, "set_schedule",
        "'train':'a','order':2,'orders':[{'stop':'a1'},{'stop':'b1'},{'stop':'a1'},{'stop':'c1'}]");
    CALL(boss, "set_schedule", "'train':'a','resume':true,'orders':[%s]", orders);
    return number_at(train_state("a"), "order");
}

Test(orders, resume_finds_the_same_visit_to_a_stop_that_is_named_twice) {
    lay_three_lines("");
    cr_assert_eq(resumes_at("{'stop':'a1'},{'stop':'b1'},{'stop':'a1'},{'stop':'c1'}"), 2);
    cr_assert_eq(
        resumes_at(
            "{'stop':'a2'},{'stop':'b2'},{'stop':'a1'},{'stop':'b1'},{'stop':'a1'},{'stop':'c1'}"),
        4);
    cr_assert_eq(resumes_at("{'stop':'a1'},{'stop':'a1'},{'stop':'c1'}"), 1);
    cr_assert_eq(resumes_at("{'stop':'a1'},{'stop':'c1'},{'stop':'a1'},{'stop':'b1'}"), 0);
    cr_assert_eq(resumes_at("{'stop':'a1'},{'stop':'a2'},{'stop':'a1'},{'stop':'b2'}"), 2);
}

Test(orders, each_long_wait_is_reported_once) {
    lay_three_lines("");
    CALL(boss, "set_world", "'delayed_after':100");
    put_train("parked", "a", 400, "");
    put_train("further", "a", 800, "");
    send_once("a", "{'stop':'a2'}");
    run_for(90);
    expect_text(train_state("a"), "why/cause", "train");
    cr_assert_eq(events_seen("a", "delayed", NULL), 0);
    run_for(1000);
    cr_assert_eq(events_seen("a", "delayed", NULL), 1);
    CALL(boss, "remove_train", "'train':'parked'");
    run_for(1000);
    cr_assert_eq(events_seen("a", "delayed", NULL), 2);
}

Test(orders, a_held_train_is_parked_after_a_quarter_of_an_hour) {
    lay_three_lines("");
    send_once("a", "{'stop':'a1','hold':true},{'stop':'a2'}");
    await_event("a", "arrived");
    const Train *train = railway_train(&yard->world->railway, 0);
    run_for(899);
    cr_assert_not(train_is_parked(train));
    run_for(2);
    cr_assert(train_is_parked(train) && world_is_still(yard->world));
    CALL(boss, "release", "'train':'a'");
    await_event("a", "arrived");
}
