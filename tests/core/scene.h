/* The world that a test plays with. Every tick of it is watched, and at the end it is validated. */
#pragma once

#include <criterion/criterion.h>

#include "tests/support/layout.h"
#include "tests/support/watch.h"

enum { TICK_RATE = 10 };

/* Each test runs in a process of its own, between these two. */
extern World *world;
extern Watch watch;
void scene_open(void);
void scene_close(void);
/* Validates and destroys the world, and takes another. */
void scene_replace(World *next);

#define SCENE_SUITE(name) TestSuite(name, .init = scene_open, .fini = scene_close)

static inline Train *train_of(TrainId id) {
    return world_train(world, id);
}

static inline Place forward_at(TrackId track, double at) {
    return (Place){track, FORWARD, at};
}

static inline Place backward_at(TrackId track, double at) {
    return (Place){track, BACKWARD, at};
}

/* East from the origin. */
TrackId lay_line(double length);

/* A train that repeats its orders, with a short dwell at each. */
TrainId add_regular(uint32_t cars, Place nose, bool can_reverse, const char *orders);

typedef struct {
    TrainId leader, follower;
} Chase;

/* Sends a slow train and a faster one behind it down a long one-way line. */
Chase start_chase(double leader_at, double leader_speed);
double chase_gap(Chase chase);

void expect_valid(void);
void run(double seconds);
/* Runs until the train has one more event of that type, and returns how long that took. */
double run_until(TrainId id, EventType type);
/* A train of NO_ID counts deadlocks. */
uint32_t count_events(TrainId id, EventType type);
/* The latest of that type, which must exist. */
const Event *last_event(TrainId id, EventType type);

/* Runs on, and requires that many arrivals of every train, and no deadlock. */
void expect_all_keep_arriving(double seconds, uint32_t least);

/* The legs are not kept. */
RouteReport route_to(TrainId id, const char *stop);
bool has_route(TrainId id, const char *stop);
void set_penalties(double reversal, double push);
void drive(TrainId id, Drive wish);

#define expect_head(id, expected_track, expected_at)                           \
    cr_assert(train_head(train_of(id)).track == (expected_track) &&            \
                  fabs(train_head(train_of(id)).at - (expected_at)) < 1e-3,    \
              "the head is on track %u at %f", train_head(train_of(id)).track, \
              train_head(train_of(id)).at)

#define expect_near(value, expected, tolerance) \
    cr_assert(fabs((value) - (expected)) <= (tolerance), "%s is %f", #value, (double)(value))

/* The command must be refused for that reason, and leave the world as it was. */
#define expect_refusal(succeeded, expected_reason)                                   \
    do {                                                                             \
        uint64_t hash_before = world_hash(world);                                    \
        cr_assert_not(succeeded);                                                    \
        cr_assert_eq(refusal.reason, expected_reason, "%s", refusal.message);        \
        cr_assert_eq(world_hash(world), hash_before, "a refusal changed the world"); \
    } while (0)
