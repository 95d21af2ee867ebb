#include "core/base/hash.h"
#include "core/base/limits.h"
#include "protocol/delta/region.h"
#include "protocol/state/things.h"
#include "tests/protocol/rig.h"

#define REGION "'region':{'min_x':%g,'min_y':%g,'max_x':%g,'max_y':%g}"

static Rig *rig;
static Client *admin;

static void set_up(void) {
    rig = rig_create();
    admin = rig_admin(rig);
}

static void tear_down(void) {
    rig_destroy(rig);
}

TestSuite(deltas, .init = set_up, .fini = tear_down);

/* Asks of every thing, where the publisher asks only of a few. */
static void assert_mirror_is_region(Client *client, Box region) {
    const World *world = rig->world;
    client_catch_up(client);
    CALL(client, "get_state", " ");
    cJSON *state = cJSON_Duplicate(json_at(client->reply, "result/state"), true);
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        for (uint32_t slot = 0; slot < world_registry(world, kind)->slot_count; slot++) {
            if (!world_thing(world, kind, slot) || region_holds(world, region, kind, slot))
                continue;
            cJSON_DeleteItemFromObjectCaseSensitive(cJSON_GetObjectItem(state, kind_table(kind)),
                                                    thing_name(world, kind, slot));
        }
    }
    assert_same_json(client->mirror, state);
    cJSON_Delete(state);
}

/* Sometimes the whole world, by way of no region at all. */
static Box subscribe_at_random(Client *client, uint64_t *random) {
    uint32_t every = 1 + random_below(random, 9);
    if (random_below(random, 5) == 0) {
        CALL(client, "subscribe", "'every':%u,'max_message':700", every);
        return (Box){-1e6, -1e6, 1e6, 1e6};
    }
    double x = random_below(random, 500), y = random_below(random, 500);
    CALL(client, "subscribe", "'every':%u," REGION, every, x - 99, y - 99, x + 99, y + 99);
    return (Box){x - 99, y - 99, x + 99, y + 99};
}

static void play_at_random(uint64_t random) {
    enum { ROAMERS = 4 };
    Client *roamers[ROAMERS], *sleeper = rig_admin(rig);
    Box regions[ROAMERS];
    CALL(admin, "subscribe", "'every':3");
    CALL(sleeper, "subscribe", " ");
    sleeper->behind = true;
    build_playground(admin);
    for (int i = 0; i < ROAMERS; i++)
        regions[i] = subscribe_at_random(roamers[i] = rig_admin(rig), &random);
    for (int turn = 1; turn <= 500; turn++) {
        try_random_edit(admin, &random);
        rig_step(rig, random_below(&random, 12));
        uint32_t i = random_below(&random, ROAMERS);
        if (turn % 5 == 0) regions[i] = subscribe_at_random(roamers[i], &random);
        if (turn % 7 == 0) roamers[i]->behind = !roamers[i]->behind;
        assert_mirror_is_region(roamers[i], regions[i]);
        if (turn % 3 == 0) assert_mirror_is_state(admin);
        if (turn % 50 == 0) assert_mirror_is_state(sleeper);
    }
    client_catch_up(admin);
    cr_assert_gt(rig->world->railway.events.last_seq, 10);
    cr_assert_eq((uint64_t)count_at(admin->events, ""), rig->world->railway.events.last_seq);
    assert_same_json(sleeper->events, admin->events);
}

Test(deltas, mirrors_equal_the_state_under_random_edits) {
    for (uint64_t seed = 1; seed <= seed_count(); seed++) {
        play_at_random(seed);
        tear_down();
        set_up();
    }
}

Test(deltas, a_still_world_sends_nothing_but_its_clock_and_settings) {
    build_line(admin);
    Client *watcher = rig_admin(rig);
    CALL(watcher, "subscribe", " ");
    rig_step(rig, 50);
    CALL(watcher, "subscribe", "'every':2");
    cr_assert_eq(watcher->deltas, 1);
    service_set_clock(rig->service, true, 4);
    CALL(admin, "set_world", "'push_penalty':2");
    cr_assert_eq(number_at(watcher->last_delta, "params/clock/speed"), 4);
    cr_assert_eq(number_at(watcher->last_delta, "params/settings/push_penalty"), 2);
}

Test(deltas, every_thins_movement_but_not_events) {
    build_shuttle(admin);
    Client *watcher = rig_admin(rig);
    CALL(watcher, "subscribe", "'every':100000");
    watcher->received.length = 0;
    rig_step(rig, 2400);
    cr_assert(strstr(watcher->received.bytes, "\"arrived\"") &&
              !strstr(watcher->received.bytes, "bogies"));
    cr_assert(cJSON_IsTrue(json_at(watcher->mirror, "trains/t/reversed")));
}

