/* What is foretold, against what then happens. */
#include "core/base/hash.h"
#include "tests/protocol/yard.h"

static double pick(uint64_t *random, double low, double high) {
    return low + (high - low) * random_below(random, 1001) / 1000;
}

static void lay_hilly_line(uint64_t *random) {
    CALL(boss, "set_world", "'lateral_acceleration':%g", pick(random, 0.3, 2));
    CALL(boss, "lay_track",
         "'id':'main','from':{'x':0,'y':0,'heading':0},'pieces':[{'length':900},{'length':700,'"
         "grade':%g},"
         "{'radius':%g,'angle':60},{'length':900,'grade':%g},{'length':900}]",
         pick(random, -2, 2), pick(random, 100, 600), pick(random, -2, 2));
    for (int i = 0; i < 3; i++) {
        double from = pick(random, 0, 3000);
        CALL(boss, "set_track", "'track':'main','speed_limit':%g,'from':%g,'to':%g",
             pick(random, 3, 25), from, from + pick(random, 1, 400));
    }
    put_stop("a", "main", 300, "");
    put_stop("b", "main", pick(random, 500, 2500), random_below(random, 2) ? ",'depot':true" : "");
    put_stop("c", "main", 3200, "");
    CALL(
        boss, "add_train",
        "'id':'t','stop':'a','cars':[{'length':20,'count':%u}],'max_speed':%g,'acceleration':%g,'"
        "braking':%g%s",
        1 + random_below(random, 12), pick(random, 8, 50), pick(random, 0.2, 2),
        pick(random, 0.2, 2),
        random_below(random, 2)
            ? ",'traction':{'mass':300000,'force':[[0,200000],[30,40000]],'resistance':[3000,40,6]}"
            : "");
}

static void check_forecasts(uint64_t random) {
    enum { HALTS = 5 };
    lay_hilly_line(&random);
    CALL(boss, "find_route", "'train':'t','stop':'b'");
    double duration = number_at(boss->reply, "result/duration");
    send_round("t", "{'stop':'b','dwell':15},{'stop':'c','depart_every':70},{'via':'b'},{'stop':'a'"
                    ",'headway':900}");
    expect_about(event_seconds(await_event("t", "arrived")), duration, 2 + duration / 100);
    run_for(pick(&random, 0, 500));
    double now = clock_seconds();
    CALL(boss, "get_route", "'train':'t','halts':%d", HALTS);
    cJSON *halts = cJSON_Duplicate(json_at(boss->reply, "result/halts"), true);
    cr_assert_eq(cJSON_GetArraySize(halts), HALTS);
    for (const cJSON *halt = halts->child; halt; halt = halt->next) {
        const cJSON *arrived = await_event("t", "arrived");
        cr_assert_eq(number_at(arrived, "order"), number_at(halt, "order"));
        double foretold = number_at(halt, "arrival");
        expect_about(event_seconds(arrived), foretold, 2 + (foretold - now) / 100);
        /* A second's error can rightly cost a whole slot. */
        if (number_at(halt, "order") == 1 && fmod(foretold + 3, 70) < 6) break;
    }
    cJSON_Delete(halts);
}

Test(times, a_train_alone_keeps_to_what_was_foretold) {
    static const uint32_t tick_rates[] = {1, 2, 5, 20};
    for (uint64_t seed = 1; seed <= 4 * seed_count(); seed++) {
        yard_open_at(tick_rates[seed % COUNT_OF(tick_rates)]);
        check_forecasts(hash_mix(seed));
        yard_close();
    }
}

static void lay_plain_line(void) {
    lay_straight("main", 0, 0, 5000, ",'one_way':true");
    put_stop("a", "main", 1000, "");
    put_stop("b", "main", 4000, "");
    put_stop("c", "main", 4800, "");
    put_train("t", "main", 100, "");
}

Test(times, halts_are_foretold_as_far_as_the_first_hold, .init = yard_open, .fini = yard_close) {
    lay_plain_line();
    send_once("t", "{'stop':'a'},{'stop':'b','hold':true},{'stop':'c'}");
    CALL(boss, "get_route", "'train':'t','halts':9");
    cr_assert_eq(count_at(boss->reply, "result/halts"), 2);
    cr_assert(json_at(boss->reply, "result/halts/0/departure") &&
              !json_at(boss->reply, "result/halts/1/departure"));
    run_for(400);
    CALL(boss, "get_route", "'train':'t','halts':9");
    cr_assert_eq(count_at(boss->reply, "result/halts"), 0);
}

Test(times, a_route_can_be_asked_from_another_stop, .init = yard_open, .fini = yard_close) {
    lay_plain_line();
    CALL(boss, "find_route", "'train':'t','from':'a','stop':'b'");
    expect_about(number_at(boss->reply, "result/length"), 3000, 0.01);
    expect_about(number_at(boss->reply, "result/duration"), 130, 0.2);
    REFUSED("no_route", "stop", boss, "find_route", "'train':'t','from':'b','stop':'a'");
    REFUSED("not_found", "from", boss, "find_route", "'train':'t','from':'x','stop':'a'");
}

Test(times, a_train_that_stands_at_the_stop_is_counted, .init = yard_open, .fini = yard_close) {
    lay_plain_line();
    put_train("first", "main", 4030, "");
    send_once("first", "{'stop':'b','depart_at':600},{'stop':'c'}");
    send_once("t", "{'stop':'b'}");
    run_for(5);
    CALL(boss, "get_route", "'train':'t','halts':1");
    double foretold = number_at(boss->reply, "result/halts/0/arrival");
    expect_about(event_seconds(await_event("t", "arrived")), foretold, 15);
}
