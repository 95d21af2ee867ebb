/* The shared library, through its own header alone. */
#include <criterion/criterion.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <switchback.h>

static SbWorld *world;

static void start(void) {
    world = sb_open(20, 1);
}

static void finish(void) {
    sb_close(world);
}

TestSuite(library, .init = start, .fini = finish, .timeout = 300);

static void tell(SbWorld *to, const char *json) {
    sb_send(to, json, strlen(json));
}

/* The last message that comes of it, or "". */
static const char *ask(SbWorld *of, const char *json) {
    static _Thread_local char last[4096];
    last[0] = '\0';
    tell(of, json);
    for (const char *next; (next = sb_receive(of, NULL)) != NULL;)
        snprintf(last, sizeof last, "%s", next);
    return last;
}

#define CALL(method, params) "{\"id\":1,\"method\":\"" method "\",\"params\":{" params "}}"
#define ANSWERS(json, part) cr_assert(strstr(ask(world, json), part), "no %s", part)

static void build_shuttle(SbWorld *in) {
    const char *script[] = {
        CALL("lay_track", "\"id\":\"a\",\"from\":{\"x\":0,\"y\":0,\"heading\":90},\"pieces\":[{"
                          "\"length\":900.5}],\"grade\":10"),
        CALL("add_stop", "\"id\":\"s\",\"track\":\"a\",\"at\":50"),
        CALL("add_stop", "\"id\":\"n\",\"track\":\"a\",\"at\":850"),
        CALL("add_train", "\"id\":\"t\",\"track\":\"a\",\"at\":100,\"cars\":[{\"length\":20,"
                          "\"count\":3}],\"max_speed\":10"),
        CALL("set_schedule", "\"train\":\"t\",\"orders\":[{\"stop\":\"n\"},{\"stop\":\"s\"}]"),
    };
    for (size_t i = 0; i < sizeof script / sizeof *script; i++)
        cr_assert(strstr(ask(in, script[i]), "\"result\""));
}

static uint64_t hash_of(SbWorld *of) {
    return strtoull(strstr(ask(of, CALL("get_hash", "")), "\"hash\":\"") + 8, NULL, 16);
}

Test(library, refuses_a_tick_rate_out_of_range) {
    cr_assert(sb_open(0, 0) == NULL && sb_open(1001, 0) == NULL);
    sb_close(NULL);
}

Test(library, answers_as_json_rpc_says) {
    ANSWERS("{\"id\":", "-32700");
    sb_send(world, NULL, 0);
    cr_assert(strstr(sb_receive(world, NULL), "-32700"));
    cr_assert_str_eq(ask(world, "{\"method\":\"step\",\"params\":{\"ticks\":2}}"), "");
    cr_assert_str_eq(ask(world, "[{\"method\":\"hello\"}]"), "");
    ANSWERS("[" CALL("step", "\"ticks\":3") "," CALL("fly", "") "]", "{\"tick\":5}},{");
    ANSWERS(CALL("hello", "\"world\":\"other\""), "not_found");
    ANSWERS(CALL("create_world", ""), "needs a server");
    ANSWERS(CALL("list_worlds", ""), "[{\"id\":\"default\"");
    size_t length = (16 << 20) + 1;
    char *huge = calloc(length, 1);
    sb_send(world, huge, length);
    free(huge);
    cr_assert(strstr(sb_receive(world, &length), "\"limit\"") && !sb_receive(world, &length) &&
              length == 0);
}

Test(library, halts_on_an_error_if_asked) {
    ANSWERS(CALL("hello", "\"halt_on_error\":true"), "\"admin\"");
    ANSWERS(CALL("remove_track", "\"track\":\"x\""), "not_found");
    ANSWERS(CALL("get_hash", ""), "unavailable");
    ANSWERS(CALL("hello", ""), "\"admin\"");
    ANSWERS(CALL("get_hash", ""), "\"hash\"");
}

Test(library, time_follows_the_clock_and_carries_what_is_left_of_a_tick) {
    cr_assert_eq(sb_advance(world, 1), 0);
    ask(world, CALL("set_clock", "\"paused\":false"));
    uint32_t ticks = 0;
    for (int frame = 0; frame < 1440; frame++) ticks += sb_advance(world, 1.0 / 144);
    cr_assert_eq(ticks, 200);
    ANSWERS(CALL("step", "\"ticks\":1"), "unavailable");
    cr_assert_eq(sb_advance(world, NAN) + sb_advance(world, -1), 0);
    ask(world, CALL("set_clock", "\"speed\":3"));
    cr_assert_eq(sb_advance(world, INFINITY), 60);
    ANSWERS(CALL("hello", ""), "\"tick\":260");
}

Test(library, cars_are_where_the_state_says_and_move_evenly_between_ticks) {
    build_shuttle(world);
    SbCar cars[3] = {[2].length = -1};
    cr_assert(sb_read_cars(world, NULL, 0) == 3 && sb_read_cars(world, cars, 2) == 3 &&
              cars[2].length == -1);
    cr_assert(cars[1].number == 1 && cars[1].length == 20 &&
              !strcmp(sb_train_id(world, cars[1].train), "t"));
    cr_assert(!sb_train_id(world, 1) && !sb_train_id(world, UINT32_MAX));
    cr_assert(fabs(cars[0].x) < 1e-9 && fabs(cars[0].y - 90) < 0.1 &&
              fabs(cars[0].z - cars[0].y / 10) < 1e-9);
    cr_assert(fabs(cars[0].heading - 90) < 1e-9 && fabs(cars[0].pitch - 5.7106) < 1e-3);

    ask(world, CALL("set_clock", "\"paused\":false"));
    for (int second = 0; second < 20; second++) sb_advance(world, 1);
    for (int frame = 0; frame < 100; frame++) {
        sb_read_cars(world, cars, 3);
        double before = cars[2].y;
        sb_advance(world, 0.013);
        sb_read_cars(world, cars, 3);
        cr_assert_float_eq(cars[2].y - before, 0.13, 1e-6, "frame %d", frame);
    }
    ask(world, CALL("remove_train", "\"train\":\"t\""));
    ask(world,
        CALL("add_train", "\"track\":\"a\",\"at\":800,\"cars\":[{\"length\":20,\"count\":3}]"));
    cr_assert(sb_read_cars(world, cars, 3) == 3 && fabs(cars[0].y - 790) < 0.1);
}

