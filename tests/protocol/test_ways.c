/* Which way a train takes, and why it has none. */
#include "tests/protocol/yard.h"

YARD_SUITE(ways);

#define WEAK ",'traction':{'mass':200000,'force':[[0,60000]],'resistance':[0,0,0]}"

static void lay_line_with_loop(void) {
    lay_straight("main", 0, 0, 4000, "");
    lay_loop("loop", "main", 1000, 2000);
    put_stop("end", "main", 3800, "");
    put_train("t", "main", 100, "");
}

static bool takes(const char *track) {
    CALL(boss, "find_route", "'train':'t','stop':'end'");
    return route_uses(track);
}

Test(ways, by_time_a_train_goes_round_a_slow_line_and_changes_its_mind_when_that_is_mended) {
    lay_line_with_loop();
    CALL(boss, "set_track", "'track':'main','speed_limit':5,'from':1500,'to':2500");
    cr_assert_not(takes("loop"));
    CALL(boss, "set_world", "'route_by':'time'");
    cr_assert(takes("loop"));
    send_once("t", "{'stop':'end'}");
    run_for(2);
    CALL(boss, "set_track", "'track':'main','speed_limit':null,'from':1500,'to':2500");
    CALL(boss, "set_track", "'track':'loop','speed_limit':20");
    await_event("t", "rerouted");
    CALL(boss, "get_route", "'train':'t'");
    cr_assert_not(route_uses("loop"));
}

Test(ways, by_time_a_hill_that_would_stall_the_train_is_the_last_resort) {
    lay_straight("west", 0, 0, 500, "");
    CALL(boss, "lay_track",
         "'id':'hill','from':{'track':'west','at':'end'},'pieces':[{'length':300,'grade':4},{'"
         "length':300,'grade':-4}]");
    lay_straight("east", 1100, 0, 500, "");
    CALL(boss, "lay_track",
         "'id':'round','from':{'track':'west','at':'end'},'pieces':[{'radius':150,'angle':90},{'"
         "length':20000},"
         "{'radius':150,'angle':-180},{'length':20000},{'radius':150,'angle':90}]");
    put_stop("end", "east", 400, "");
    put_train("t", "west", 100, WEAK);
    cr_assert(takes("hill"));
    CALL(boss, "set_world", "'route_by':'time'");
    cr_assert(takes("round"));
    CALL(boss, "remove_track", "'track':'round'");
    cr_assert(takes("hill"));
}

Test(ways, a_preferred_direction_is_a_cost_and_no_ban) {
    lay_line_with_loop();
    CALL(boss, "set_track", "'track':'loop','preferred':'forward'");
    CALL(boss, "set_track", "'track':'main','preferred':'backward'");
    cr_assert(takes("loop"));
    CALL(boss, "set_world", "'wrong_way_penalty':0");
    cr_assert_not(takes("loop"));
    CALL(boss, "set_world", "'wrong_way_penalty':null");
    cr_assert(takes("loop"));
    CALL(boss, "set_track", "'track':'main','preferred':null");
    cr_assert_not(takes("loop"));
}

Test(ways, closing_a_track_to_a_class_turns_trains_away_but_lets_one_on_it_run_off) {
    lay_line_with_loop();
    put_stop("side", "loop", 1000, "");
    put_train("u", "loop", 1500, "");
    send_once("t", "{'stop':'side'}");
    run_for(5);
    CALL(boss, "set_track", "'track':'loop','only':['tram']");
    const cJSON *event = await_event("t", "no_route");
    expect_text(event, "why/cause", "class");
    expect_text(event, "why/track", "loop");
    send_once("u", "{'stop':'end'},{'stop':'side'}");
    await_event("u", "arrived");
    expect_text(await_event("u", "no_route"), "why/cause", "class");
    CALL(boss, "set_train", "'train':'t','class':'tram'");
    await_event("t", "arrived");
}

Test(ways, a_driver_stops_at_track_that_is_closed_to_the_train) {
    lay_straight("open", 0, 0, 500, "");
    lay_straight("shut", 500, 0, 500, ",'only':[]");
    put_train("t", "open", 100, "");
    CALL(boss, "drive", "'train':'t','speed':20");
    run_for(120);
    expect_text(train_state("t"), "why/cause", "class");
    expect_about(number_at(train_state("t"), "odometer"), 400, 0.01);
    CALL(boss, "set_track", "'track':'shut','only':null");
    run_for(120);
    expect_text(train_state("t"), "why/cause", "buffer");
    CALL(boss, "drive", "'train':'t','speed':0");
    cr_assert_null(json_at(train_state("t"), "why"));
}

/* Platforms */

Test(ways, a_platform_that_is_long_enough_is_worth_any_distance) {
    lay_straight("main", 0, 0, 40000, "");
    put_stop("short", "main", 500, ",'length':30,'station':'S'");
    put_stop("long", "main", 39000, ",'station':'S'");
    put_train("t", "main", 100, "");
    send_once("t", "{'station':'S'}");
    expect_text(await_event("t", "arrived"), "stop", "long");
}

