#include <stdio.h>

#include "protocol/state/state_writer.h"
#include "tests/protocol/yard.h"

YARD_SUITE(coupling);

/* A car for each letter, which is its name. A capital is an engine. */
static void put_cars(const char *id, const char *letters, const char *track, double at,
                     double length, const char *more) {
    Buffer cars = {0};
    for (const char *letter = letters; *letter; letter++) {
        buffer_printf(&cars, "%s{'length':%g,'engine':%s,'meta':{'n':'%c'}}",
                      letter == letters ? "" : ",", length, *letter < 'a' ? "true" : "false",
                      *letter);
    }
    CALL(boss, "add_train", "'id':'%s','track':'%s','at':%g,'cars':[%s]%s", id, track, at,
         cars.bytes, more);
    buffer_free(&cars);
}

#define WAGONS ",'powered':false"

/* A flipped car is followed by a tilde. */
static void expect_cars(const char *id, const char *letters) {
    Buffer found = {0};
    for (const cJSON *car = json_at(train_state(id), "cars/0"); car; car = car->next)
        buffer_printf(&found, "%s%s", text_at(car, "meta/n"), json_at(car, "flipped") ? "~" : "");
    cr_assert_str_eq(found.bytes, letters);
    buffer_free(&found);
}

Test(coupling, cars_keep_their_places_and_their_noses_whichever_ends_meet) {
    static const struct {
        const char *own, *other, *joined;
    } ways[] = {{"'forward'", "'forward'", "cdAb"},
                {"'forward'", "'backward'", "d~c~Ab"},
                {"'forward','reversed':true", "'forward'", "Abd~c~"},
                {"'forward','reversed':true", "'backward'", "Abcd"}};
    lay_straight("main", 0, 0, 900, "");
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        char own[64], other[64];
        snprintf(own, sizeof own, ",'direction':%s", ways[i].own);
        snprintf(other, sizeof other, ",'direction':%s" WAGONS, ways[i].other);
        put_cars("t", "Ab", "main", 100, 20, own);
        put_cars("w", "cd", "main", i % 2 ? 500 : 540, 20, other);
        send_once("t", "{'couple':'w'}");
        expect_text(await_event("t", "coupled"), "other", "w");
        expect_cars("t", ways[i].joined);
        expect_about(number_at(train_state("t"), "head/at"), 540, 0.001);
        cr_assert_eq(events_seen("w", "removed", NULL), 0);
        CALL(boss, "remove_train", "'train':'t'");
    }
}

Test(coupling, a_reversed_train_parts_by_its_list_and_not_by_its_head) {
    lay_straight("main", 0, 0, 900, "");
    put_cars("t", "Abc", "main", 500, 20,
             ",'reversed':true,'priority':3,'class':'goods','owner':'ann'");
    CALL(boss, "uncouple", "'train':'t','after_car':0,'id':'w'");
    const cJSON *wagons = train_state("w");
    expect_about(number_at(wagons, "head/at"), 500, 0.001);
    cr_assert(cJSON_IsTrue(json_at(wagons, "reversed")) &&
              cJSON_IsFalse(json_at(wagons, "powered")));
    expect_text(wagons, "owner", "ann");
    expect_text(wagons, "class", "goods");
    expect_about(number_at(train_state("t"), "head/at"), 460, 0.001);
    CALL(boss, "couple", "'train':'w','other':'t'");
    expect_cars("w", "Abc");
    cr_assert_null(json_at(train_state("w"), "powered"));
}

