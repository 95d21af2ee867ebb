/* Long plans: they pause, share the budget, and survive a snapshot. All work here is counted. */
#include <stdio.h>

#include "tests/protocol/yard.h"

YARD_SUITE(planner);

enum { LOOPS = 400 };

/* Each turnout is a place to reverse, and a train of many cars makes each dear to look at. */
static void start_long_plan(const char *owner, double y) {
    char line[32], id[48];
    snprintf(line, sizeof line, "%s", owner);
    lay_straight(line, 0, y, 300 * LOOPS + 1000, "");
    for (int i = 0; i < LOOPS; i++) {
        snprintf(id, sizeof id, "%s%d", owner, i);
        lay_loop(id, line, 500 + 300 * i, 220);
    }
    snprintf(id, sizeof id, "%s-end", owner);
    put_stop(id, line, 300 * LOOPS + 800, "");
    CALL(boss, "add_train",
         "'id':'%s','owner':'%s','track':'%s','at':250,'direction':'backward','cars':[{'length':0."
         "2,'count':200}]",
         owner, owner, line);
    snprintf(id, sizeof id, "%s-start", owner);
    put_stop(id, line, 350, "");
    CALL(boss, "set_schedule", "'train':'%s','orders':[{'via':'%s-end'},{'via':'%s-start'}]", owner,
         owner, owner);
}

static uint64_t work_of_a_tick(void) {
    uint64_t before = world_counters(yard->world).search_nodes;
    rig_step(yard, 1);
    return world_counters(yard->world).search_nodes - before;
}

static bool has_route(const char *train) {
    CALL(boss, "get_route", "'train':'%s'", train);
    return number_at(boss->reply, "result/length") > 0;
}

static World *loaded_copy(void) {
    Buffer bytes = {0};
    RailError error;
    world_save(yard->world, &bytes);
    World *copy = world_load(bytes.bytes, bytes.length, NULL, &error);
    cr_assert(copy, "%s", error.message);
    buffer_free(&bytes);
    return copy;
}

Test(planner, a_long_plan_is_spread_over_ticks_and_a_copy_made_meanwhile_has_the_same_future) {
    start_long_plan("ann", 0);
    put_train("parked", "ann", 150.0 * LOOPS + 650, "");
    uint32_t ticks = 0;
    for (; !has_route("ann"); ticks++) {
        World *copy = ticks % 4 == 1 ? loaded_copy() : NULL;
        for (int i = 0; i < (copy ? 3 : 1); i++) {
            cr_assert_lt(work_of_a_tick(), 200000);
            if (copy) world_step(copy);
        }
        cr_assert(copy == NULL || world_hash(copy) == world_hash(yard->world));
        world_destroy(copy);
        cr_assert_lt(ticks, 200);
    }
    cr_assert_gt(ticks, 4);
}

Test(planner, owners_with_long_plans_do_not_hold_up_another) {
    const char *const owners[] = {"ann", "bob", "cat", "dan", "eve"};
    for (size_t i = 0; i < COUNT_OF(owners); i++) start_long_plan(owners[i], 100.0 * (double)i);
    lay_straight("own", 0, -100, 1000, "");
    put_stop("there", "own", 900, "");
    put_train("mine", "own", 100, ",'owner':'honest'");
    rig_step(yard, 3);
    send_once("mine", "{'stop':'there'}");
    run_for(1);
    cr_assert(has_route("mine") && !has_route("ann"));
    run_for(90);
    for (size_t i = 0; i < COUNT_OF(owners); i++) cr_assert(has_route(owners[i]), "%s", owners[i]);
}

Test(planner, a_plan_that_edits_keep_interrupting_is_given_longer_turns) {
    start_long_plan("ann", 0);
    CALL(boss, "set_train", "'train':'ann','cars':[{'length':1,'count':40}]");
    send_once("ann", "{'stop':'ann-end'},{'stop':'ann-start'}");
    for (int edits = 0; !has_route("ann"); edits++) {
        cr_assert_lt(edits, 30);
        lay_straight("toy", 0, -500, 10, "");
        CALL(boss, "remove_track", "'track':'toy'");
        rig_step(yard, 1);
    }
}

Test(planner, a_fast_train_on_a_tiny_ring_keeps_a_short_path) {
    CALL(boss, "lay_track",
         "'id':'ring','from':{'x':0,'y':0,'heading':0},'pieces':[{'radius':0.2,'angle':360}]");
    CALL(boss, "add_train",
         "'id':'t','track':'ring','at':0.5,'cars':[{'length':0.1}],'max_speed':200,'acceleration':"
         "100,'braking':0.01");
    CALL(boss, "drive", "'train':'t','speed':200");
    run_for(20);
    cr_assert_lt(railway_train(&yard->world->railway, 0)->route.path.count, 1100);
    cr_assert_gt(number_at(train_state("t"), "odometer"), 10);
}
