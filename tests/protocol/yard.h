/* Short ways to build a railway and run it, for the tests of routes and schedules. */
#pragma once

#include "tests/protocol/rig.h"

/* Each test runs in a process of its own. `boss` is an admin who mirrors the state. */
extern Rig *yard;
extern Client *boss;
void yard_open(void);
void yard_open_at(uint32_t tick_rate);
void yard_close(void);

#define YARD_SUITE(name) TestSuite(name, .init = yard_open, .fini = yard_close)

/* `more` is "" or further parameters, each after a comma. */

/* East from (x, y). */
void lay_straight(const char *id, double x, double y, double length, const char *more);
/* Leaves a straight at `at`, runs 5 m to its left, and rejoins it `length` further on. */
void lay_loop(const char *id, const char *beside, double at, double length);
void put_stop(const char *id, const char *track, double at, const char *more);
/* Three cars of 20 m. */
void put_train(const char *id, const char *track, double at, const char *more);
void send_once(const char *train, const char *orders);
void send_round(const char *train, const char *orders);

double clock_seconds(void);
void run_for(double seconds);
/* Runs until the train's next event of that type, and returns it. */
const cJSON *await_event(const char *train, const char *type);
double event_seconds(const cJSON *event);
/* A NULL train or stop stands for any. */
int events_seen(const char *train, const char *type, const char *stop);
/* From the state. It lasts until the next call to the server. */
const cJSON *train_state(const char *id);
/* Whether the latest reply has a leg on that track. */
bool route_uses(const char *track);

#define expect_text(json, path, expected) cr_assert_str_eq(text_at(json, path), expected)
#define expect_about(value, expected, tolerance)                                     \
    cr_assert(fabs((value) - (expected)) <= (tolerance), "%s is %f, not %f", #value, \
              (double)(value), (double)(expected))