Test(deltas, parts_keep_within_max_message) {
    for (int i = 0; i < 60; i++) {
        CALL(admin, "lay_track", "'from':{'x':0,'y':%d,'heading':0},'pieces':[{'length':9}]",
             9 * i);
    }
    for (size_t most = 400; most < 800; most += 13) {
        admin->largest_delta = admin->deltas = 0;
        CALL(admin, "subscribe", "'max_message':%zu", most);
        cr_assert(admin->largest_delta <= most && admin->deltas > 20, "%zu", most);
        cr_assert_null(json_at(admin->last_delta, "params/more"));
        assert_mirror_is_state(admin);
        CALL(admin, "unsubscribe", " ");
    }
}

Test(deltas, a_moved_region_sends_only_the_difference) {
    build_line(admin);
    CALL(admin, "subscribe", REGION, 50.0, -9.0, 500.0, 9.0);
    admin->received.length = 0;
    CALL(admin, "subscribe", REGION, 400.0, -9.0, 1801.0, 9.0);
    cr_assert_null(strstr(admin->received.bytes, "pieces"));
    cr_assert(json_at(admin->mirror, "tracks/main") && json_at(admin->mirror, "stops/east"));
    cr_assert(!json_at(admin->mirror, "trains/t") && !json_at(admin->mirror, "stops/west"));
}

Test(deltas, a_region_shows_a_train_and_its_events_from_head_in_to_tail_out) {
    build_shuttle(admin);
    CALL(admin, "subscribe", REGION, 1500.0, -9.0, 1890.0, 9.0);
    const Train *train = railway_train(&rig->world->railway, 0);
    for (int tick = 0; tick < 3000; tick++) {
        rig_step(rig, 1);
        double east_end = train_head(train).at + (train->motion.reversed ? 40 : 0);
        if (fabs(east_end - 1500) < 0.001) continue;
        if ((json_at(admin->mirror, "trains/t") != NULL) != (east_end > 1500))
            cr_assert_fail("at %f", east_end);
    }
    cr_assert_str_eq(text_at(admin->events, "0/type"), "arrived");
}

static int events_since_the_start(double min_x, double min_y, double max_x) {
    Client *late = rig_admin(rig);
    CALL(late, "subscribe", "'detail':'events','since':0," REGION, min_x, min_y, max_x, 9.0);
    return count_at(late->events, "");
}

Test(deltas, a_past_halt_reaches_a_region_that_the_head_was_beyond) {
    build_line(admin);
    CALL(admin, "set_schedule", "'train':'t','orders':[{'stop':'east'}],'repeat':false");
    rig_step(rig, 2400);
    cr_assert_eq(events_since_the_start(1885, -9, 1890), 1, "it still stands there");
    CALL(admin, "remove_train", "'train':'t'");
    rig_step(rig, 5);
    cr_assert_eq(events_since_the_start(1885, -9, 1890), 1, "it is gone");
    cr_assert_eq(events_since_the_start(1870, -9, 1875), 0, "behind its tail");
    cr_assert_eq(events_since_the_start(1885, 2, 1890), 0, "beside it");
}

Test(deltas, a_region_may_reach_to_the_largest_number) {
    build_line(admin);
    CALL(admin, "subscribe", REGION, -1.79e308, -1.79e308, 1.79e308, 1.79e308);
    assert_mirror_is_state(admin);
}

Test(deltas, a_slow_clock_is_exact_enough_to_reckon_by) {
    service_set_clock(rig->service, false, 0.0125);
    CALL(admin, "subscribe", " ");
    cr_assert_eq(number_at(admin->last_delta, "params/clock/speed"), 0.0125);
}

Test(deltas, since_replays_kept_events_and_owns_up_to_lost_ones) {
    build_shuttle(admin);
    rig_step(rig, 2400);
    CALL(admin, "subscribe", "'detail':'events','since':1");
    cr_assert(cJSON_IsFalse(json_at(admin->reply, "result/missed")));
    cr_assert(number_at(admin->events, "0/seq") == 2 &&
              !json_at(admin->last_delta, "params/patch"));

    Railway *railway = &rig->world->railway;
    for (int i = 0; i <= MAX_EVENTS_KEPT; i++)
        railway_report(railway, EVENT_REROUTED, railway_train(railway, 0), NULL);
    cr_assert(subscriber_is_lost(admin->subscriber));
    CALL(admin, "subscribe", "'detail':'events','since':1," REGION, 0.0, 90.0, 1.0, 91.0);
    cr_assert(cJSON_IsTrue(json_at(admin->reply, "result/missed")));
}

Test(deltas, a_new_detail_or_a_new_world_resets_the_mirror) {
    build_shuttle(admin);
    CALL(admin, "subscribe", "'detail':'motion'");
    rig_step(rig, 30);
    CALL(admin, "subscribe", " ");
    assert_mirror_is_state(admin);

    Rig *other = rig_create();
    subscriber_move(admin->subscriber, other->service);
    client_catch_up(admin);
    cr_assert(count_at(admin->mirror, "") == 4 && count_at(admin->mirror, "tracks") == 0);
    CALL(admin, "unsubscribe", " ");
    rig_destroy(other);
}