Test(coupling, refusals_name_their_cause) {
    lay_straight("main", 0, 0, 900, "");
    put_stop("east", "main", 800, "");
    put_cars("t", "Abc", "main", 100, 20, ",'owner':'ann'");
    put_cars("w", "de", "main", 500, 20, WAGONS ",'owner':'bob'");
    Client *ann = rig_join(yard, (Caller){.role = ROLE_PLAYER, .player = "ann"});
    REFUSED("invalid_params", "after_car", boss, "uncouple", "'train':'t','after_car':2");
    REFUSED("already_exists", "id", boss, "uncouple", "'train':'t','after_car':0,'id':'w'");
    REFUSED("invalid_params", "other", boss, "couple", "'train':'t','other':'t'");
    REFUSED("does_not_fit", "other", boss, "couple", "'train':'t','other':'w'");
    REFUSED("forbidden", "other", ann, "couple", "'train':'t','other':'w'");
    REFUSED("forbidden", "orders[0].couple", ann, "set_schedule",
            "'train':'t','orders':[{'couple':'w'}]");
    REFUSED("not_found", "orders[0].couple", ann, "set_schedule",
            "'train':'t','orders':[{'couple':'x'}]");
    REFUSED("invalid_params", "orders[0].uncouple", ann, "set_schedule",
            "'train':'t','orders':[{'stop':'east','as':'x'}]");
    REFUSED("invalid_params", "train", boss, "set_schedule",
            "'train':'w','orders':[{'stop':'east'}]");
    CALL(ann, "drive", "'train':'t','speed':10,'couple':true");
    run_for(5);
    REFUSED("occupied", "train", boss, "uncouple", "'train':'t','after_car':0");
    run_for(100);
    expect_about(number_at(train_state("t"), "head/at"), 455, 0.01);
    expect_about(number_at(train_state("t"), "outlook/authority"), 0, 0);
}

Test(coupling, a_traction_given_whole_is_shared_out_and_adds_up_again) {
    lay_straight("main", 0, 0, 900, "");
    put_cars("t", "AbCd", "main", 500, 20,
             ",'traction':{'mass':8e4,'force':[[0,2e5],[20,1e5]],'resistance':[400,0,8]}");
    CALL(boss, "uncouple", "'train':'t','after_car':0,'id':'w'");
    expect_about(number_at(train_state("t"), "traction/mass"), 2e4, 0);
    expect_about(number_at(train_state("t"), "traction/force/0/1"), 1e5, 0);
    expect_about(number_at(train_state("w"), "traction/resistance/0"), 300, 0);
    cr_assert_null(json_at(train_state("w"), "cars/0/force"));
    REFUSED("invalid_params", "traction", boss, "set_train", "'train':'t','traction':null");
    CALL(boss, "couple", "'train':'t','other':'w'");
    expect_about(number_at(train_state("t"), "traction/force/1/1"), 1e5, 0);
    expect_about(number_at(train_state("t"), "traction/mass"), 8e4, 0);
}

Test(coupling, wagons_limit_the_speed_but_not_the_brakes) {
    lay_straight("main", 0, 0, 900, "");
    put_cars("t", "A", "main", 100, 20, ",'braking':2,'acceleration':3");
    put_cars("w", "b", "main", 300, 20, WAGONS ",'max_speed':12,'braking':0.1,'can_reverse':false");
    CALL(boss, "drive", "'train':'t','throttle':1,'couple':true");
    await_event("t", "coupled");
    run_for(5);
    const cJSON *train = train_state("t");
    cr_assert(number_at(train, "max_speed") == 12 && number_at(train, "braking") == 2 &&
              number_at(train, "speed") == 0);
    cr_assert(cJSON_IsTrue(json_at(train, "can_reverse")) && !json_at(train, "drive/couple"));
}

Test(coupling, an_engine_waits_for_a_partner_to_stop_and_reports_one_that_is_gone) {
    lay_straight("main", 0, 0, 3000, "");
    put_stop("east", "main", 2800, "");
    put_cars("t", "A", "main", 100, 20, "");
    put_cars("other", "Bc", "main", 500, 20, "");
    send_once("other", "{'stop':'east'}");
    run_for(2);
    send_round("t", "{'couple':'other','dwell':30}");
    run_for(20);
    expect_text(train_state("t"), "waiting_for/0", "other");
    expect_about(number_at(train_state("t"), "odometer"), 0, 0);
    await_event("t", "coupled");
    expect_text(train_state("t"), "why/cause", "dwell");
    expect_text(await_event("t", "no_route"), "why/cause", "stop_gone");
}

Test(coupling, of_two_that_fetch_each_other_one_goes) {
    lay_straight("main", 0, 0, 900, "");
    put_cars("t", "A", "main", 100, 20, "");
    put_cars("u", "B", "main", 800, 20, "");
    send_once("t", "{'couple':'u'}");
    send_once("u", "{'couple':'t'}");
    cr_assert_lt(event_seconds(await_event("t", "coupled")), 70);
}

