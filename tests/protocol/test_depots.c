#include "tests/protocol/yard.h"

static void set_up(void) {
    yard_open();
    lay_straight("main", 0, 0, 3000, "");
    put_stop("shed", "main", 1500, ",'depot':true");
    put_stop("west", "main", 100, "");
    put_stop("east", "main", 2900, ",'depot':true");
}

TestSuite(depots, .init = set_up, .fini = yard_close);

static void store(const char *id, const char *more) {
    CALL(boss, "add_train", "'id':'%s','stop':'shed','cars':[{'length':20,'count':3}]%s", id, more);
}

static void expect_stored(const cJSON *train, const char *depot) {
    expect_text(train, "status", "stored");
    expect_text(train, "depot", depot);
    cr_assert(!json_at(train, "head") && !json_at(train, "bogies") && !json_at(train, "turnouts") &&
              !json_at(train, "path"));
}

Test(depots, a_train_comes_out_the_cheaper_way_with_its_first_car_leading) {
    store("t", "");
    expect_stored(train_state("t"), "shed");
    cr_assert_null(json_at(train_state("t"), "why"));
    send_once("t", "{'stop':'west'},{'stop':'shed','dwell':50},{'stop':'east'}");
    await_event("t", "departed");
    expect_text(train_state("t"), "head/direction", "backward");
    await_event("t", "arrived");
    double arrival = event_seconds(await_event("t", "arrived"));
    expect_stored(train_state("t"), "shed");
    expect_text(train_state("t"), "why/cause", "dwell");
    expect_about(event_seconds(await_event("t", "departed")), arrival + 50, 1);
    cr_assert(cJSON_IsFalse(json_at(train_state("t"), "reversed")));
    await_event("t", "arrived");
    cr_assert_eq(events_seen("t", "reversed", NULL), 1);
    run_for(2);
    cr_assert(world_is_still(yard->world));
}

Test(depots, a_train_that_never_stops_does_not_keep_another_inside_for_good) {
    put_stop("far", "main", 2500, "");
    lay_loop("loop", "main", 300, 300);
    put_stop("yard", "loop", 150, "");
    put_train("shuttle", "main", 200, "");
    send_round("shuttle", "{'stop':'far'},{'stop':'west'}");
    run_for(20);
    store("t", "");
    send_once("t", "{'stop':'yard'}");
    cr_assert_lt(event_seconds(await_event("t", "arrived")), 1800);
}

Test(depots, a_direction_holds_for_the_first_time_only) {
    store("t", ",'direction':'backward','can_reverse':false");
    send_once("t", "{'stop':'east'}");
    expect_text(await_event("t", "no_route"), "why/cause", "cannot_reverse");
    expect_stored(train_state("t"), "shed");
    CALL(boss, "set_train", "'train':'t','can_reverse':true");
    await_event("t", "arrived");
    CALL(boss, "set_train", "'train':'t','can_reverse':false");
    send_once("t", "{'stop':'shed'},{'stop':'east'}");
    await_event("t", "arrived");
    await_event("t", "arrived");
}

Test(depots, trains_come_out_in_turn_and_one_with_no_route_holds_nobody_up) {
    lay_straight("island", 0, 100, 200, "");
    put_stop("lost", "island", 100, "");
    for (const char *const *id = (const char *const[]){"a", "b", "c", "d", NULL}; *id; id++)
        store(*id, "");
    send_once("a", "{'stop':'lost'}");
    for (const char *const *id = (const char *const[]){"d", "c", "b", NULL}; *id; id++) {
        send_once(*id, "{'stop':'east'}");
        run_for(1);
    }
    expect_text(train_state("b"), "why/cause", "train");
    expect_text(train_state("b"), "waiting_for/0", "c");
    expect_text(await_event(NULL, "departed"), "train", "c");
    expect_text(await_event(NULL, "departed"), "train", "b");
    run_for(600);
    cr_assert_eq(events_seen(NULL, "arrived", "east"), 3);
}

