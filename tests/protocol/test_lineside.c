/* Signals, and turnouts that are set by hand. */
#include <stdio.h>

#include "tests/protocol/yard.h"

YARD_SUITE(lineside);

static void put_signal(const char *id, const char *track, double at, const char *more) {
    CALL(boss, "add_signal", "'id':'%s','track':'%s','at':%g%s", id, track, at, more);
}

static const char *aspect_of(const char *id) {
    client_catch_up(boss);
    return text_at(json_at(json_at(boss->mirror, "signals"), id), "aspect");
}

static const cJSON *first_turnout(void) {
    client_catch_up(boss);
    const cJSON *junction = json_at(boss->mirror, "junctions")->child;
    while (count_at(junction, "sides/0") + count_at(junction, "sides/1") < 3)
        junction = junction->next;
    return junction;
}

/* "branch" leaves "main" at 1,000 m. */
static void lay_fork(void) {
    lay_straight("main", 0, 0, 2000, "");
    CALL(boss, "lay_track",
         "'id':'branch','from':{'track':'main','at':1000},'pieces':[{'radius':200,'angle':20},{'"
         "length':500}]");
    put_stop("west", "main", 100, "");
    put_stop("east", "main", 1900, "");
}

#define FOR_MAIN "{'track':'main','at':1000,'direction':'forward'}"
#define FOR_BRANCH "{'track':'branch','at':0,'direction':'forward'}"

static const char *try_lock(Client *client, const char *legs) {
    char id[32];
    snprintf(id, sizeof id, "%s", first_turnout()->string);
    return client_try(client, "set_junction", "'junction':'%s','lock':[%s]", id, legs);
}

#define LOCK(legs) cr_assert_str_eq(try_lock(boss, legs), "ok")

Test(lineside, a_driver_waits_clear_of_a_turnout_that_is_locked_against_it) {
    lay_fork();
    LOCK(FOR_MAIN);
    put_train("t", "branch", 400, ",'direction':'backward'");
    put_train("through", "main", 100, "");
    CALL(boss, "drive", "'train':'t','speed':20");
    run_for(60);
    expect_text(train_state("t"), "why/cause", "turnout");
    expect_about(number_at(train_state("t"), "head/at"), 37, 4);
    send_once("through", "{'stop':'east'}");
    await_event("through", "arrived");
    LOCK("");
    run_for(100);
    expect_text(train_state("t"), "why/cause", "buffer");
}

Test(lineside, a_scheduled_train_sets_off_when_the_lock_is_changed) {
    lay_fork();
    put_train("t", "main", 100, "");
    send_once("t", "{'stop':'east'}");
    run_for(10);
    LOCK(FOR_BRANCH);
    expect_text(await_event("t", "no_route"), "why/cause", "turnout");
    run_for(100);
    cr_assert_lt(number_at(train_state("t"), "head/at"), 1000);
    cr_assert_str_eq(try_lock(boss, FOR_BRANCH "," FOR_MAIN), "invalid_params");
    LOCK(FOR_MAIN);
    await_event("t", "arrived");
    CALL(boss, "remove_track", "'track':'branch'");
}

Test(lineside, a_hold_that_comes_too_late_stops_only_the_next_train) {
    lay_straight("main", 0, 0, 4000, "");
    put_stop("far", "main", 3900, "");
    put_stop("near", "main", 3500, "");
    put_signal("g", "main", 1500, "");
    put_train("first", "main", 300, "");
    put_train("second", "main", 100, "");
    send_once("first", "{'stop':'far'}");
    send_once("second", "{'stop':'near'}");
    while (number_at(train_state("first"), "head/at") < 1300) run_for(1);
    CALL(boss, "set_signal", "'signal':'g','hold':true");
    cr_assert_str_eq(aspect_of("g"), "clear");
    await_event("first", "arrived");
    cr_assert_str_eq(aspect_of("g"), "stop");
    expect_text(train_state("second"), "why/signal", "g");
    CALL(boss, "remove_signal", "'signal':'g'");
    await_event("second", "arrived");
}

Test(lineside, signals_follow_their_track_when_a_part_is_lifted) {
    lay_straight("main", 0, 0, 3000, "");
    put_signal("before", "main", 500, "");
    put_signal("within", "main", 1500, "");
    put_signal("after", "main", 2500, ",'hold':true,'meta':{'n':1}");
    CALL(boss, "lift_track", "'track':'main','from':1000,'to':2000,'id':'rest'");
    const cJSON *signals = json_at(boss->mirror, "signals");
    cr_assert(cJSON_GetArraySize(signals) == 2 && number_at(signals, "after/at") == 500);
    expect_text(signals, "after/track", "rest");
    CALL(boss, "remove_track", "'track':'rest'");
    cr_assert_eq(count_at(boss->mirror, "signals"), 1);
}