Test(coupling, an_engine_takes_back_what_it_has_just_left_and_what_touches_that) {
    lay_straight("main", 0, 0, 900, "");
    put_stop("yard", "main", 500, "");
    put_cars("t", "Abcd", "main", 100, 20, "");
    send_once("t",
              "{'stop':'yard','uncouple':2,'as':'far'},{'stop':'yard','uncouple':0,'as':'near'},"
              "{'couple':'near'},{'couple':'far'}");
    await_event("t", "coupled");
    await_event("t", "coupled");
    expect_cars("t", "Abcd");
}

Test(coupling, a_driver_couples_to_what_it_touches_already) {
    lay_straight("main", 0, 0, 900, "");
    for (int length = 11; length < 20; length++) {
        put_cars("t", "Abc", "main", 400, length, "");
        CALL(boss, "uncouple", "'train':'t','after_car':0");
        CALL(boss, "drive", "'train':'t','speed':3,'direction':'back','couple':true");
        run_for(2);
        expect_cars("t", "Abc");
        expect_about(number_at(train_state("t"), "odometer"), 0, 0);
        CALL(boss, "remove_train", "'train':'t'");
    }
}

/* The wagons are within the clearance of the track beyond its head, too. */
Test(coupling, an_engine_shorter_than_the_clearance_draws_away_over_joins) {
    for (int i = 0; i < 40; i++) {
        char id[16];
        snprintf(id, sizeof id, "k%d", i);
        lay_straight(id, i, 0, 1, "");
    }
    put_stop("west", "k2", 0.5, ",'length':1");
    put_stop("east", "k37", 0.5, ",'length':1");
    put_cars("t", "AbbbB", "k20", 0.5, 0.4, "");
    CALL(boss, "uncouple", "'train':'t','after_car':3,'id':'u'");
    CALL(boss, "uncouple", "'train':'t','after_car':0,'id':'w'");
    send_once("t", "{'stop':'east'},{'couple':'w'}");
    send_once("u", "{'stop':'west'}");
    await_event("t", "coupled");
    cr_assert_eq(events_seen(NULL, "arrived", NULL), 2);
    expect_cars("t", "Abbb");
}

Test(coupling, touching_trains_may_still_be_changed_and_the_clearance_raised) {
    lay_straight("main", 0, 0, 900, "");
    put_cars("t", "Abc", "main", 500, 20, "");
    CALL(boss, "uncouple", "'train':'t','after_car':0,'id':'w'");
    CALL(boss, "set_train", "'train':'w','cars':[{'length':20,'count':4}]");
    cr_assert(cJSON_IsFalse(json_at(train_state("w"), "cars/0/engine")));
    REFUSED("occupied", "", boss, "set_train", "'train':'t','cars':[{'length':21}]");
    CALL(boss, "set_world", "'clearance':4");
}

Test(coupling, other_trains_go_round_wagons_that_are_left) {
    lay_straight("main", 0, 0, 3000, "");
    lay_loop("loop", "main", 1300, 400);
    put_stop("middle", "main", 1500, "");
    put_stop("east", "main", 2900, "");
    put_stop("near", "main", 2500, "");
    put_cars("t", "Abc", "main", 1000, 20, "");
    put_train("next", "main", 200, "");
    send_once("t", "{'stop':'middle','uncouple':0},{'stop':'east'}");
    send_once("next", "{'stop':'near'}");
    await_event("next", "arrived");
    cr_assert_eq(events_seen(NULL, "uncoupled", NULL), 1);
}

Test(coupling, cars_part_inside_a_depot_and_an_engine_comes_out_to_fetch) {
    lay_straight("main", 0, 0, 900, "");
    put_stop("shed", "main", 200, ",'depot':true");
    put_cars("t", "Abc", "main", 100, 20, "");
    put_cars("w", "d", "main", 700, 20, WAGONS);
    send_once("t", "{'stop':'shed','uncouple':0,'as':'spare'},{'couple':'w'}");
    await_event("t", "coupled");
    expect_text(train_state("spare"), "depot", "shed");
    REFUSED("does_not_fit", "other", boss, "couple", "'train':'t','other':'spare'");
}

