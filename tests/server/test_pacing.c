#include <criterion/criterion.h>

#include "core/base/hash.h"
#include "server/tick/clock.h"
#include "server/tick/players.h"
#include "server/tick/room.h"

#define START (1000000 * SECOND)

static Clock running_clock(double speed, uint32_t rate, Nanos now) {
    Clock clock = {0};
    clock_set(&clock, false, speed, rate, now);
    return clock;
}

Test(clock, does_not_drift_however_unevenly_it_is_read) {
    for (uint64_t seed = 0; seed < 50; seed++) {
        uint64_t random = seed;
        double speed = random_between(&random, 0.01, 1000);
        uint32_t rate = 1 + random_below(&random, 1000);
        Clock clock = running_clock(speed, rate, START);
        Nanos now = START;
        while (now < START + 600 * SECOND) {
            now += random_below(&random, MOST_TIME_OWED);
            cr_assert_eq(clock_forgive(&clock, now), 0);
            clock.paid += clock_ticks_owed(&clock, now);
        }
        cr_assert_float_eq((double)clock.paid, (double)(now - START) / SECOND * speed * rate, 1.5);
    }
}

Test(clock, owes_at_most_a_quarter_of_a_second) {
    Clock clock = running_clock(1, 20, START);
    cr_assert_eq(clock_forgive(&clock, START + 300 * MILLISECOND), 0);
    cr_assert_eq(clock_forgive(&clock, START + 10 * SECOND), 9700 * MILLISECOND);
    cr_assert_eq(clock_ticks_owed(&clock, START + 10 * SECOND), 6);
}

Test(clock, owes_nothing_for_a_pause) {
    Clock clock = running_clock(1, 20, START);
    clock_set(&clock, true, 1, 20, START);
    cr_assert(clock_forgive(&clock, 2 * START) == 0 && clock_ticks_owed(&clock, 2 * START) == 0);
    clock_set(&clock, false, 1, 20, 2 * START);
    cr_assert_eq(clock_next_tick(&clock), 2 * START + 50 * MILLISECOND);
}

Test(clock, takes_the_rate_of_a_world_that_was_restored_over_another) {
    Clock clock = running_clock(1, 20, START);
    clock_set(&clock, false, 1, 2, START);
    cr_assert_eq(clock_next_tick(&clock), START + 500 * MILLISECOND);
}

Test(clock, worlds_of_one_rate_tick_together) {
    Clock first = running_clock(1, 20, START + 1), second = running_clock(1, 20, START + 31234567);
    cr_assert_eq(clock_next_tick(&first), clock_next_tick(&second));
}

static int spend_all(Players *players, Player *player, Nanos now) {
    int spent = 0;
    while (player_spend(players, player, 1, now)) spent++;
    return spent;
}

Test(players, requests_come_back_at_the_rate_and_a_minutes_worth_can_be_saved) {
    Players players;
    players_init(&players, 120);
    Player *ada = players_connect(&players, "ada", NULL, 0, START);
    Player *grace = players_connect(&players, "grace", NULL, 0, START);
    cr_assert_eq(spend_all(&players, ada, START), 120);
    cr_assert_eq(spend_all(&players, grace, START), 120);
    players_disconnect(&players, grace);
    cr_assert_eq(spend_all(&players, ada, START + 5 * SECOND), 10);
    cr_assert_eq(players_connect(&players, "ada", NULL, 0, START + 3600 * SECOND), ada);
    cr_assert_eq(spend_all(&players, ada, START + 3600 * SECOND), 120);
    cr_assert_eq(players.all.count, 1, "the idle account is closed");
    players_free(&players);
}

Test(players, a_costly_request_is_paid_for_by_resting) {
    Players players;
    players_init(&players, 0);
    Player *player = players_connect(&players, "ada", NULL, 0, START);
    cr_assert_eq(player_rested_at(&players, player, 0, START), START);
    player_charge(&players, player, 1500 * MILLISECOND);
    Nanos rested = player_rested_at(&players, player, 0, START);
    cr_assert_eq(rested, START + 4 * SECOND);
    cr_assert_eq(player_rested_at(&players, player, 0, rested), rested);
    cr_assert_gt(player_rested_at(&players, player, MILLISECOND, rested), rested);
    players_free(&players);
}

Test(relay, a_thread_is_stuck_after_ten_seconds_on_one_thing) {
    Relay relay = {.stage = STAGE_RUNNING};
    cr_assert_not(relay_is_stuck(&relay, START));
    relay.busy_since[3] = START;
    cr_assert_not(relay_is_stuck(&relay, START + 9 * SECOND));
    cr_assert(relay_is_stuck(&relay, START + 10 * SECOND));
    relay.stage = STAGE_LOADING;
    cr_assert_not(relay_is_stuck(&relay, START + 10 * SECOND), "a long --load is no fault");
}

Test(relay, a_disk_that_keeps_a_write_for_ten_seconds_is_no_storage) {
    Relay relay = {0};
    cr_assert_not(relay_lacks_storage(&relay, START));
    relay.storing_since = START;
    cr_assert_not(relay_lacks_storage(&relay, START + 9 * SECOND));
    cr_assert(relay_lacks_storage(&relay, START + 10 * SECOND));
}

Test(agenda, gives_the_room_that_has_been_due_longest_and_none_that_is_held) {
    Room rooms[20];
    Agenda agenda = {0};
    uint64_t random = 1;
    for (size_t i = 0; i < COUNT_OF(rooms); i++) room_init(&rooms[i], NULL);
    for (Nanos now = 0; now < 5000; now++) {
        Room *some = &rooms[random_below(&random, COUNT_OF(rooms))];
        Nanos at = now + random_below(&random, 60), soonest = NEVER;
        if (some->held && now % 2) {
            agenda_release(&agenda, some, now % 3 ? at : NEVER, now);
        } else {
            agenda_wake(&agenda, some, at);
        }
        uint32_t due = 0;
        for (const Room *room = rooms; room < rooms + COUNT_OF(rooms); room++) {
            if (!room->held) soonest = sooner(soonest, room->wake_at);
            due += !room->held && room->wake_at <= now;
        }
        cr_assert_eq(agenda_next(&agenda), soonest);
        cr_assert_eq(agenda_count_due(&agenda, now, 3), due < 3 ? due : 3);
        if (now % 4 == 0) cr_assert_eq(agenda_take(&agenda, now) != NULL, soonest <= now);
    }
    ARRAY_FREE(&agenda.heap);
}