Test(depots, other_trains_run_through_and_none_comes_out_under_them) {
    store("t", "");
    put_train("other", "main", 1520, "");
    send_once("t", "{'stop':'east'}");
    run_for(60);
    expect_text(train_state("t"), "waiting_for/0", "other");
    send_once("other", "{'stop':'west'}");
    await_event("t", "arrived");
    send_once("other", "{'via':'shed'},{'stop':'east'}");
    await_event("other", "passed");
    expect_text(await_event("other", "arrived"), "stop", "east");
}

Test(depots, an_order_for_its_own_depot_is_served_without_coming_out) {
    store("t", "");
    send_round("t", "{'stop':'shed','hold':true},{'stop':'west'}");
    await_event("t", "arrived");
    expect_stored(train_state("t"), "shed");
    cr_assert_eq(events_seen("t", "departed", NULL), 0);
    CALL(boss, "release", "'train':'t'");
    expect_text(await_event("t", "arrived"), "stop", "west");
}

Test(depots, edits_respect_stored_trains) {
    store("t", "");
    REFUSED("occupied", "stop", boss, "remove_stop", "'stop':'shed'");
    REFUSED("occupied", "track", boss, "remove_track", "'track':'main'");
    REFUSED("occupied", "track", boss, "lift_track", "'track':'main','from':1540,'to':1600");
    REFUSED("invalid_params", "train", boss, "drive", "'train':'t','speed':5");
    REFUSED("does_not_fit", "cars", boss, "set_train",
            "'train':'t','cars':[{'length':20,'count':100}]");
    CALL(boss, "set_train", "'train':'t','cars':[{'length':20,'count':9}]");
    CALL(boss, "lift_track", "'track':'main','from':500,'to':600");
    CALL(boss, "set_world", "'clearance':4");
    CALL(boss, "find_route", "'train':'t','stop':'east'");
    expect_about(number_at(boss->reply, "result/length"), 1400, 0.01);
    CALL(boss, "transaction",
         "'commands':[{'method':'remove_train','params':{'train':'t'}},{'method':'remove_stop','"
         "params':{'stop':'shed'}}]");
}

Test(depots, every_kind_of_subscriber_follows_a_train_in_and_out) {
    Client *mover = rig_admin(yard), *local = rig_admin(yard);
    CALL(mover, "subscribe", "'detail':'motion'");
    CALL(local, "subscribe", "'every':7,'region':{'min_x':2890,'min_y':-5,'max_x':2910,'max_y':5}");
    store("t", "");
    send_round("t", "{'stop':'east','dwell':20},{'stop':'shed','dwell':20}");
    for (int lap = 0; lap < 2; lap++) {
        await_event("t", "departed");
        run_for(5);
        cr_assert(json_at(mover->mirror, "trains/t/path") &&
                  !json_at(mover->mirror, "trains/t/depot") &&
                  !json_at(mover->mirror, "trains/t/why"));
        cr_assert_null(json_at(local->mirror, "trains/t"));
        await_event("t", "arrived");
        run_for(5);
        expect_stored(json_at(mover->mirror, "trains/t"), "east");
        expect_stored(json_at(local->mirror, "trains/t"), "east");
        await_event("t", "arrived");
    }
}

Test(depots, a_running_train_costs_a_motion_subscriber_no_new_field) {
    Client *mover = rig_admin(yard);
    CALL(mover, "subscribe", "'detail':'motion'");
    put_train("t", "main", 200, "");
    send_once("t", "{'via':'shed'},{'stop':'east'}");
    run_for(5);
    mover->received.length = 0;
    await_event("t", "passed");
    cr_assert(strstr(mover->received.bytes, "\"status\""));
    cr_assert(!strstr(mover->received.bytes, "why") && !strstr(mover->received.bytes, "depot"));
}