Test(coupling, a_dry_run_leaves_no_trace_and_a_transaction_reports_in_order) {
    lay_straight("main", 0, 0, 900, "");
    put_cars("t", "Abc", "main", 500, 20, "");
    const char *commands =
        "'commands':[{'method':'uncouple','params':{'train':'t','after_car':0,'id':'w'}},"
        "{'method':'uncouple','params':{'train':'w','after_car':0,'id':'x'}},"
        "{'method':'couple','params':{'train':'w','other':'t'}}]";
    uint64_t hash = world_hash(yard->world);
    CALL(boss, "transaction", "%s,'dry_run':true", commands);
    cr_assert_eq(world_hash(yard->world), hash);
    CALL(boss, "transaction", "%s", commands);
    expect_cars("w", "Ab");
    cr_assert_eq(cJSON_GetArraySize(boss->events), 3);
    expect_text(boss->events, "2/other", "t");
}

Test(coupling, an_order_to_uncouple_counts_against_the_quota_of_trains) {
    lay_straight("main", 0, 0, 900, "");
    put_stop("east", "main", 800, "");
    put_cars("t", "Abc", "main", 100, 20, ",'owner':'ann'");
    Client *ann = rig_join(yard, (Caller){.role = ROLE_PLAYER, .player = "ann", .quota.trains = 2});
    REFUSED("limit", "", ann, "set_schedule",
            "'train':'t','orders':[{'stop':'east','uncouple':1},{'stop':'east','uncouple':0}]");
    CALL(ann, "set_schedule", "'train':'t','repeat':false,'orders':[{'stop':'east','uncouple':1}]");
    await_event("t", "uncoupled");
    REFUSED("limit", "", ann, "uncouple", "'train':'t','after_car':0");
}

static Client *join_with_depot(Quota quota) {
    lay_straight("main", 0, 0, 900, "");
    put_stop("shed", "main", 500, ",'depot':true");
    put_stop("east", "main", 800, "");
    return rig_join(yard, (Caller){.role = ROLE_PLAYER, .player = "ann", .quota = quota});
}

#define SIX_ENGINES "'id':'t','stop':'shed','cars':[{'length':5,'count':6,'engine':true}]"
#define LEAVE_ONE "{'stop':'shed','uncouple':0,'keep':'rear','hold':true}"

Test(coupling, an_order_that_comes_round_counts_as_every_train_that_it_will_make) {
    Client *ann = join_with_depot((Quota){.trains = 5});
    CALL(ann, "add_train", SIX_ENGINES);
    REFUSED("limit", "", ann, "set_schedule",
            "'train':'t','repeat':true,'orders':[" LEAVE_ONE ",{'stop':'east'}]");
    ann->caller.quota.trains = 6;
    CALL(ann, "set_schedule", "'train':'t','repeat':true,'orders':[" LEAVE_ONE ",{'stop':'east'}]");
}

Test(coupling, an_order_that_is_given_again_counts_again) {
    Client *ann = join_with_depot((Quota){.trains = 2});
    CALL(ann, "add_train", SIX_ENGINES);
    CALL(ann, "set_schedule", "'train':'t','repeat':false,'orders':[" LEAVE_ONE "]");
    await_event("t", "uncoupled");
    REFUSED("limit", "", ann, "release", "'train':'t','order':0");
    REFUSED("limit", "", ann, "set_schedule",
            "'train':'t','repeat':false,'orders':[" LEAVE_ONE "]");
    CALL(ann, "release", "'train':'t'");
}

static const char *try_long_curve(Client *client, const char *id, int engines) {
    Buffer force = {0};
    for (int i = 0; i < 1000; i++) buffer_printf(&force, "%s[%g,1e5]", i ? "," : "", i / 10.0);
    const char *reason =
        client_try(client, "add_train",
                   "'id':'%s','stop':'shed','cars':[{'length':0.2,'count':%d,'engine':true}],"
                   "'traction':{'mass':1e5,'resistance':[0,0,0],'force':[%s]}",
                   id, engines, force.bytes);
    buffer_free(&force);
    return reason;
}