Test(lineside, an_engine_enters_an_occupied_block_to_couple_but_not_past_a_hold) {
    lay_straight("main", 0, 0, 900, "");
    put_signal("g", "main", 300, "");
    put_signal("close", "main", 438, ",'hold':true");
    put_train("t", "main", 100, "");
    put_train("w", "main", 500, ",'powered':false");
    send_once("t", "{'couple':'w'}");
    run_for(120);
    expect_text(train_state("t"), "status", "waiting");
    expect_about(number_at(train_state("t"), "head/at"), 435, 3);
    CALL(boss, "set_signal", "'signal':'close','hold':false");
    await_event("t", "coupled");
}

Test(lineside, a_signalled_ring_with_one_block_to_spare_keeps_running) {
    CALL(boss, "lay_track",
         "'id':'ring','from':{'x':0,'y':0,'heading':0},'one_way':true,'pieces':[{'radius':400,'"
         "angle':360}]");
    put_stop("a", "ring", 200, "");
    put_stop("b", "ring", 1400, "");
    for (int i = 0; i < 6; i++) {
        char id[16];
        snprintf(id, sizeof id, "t%d", i);
        put_signal(id, "ring", 400 * (i + 1), "");
        if (i == 5) break;
        put_train(id, "ring", 400 * i + 100, "");
        send_round(id, "{'stop':'a'},{'stop':'b'}");
    }
    run_for(1800);
    cr_assert_geq(events_seen("t0", "arrived", NULL), 4);
    cr_assert_eq(events_seen(NULL, "deadlock", NULL), 0);
}

Test(lineside, a_rival_can_neither_signal_nor_lock_anothers_line) {
    lay_fork();
    CALL(boss, "set_owner", "'track':'main','owner':'ann'");
    Client *ann = rig_join(yard, (Caller){.role = ROLE_PLAYER, .player = "ann"});
    Client *bob =
        rig_join(yard, (Caller){.role = ROLE_PLAYER, .player = "bob", .quota.signals = 1});
    CALL(bob, "add_signal", "'id':'old','track':'main','at':500");
    REFUSED("limit", "", bob, "add_signal", "'track':'branch','at':300");
    CALL(boss, "set_world", "'access':'owner'");
    REFUSED("forbidden", "signal", bob, "set_signal", "'signal':'old','hold':true");
    CALL(ann, "remove_signal", "'signal':'old'");
    REFUSED("forbidden", "track", bob, "add_signal", "'track':'main','at':500");
    cr_assert_str_eq(try_lock(bob, FOR_BRANCH), "forbidden");
    cr_assert_str_eq(try_lock(ann, FOR_BRANCH), "ok");
}

/* "t" comes from the branch, where its signal is too near the turnout, and "parked" fills the
 * block. */
static void send_to_a_fouling_signal(void) {
    put_signal("late", "branch", 10, ",'direction':'backward'");
    put_train("parked", "main", 400, "");
    put_train("t", "branch", 400, ",'direction':'backward'");
    send_once("t", "{'stop':'west'}");
    run_for(120);
}

Test(lineside, a_train_goes_up_to_a_signal_that_fouls_a_line_which_nobody_needs) {
    lay_fork();
    send_to_a_fouling_signal();
    expect_text(train_state("t"), "why/signal", "late");
    expect_about(number_at(train_state("t"), "head/at"), 10.5, 0.01);
    CALL(boss, "remove_train", "'train':'parked'");
    await_event("t", "arrived");
}

Test(lineside, a_train_hangs_back_from_such_a_signal_while_others_need_the_line) {
    lay_fork();
    put_stop("middle", "main", 700, ",'length':100");
    put_train("shuttle", "main", 1800, "");
    send_round("shuttle", "{'stop':'middle'},{'stop':'east'}");
    send_to_a_fouling_signal();
    run_for(600);
    cr_assert_gt(number_at(train_state("t"), "head/at"), 30);
    cr_assert_eq(events_seen("t", "reversed", NULL), 0);
    cr_assert_geq(events_seen("shuttle", "arrived", NULL), 8);
}