Test(ways, a_way_on_matters_more_than_length) {
    lay_straight("main", 0, 0, 3000, ",'one_way':true");
    put_stop("short", "main", 500, ",'length':30,'station':'S'");
    put_stop("next", "main", 1500, "");
    put_stop("long", "main", 2500, ",'station':'S'");
    put_train("t", "main", 100, "");
    send_once("t", "{'station':'S'},{'stop':'next'}");
    expect_text(await_event("t", "arrived"), "stop", "short");
}

Test(ways, a_platform_is_chosen_with_the_way_on_from_it) {
    lay_straight("main", 0, 0, 4000, "");
    put_stop("behind", "main", 800, ",'station':'S'");
    put_stop("ahead", "main", 2000, ",'station':'S'");
    put_stop("end", "main", 3800, "");
    put_train("t", "main", 1000, "");
    CALL(boss, "find_route", "'train':'t','station':'S'");
    expect_text(boss->reply, "result/stop", "behind");
    send_once("t", "{'station':'S'},{'stop':'end'}");
    expect_text(await_event("t", "arrived"), "stop", "ahead");
}

/* Why there is no route */

static void expect_no_route(const char *cause, const char *track, double at) {
    REFUSED("no_route", "stop", boss, "find_route", "'train':'t','stop':'end'");
    cr_assert(strstr(text_at(boss->reply, "error/message"), track), "%s", boss->reply_text.bytes);
    cJSON *why = cJSON_Duplicate(json_at(boss->reply, "error/data/why"), true);
    expect_text(why, "cause", cause);
    expect_text(why, "track", track);
    expect_about(number_at(why, "at"), at, 1);
    send_once("t", "{'stop':'end'}");
    assert_same_json(json_at(await_event("t", "no_route"), "why"), why);
    assert_same_json(json_at(train_state("t"), "why"), why);
    cJSON_Delete(why);
}

Test(ways, a_gap_is_found_where_it_is_and_not_at_the_end_nearest_the_stop) {
    lay_straight("near", 0, 0, 500, "");
    CALL(boss, "lay_track",
         "'id':'decoy','from':{'track':'near','at':200},'to':{'x':2400,'y':40},'radius':200");
    lay_straight("far", 500.06, 0, 2000, "");
    put_stop("end", "far", 1900, "");
    put_train("t", "near", 100, "");
    expect_no_route("not_connected", "near", 500);
}

Test(ways, a_tight_curve_is_blamed_where_it_begins) {
    CALL(boss, "lay_track",
         "'id':'main','from':{'x':0,'y':0,'heading':0},'pieces':[{'length':400},{'radius':5,'angle'"
         ":90},{'length':400}]");
    put_stop("end", "main", 700, "");
    put_train("t", "main", 100, "");
    expect_no_route("curve", "main", 400);
}

Test(ways, of_two_causes_the_one_that_is_named_would_give_a_route) {
    lay_straight("a", 0, 0, 500, "");
    CALL(boss, "lay_track",
         "'id':'both','from':{'x':1000,'y':0,'heading':180},'pieces':[{'length':500}],'one_way':"
         "true,'only':['tram']");
    CALL(boss, "lay_track",
         "'id':'single','from':{'x':1000,'y':0,'heading':180},'through':[{'x':750,'y':40}],'to':{'"
         "x':500,'y':0,'heading':180},'one_way':true");
    lay_straight("b", 1000, 0, 500, "");
    put_stop("end", "b", 300, "");
    put_train("t", "a", 100, "");
    CALL(boss, "get_state", " ");
    expect_no_route("one_way", "single",
                    number_at(boss->reply, "result/state/tracks/single/length"));
}

Test(ways, a_train_may_be_too_long_for_a_headshunt_or_unable_to_reverse_in_it) {
    lay_straight("main", 0, 0, 1040, "");
    CALL(boss, "lay_track",
         "'id':'back','from':{'track':'main','at':1000,'direction':'backward'},'pieces':[{'radius':"
         "200,'angle':20},{'length':300}]");
    put_stop("end", "back", 250, "");
    put_train("t", "main", 100, "");
    expect_no_route("too_long", "main", 1000);
    CALL(boss, "set_train", "'train':'t','cars':[{'length':20}],'can_reverse':false");
    expect_no_route("cannot_reverse", "main", 1020);
}

Test(ways, the_cause_follows_the_edits) {
    lay_line_with_loop();
    send_once("t", "{'stop':'end'}");
    CALL(boss, "lift_track", "'track':'main','from':500,'to':510");
    run_for(1);
    expect_text(train_state("t"), "why/cause", "not_connected");
    CALL(boss, "remove_stop", "'stop':'end'");
    run_for(1);
    expect_text(train_state("t"), "why/cause", "stop_gone");
    cr_assert_null(json_at(train_state("t"), "why/track"));
    cr_assert_eq(events_seen("t", "no_route", NULL), 1);
}

Test(ways, a_stalled_train_names_the_hill) {
    CALL(boss, "lay_track",
         "'id':'hill','from':{'x':0,'y':0,'heading':0},'pieces':[{'length':200},{'length':2000,'"
         "grade':5}]");
    put_stop("end", "hill", 2000, "");
    put_train("t", "hill", 100, WEAK);
    send_once("t", "{'stop':'end'}");
    await_event("t", "stalled");
    const cJSON *train = train_state("t");
    expect_text(train, "why/cause", "grade");
    cr_assert_eq(number_at(train, "why/at"), number_at(train, "head/at"));
}