Test(coupling, a_traction_counts_as_it_will_be_once_it_is_shared_out) {
    Client *ann = join_with_depot((Quota){.bytes = 1 << 20});
    cr_assert_str_eq(try_long_curve(ann, "t", 10), "ok");
    cr_assert_str_eq(try_long_curve(ann, "u", 10), "limit");
    cr_assert_str_eq(try_long_curve(ann, "u", 1), "ok");
}

Test(coupling, a_traction_is_shared_out_only_if_each_part_can_hold_it) {
    join_with_depot((Quota){0});
    cr_assert_str_eq(try_long_curve(boss, "t", 20), "ok");
    cr_assert_str_eq(try_long_curve(boss, "u", 1000), "ok");
    REFUSED("limit", "cars", boss, "uncouple", "'train':'u','after_car':0");
    REFUSED("limit", "cars", boss, "uncouple", "'train':'t','after_car':8");
    CALL(boss, "uncouple", "'train':'t','after_car':9");
}

Test(coupling, a_train_may_keep_its_rear_part) {
    lay_straight("main", 0, 0, 900, "");
    put_cars("t", "abC", "main", 500, 20, "");
    put_cars("u", "abC", "main", 800, 20, ",'reversed':true");
    CALL(boss, "uncouple", "'train':'t','after_car':1,'keep':'rear','id':'w'");
    CALL(boss, "uncouple", "'train':'u','after_car':1,'keep':'rear','id':'x'");
    expect_cars("t", "C");
    expect_cars("w", "ab");
    expect_about(number_at(train_state("t"), "head/at"), 460, 0.001);
    expect_about(number_at(train_state("w"), "head/at"), 500, 0.001);
    expect_about(number_at(train_state("u"), "head/at"), 800, 0.001);
    expect_about(number_at(train_state("x"), "head/at"), 780, 0.001);
    REFUSED("invalid_params", "orders[0].uncouple", boss, "set_schedule",
            "'train':'t','orders':[{'couple':'w','keep':'rear'}]");
}

Test(coupling, an_engine_runs_round_at_both_ends_of_a_shuttle_for_ever) {
    lay_straight("main", 0, 0, 2000, "");
    lay_loop("west_loop", "main", 200, 400);
    lay_loop("east_loop", "main", 1400, 400);
    put_stop("west", "main", 400, "");
    put_stop("east", "main", 1600, "");
    put_stop("by_west", "west_loop", 200, "");
    put_stop("by_east", "east_loop", 200, "");
    put_stop("middle", "main", 1000, "");
    put_cars("t", "Abc", "main", 900, 20, "");
    send_round("t", "{'stop':'east','uncouple':0,'as':'w'},{'via':'by_east'},{'stop':'middle'},"
                    "{'couple':'w'},{'stop':'west','uncouple':1,'keep':'rear','as':'w'},"
                    "{'via':'by_west'},{'stop':'middle'},{'couple':'w'}");
    expect_text(train_state("t"), "schedule/orders/4/keep", "rear");
    for (int round = 0; round < 3; round++) {
        await_event("t", "coupled");
        expect_cars("t", "bcA");
        await_event("t", "coupled");
        expect_cars("t", "Abc");
    }
}

Test(coupling, a_state_in_slices_is_of_one_tick_though_trains_part_and_join_meanwhile) {
    lay_straight("main", 0, 0, 2000, "");
    put_stop("middle", "main", 1000, "");
    put_stop("east", "main", 1500, "");
    put_cars("t", "Abc", "main", 500, 20, "");
    send_once("t", "{'stop':'middle','uncouple':0,'as':'w'},{'stop':'east'},{'couple':'w'}");
    StateWriter writer = {0};
    Buffer sliced = {0}, whole = {0};
    cr_assert(state_writer_prepare(&writer, yard->world));
    await_event("t", "uncoupled");
    state_writer_begin(&writer, yard->world, true, &sliced);
    state_write(yard->world, true, &whole);
    await_event("t", "coupled");
    while (!state_writer_advance(&writer, &sliced)) continue;
    cr_assert_eq(sliced.length, whole.length);
    cr_assert_arr_eq(sliced.bytes, whole.bytes, whole.length);
    state_writer_free(&writer);
    buffer_free(&sliced);
    buffer_free(&whole);
}
