#include "tests/protocol/yard.h"

YARD_SUITE(cab);

#define HEAVY ",'acceleration':5,'traction':{'mass':1e5,'force':[[0,1e5]],'resistance':[0,2e4,0]}"

Test(cab, a_train_that_coasts_comes_to_rest_and_is_idle) {
    lay_straight("main", 0, 0, 3000, "");
    put_train("t", "main", 100, HEAVY);
    CALL(boss, "drive", "'train':'t','throttle':0.5");
    run_for(40);
    expect_about(number_at(train_state("t"), "speed"), 2.5, 0.01);
    CALL(boss, "drive", "'train':'t','throttle':0");
    run_for(40);
    expect_text(train_state("t"), "status", "idle");
    cr_assert(world_is_still(yard->world) && events_seen("t", "stalled", NULL) == 0);
}

Test(cab, a_train_rolls_down_a_hill_unless_braked_but_never_backwards) {
    lay_straight("main", 0, 0, 3000, ",'grade':-2");
    put_train("down", "main", 2000, HEAVY);
    put_train("up", "main", 1000, HEAVY ",'direction':'backward'");
    CALL(boss, "drive", "'train':'down','throttle':0,'brake':0.3");
    CALL(boss, "drive", "'train':'up','throttle':0");
    run_for(10);
    expect_text(train_state("down"), "status", "idle");
    expect_text(train_state("up"), "status", "idle");
    CALL(boss, "drive", "'train':'down','throttle':0");
    CALL(boss, "drive", "'train':'up','throttle':0.1");
    run_for(10);
    cr_assert_gt(number_at(train_state("down"), "speed"), 0.5);
    expect_text(train_state("up"), "status", "stalled");
    expect_about(number_at(train_state("up"), "odometer"), 0, 0);
}

Test(cab, the_mirror_follows_each_change_of_controls) {
    lay_straight("main", 0, 0, 3000, "");
    put_train("t", "main", 1500, "");
    REFUSED("invalid_params", "speed", boss, "drive", "'train':'t'");
    REFUSED("invalid_params", "speed", boss, "drive", "'train':'t','speed':1,'throttle':1");
    REFUSED("invalid_params", "brake", boss, "drive", "'train':'t','speed':1,'brake':1");
    CALL(boss, "drive", "'train':'t','speed':10,'couple':true");
    run_for(10);
    CALL(boss, "drive", "'train':'t','throttle':1,'direction':'back'");
    assert_mirror_is_state(boss);
    CALL(boss, "drive", "'train':'t','speed':4");
    cr_assert(cJSON_IsTrue(json_at(train_state("t"), "drive/reversing")));
    await_event("t", "reversed");
    cr_assert_null(json_at(boss->mirror, "trains/t/drive/reversing"));
    run_for(5);
    CALL(boss, "drive", "'train':'t','speed':4,'direction':'back'");
    CALL(boss, "drive", "'train':'t','speed':4,'direction':'ahead'");
    run_for(20);
    cr_assert_eq(events_seen("t", "reversed", NULL), 1);
}

Test(cab, authority_is_how_far_the_train_then_runs) {
    static const char *const obstacles[][2] = {
        {"add_train", "'id':'x','track':'main','at':600,'cars':[{'length':20}]"},
        {"add_signal", "'track':'main','at':400"},
        {"add_signal", "'track':'main','at':300,'hold':true"}};
    lay_straight("main", 0, 0, 900, "");
    for (size_t i = 0; i < COUNT_OF(obstacles); i++) {
        CALL(boss, obstacles[i][0], "%s", obstacles[i][1]);
        put_train("t", "main", 100, "");
        CALL(boss, "drive", "'train':'t','speed':0");
        double authority = number_at(train_state("t"), "outlook/authority");
        CALL(boss, "drive", "'train':'t','speed':20");
        run_for(100);
        expect_about(number_at(train_state("t"), "odometer"), authority, 0.002);
        expect_about(number_at(train_state("t"), "outlook/authority"), 0, 0);
        CALL(boss, "remove_train", "'train':'t'");
    }
}

Test(cab, a_driver_sees_signals_and_picks_a_siding_on_a_ladder) {
    lay_straight("main", 0, 0, 2000, "");
    for (int i = 1; i <= 3; i++) {
        CALL(boss, "lay_track",
             "'id':'s%d','from':{'track':'main','at':%d},'pieces':[{'radius':200,'angle':20},{'"
             "length':200}]",
             i, 400 + 100 * i);
    }
    CALL(boss, "add_signal", "'id':'g','track':'main','at':300");
    put_train("t", "main", 100, "");
    CALL(boss, "drive", "'train':'t','speed':0");
    const cJSON *outlook = json_at(train_state("t"), "outlook");
    expect_text(outlook, "signals/0/aspect", "stop");
    cr_assert(number_at(outlook, "signals/0/distance") == 200 &&
              number_at(outlook, "turnouts/2/distance") == 600);
    CALL(boss, "drive", "'train':'t','speed':10");
    while (count_at(train_state("t"), "outlook/turnouts") == 3) run_for(1);
    CALL(boss, "drive", "'train':'t','speed':10,'turn':'left'");
    run_for(60);
    expect_text(train_state("t"), "head/track", "s2");
}