Test(library, a_car_keeps_its_pose_when_coupling_flips_it) {
    ask(world, CALL("lay_track", "\"id\":\"a\",\"from\":{\"x\":0,\"y\":0,\"heading\":90},"
                                 "\"pieces\":[{\"length\":300}],\"grade\":10"));
    ask(world, CALL("add_train", "\"id\":\"up\",\"track\":\"a\",\"at\":100,\"cars\":[{"
                                 "\"length\":20}]"));
    ask(world, CALL("add_train", "\"id\":\"down\",\"track\":\"a\",\"at\":120,\"direction\":"
                                 "\"backward\",\"cars\":[{\"length\":12}]"));
    ask(world, CALL("drive", "\"train\":\"up\",\"speed\":5,\"couple\":true"));
    ask(world, CALL("set_clock", "\"paused\":false"));
    SbCar cars[2];
    for (int frame = 0; frame < 1000; frame++) {
        sb_advance(world, 0.03);
        cr_assert_eq(sb_read_cars(world, cars, 2), 2);
        const SbCar *down = &cars[cars[1].length == 12], *up = &cars[cars[1].length != 12];
        cr_assert(fabs(down->y - 126) < 1 && fabs(down->heading - 270) < 1e-9 && down->pitch < -5);
        cr_assert(fabs(up->heading - 90) < 1e-9 && up->pitch > 5);
    }
    ANSWERS(CALL("get_state", ""), "\"flipped\":true");
    cr_assert(cars[0].train == cars[1].train && cars[0].length == 12 && cars[1].number == 1);
}

Test(library, a_train_in_a_depot_has_no_cars_to_read) {
    build_shuttle(world);
    ask(world, CALL("add_stop", "\"id\":\"shed\",\"track\":\"a\",\"at\":500,\"depot\":true"));
    ask(world,
        CALL("set_schedule",
             "\"train\":\"t\",\"orders\":[{\"stop\":\"shed\",\"dwell\":5},{\"stop\":\"n\"}]"));
    ask(world, CALL("set_clock", "\"paused\":false"));
    SbCar cars[3];
    size_t last = 3, changes = 0;
    for (int frame = 0; frame < 3000 && changes < 2; frame++) {
        sb_advance(world, 0.03);
        size_t count = sb_read_cars(world, cars, 3);
        cr_assert(count == 0 || (count == 3 && cars[2].y > 40));
        changes += count != last;
        last = count;
    }
    cr_assert(changes == 2 && fabs(cars[1].y - 500) < 1);
}

Test(library, a_saved_game_carries_on_exactly_and_a_damaged_one_changes_nothing) {
    build_shuttle(world);
    ask(world, CALL("step", "\"ticks\":500"));
    size_t length;
    const void *saved = sb_save(world, &length);
    char *copy = memcpy(malloc(length), saved, length);
    SbWorld *other = sb_open(50, 9);
    ask(other, CALL("subscribe", ""));
    uint64_t empty = hash_of(other);
    for (size_t at = 0; at < length; at++) {
        cr_assert_not_null(sb_load(other, copy, at));
        copy[at] ^= 4;
        cr_assert_not_null(sb_load(other, copy, length));
        copy[at] ^= 4;
    }
    cr_assert(sb_load(other, NULL, 0) != NULL && hash_of(other) == empty);
    cr_assert_null(sb_load(other, copy, length));
    cr_assert(strstr(sb_receive(other, NULL), "\"reset\":true"));
    ask(world, CALL("step", "\"ticks\":3000"));
    ask(other, CALL("step", "\"ticks\":3000"));
    cr_assert_eq(hash_of(other), hash_of(world));
    sb_close(other);
    free(copy);
}

Test(library, a_long_step_loses_no_event_and_holds_bounded_output) {
    build_shuttle(world);
    ask(world, CALL("subscribe", ""));
    tell(world, CALL("step", "\"ticks\":400000"));
    size_t total = 0, length;
    unsigned long seq = 0;
    for (const char *next; (next = sb_receive(world, &length)) != NULL; total += length) {
        while ((next = strstr(next, "\"seq\":")) != NULL)
            cr_assert_eq(strtoul(next += 6, NULL, 10), ++seq);
    }
    cr_assert(seq > 500 && total < 17 << 20, "%lu events in %zu bytes", seq, total);
}

static void *play_alone(void *hash) {
    SbWorld *own = sb_open(20, 1);
    build_shuttle(own);
    for (int i = 0; i < 200; i++) ask(own, CALL("step", "\"ticks\":20"));
    *(uint64_t *)hash = hash_of(own);
    sb_close(own);
    return NULL;
}

Test(library, worlds_run_side_by_side_on_threads) {
    pthread_t threads[3];
    uint64_t alone, hashes[3];
    play_alone(&alone);
    for (int i = 0; i < 3; i++) pthread_create(&threads[i], NULL, play_alone, &hashes[i]);
    for (int i = 0; i < 3; i++)
        cr_assert(pthread_join(threads[i], NULL) == 0 && hashes[i] == alone);
}
