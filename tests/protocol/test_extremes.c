/* Railways of every size that the limits allow. Whatever is accepted must run, and load again. */
#include <inttypes.h>
#include <stdio.h>

#include "core/base/hash.h"
#include "core/base/limits.h"
#include "tests/protocol/rig.h"

enum { TRACKS = 5, STOPS = 4, TRAINS = 3, EDITS = 60 };

typedef struct {
    Client *client;
    uint64_t random;
    double scale; /* about the length of a car */
} Maker;

static uint32_t pick(Maker *maker, uint32_t count) {
    return random_below(&maker->random, count);
}

static double between(Maker *maker, double low, double high) {
    return random_between(&maker->random, low, high);
}

/* Mostly within a factor of three of `usual`; else an end of the range, or any magnitude in it. */
static double wild(Maker *maker, double usual, double low, double high) {
    switch (pick(maker, 12)) {
    case 0: return low;
    case 1: return high;
    case 2:
    case 3: return clamp(low * pow(high / low, between(maker, 0, 1)), low, high);
    default: return clamp(usual * pow(3, between(maker, -1, 1)), low, high);
    }
}

static double either_sign(Maker *maker, double value) {
    return pick(maker, 2) ? value : -value;
}

static const char *either(Maker *maker, const char *one, const char *other) {
    return pick(maker, 2) ? one : other;
}

static void add_place(Maker *maker, Buffer *params) {
    const Network *network = &maker->client->rig->world->railway.network;
    char name[8];
    snprintf(name, sizeof name, "k%u", pick(maker, TRACKS));
    TrackId id = registry_find(&network->track_registry, name);
    double length = id == NO_ID ? 0 : network_track(network, id)->length;
    double at = length * clamp(between(maker, -0.2, 1.2), 0, 1);
    buffer_printf(params, "'track':'%s','at':%.17g", name, at);
}

static void add_pieces(Maker *maker, Buffer *params) {
    buffer_printf(params, "'pieces':[");
    for (uint32_t left = 1 + pick(maker, 3); left > 0; left--) {
        double grade = pick(maker, 2) ? 0 : either_sign(maker, wild(maker, 2, 1e-6, MAX_GRADE));
        buffer_printf(params, "{'grade':%.17g,", grade);
        if (pick(maker, 2)) {
            buffer_printf(params, "'length':%.17g", wild(maker, 12 * maker->scale, 0.01, 1e5));
        } else {
            double radius = wild(maker, maker->scale * (pick(maker, 2) ? 0.5 : 8), MIN_RADIUS, 1e5);
            buffer_printf(params, "'radius':%.17g,", radius);
            buffer_printf(params, "'angle':%.17g", either_sign(maker, wild(maker, 60, 1e-3, 360)));
        }
        buffer_printf(params, left > 1 ? "}," : "}]");
    }
}

static void add_stock(Maker *maker, Buffer *params) {
    double length = wild(maker, maker->scale, MIN_CAR_LENGTH, MAX_CAR_LENGTH);
    double spacing = wild(maker, 0.7 * length, MIN_BOGIE_SPACING, length);
    buffer_printf(params, "'cars':[{'length':%.17g,'bogie_spacing':%.17g,'count':%u}]", length,
                  spacing, 1 + pick(maker, 4));
}

static void add_performance(Maker *maker, Buffer *params) {
    buffer_printf(params, "'max_speed':%.17g,",
                  wild(maker, 2 * maker->scale, MIN_SPEED, MAX_SPEED));
    for (int i = 0; i < 2; i++) {
        buffer_printf(params, "'%s':%.17g,", i ? "braking" : "acceleration",
                      wild(maker, maker->scale / 2, MIN_ACCELERATION, MAX_ACCELERATION));
    }
    buffer_printf(params, "'can_reverse':%s", pick(maker, 4) ? "true" : "false");
    if (pick(maker, 4) > 0) return;
    buffer_printf(params, ",'traction':{'mass':%.17g,", wild(maker, 1e4, 1e-3, MAX_MASS));
    buffer_printf(params, "'force':[[0,%.17g]],", wild(maker, 1e5, 1e-3, MAX_FORCE));
    buffer_printf(params, "'resistance':[0,%.17g,0]}", wild(maker, 10, 1e-3, MAX_FORCE));
}

typedef enum {
    LAY,
    ADD_STOP,
    ADD_TRAIN,
    SCHEDULE,
    DRIVE,
    RETUNE,
    RESTOCK,
    LIMIT,
    SPACING,
    EDIT_KINDS
} Edit;

/* Returns the method. */
static const char *write_edit(Maker *maker, Edit edit, Buffer *params) {
    if (edit >= SCHEDULE && edit <= RESTOCK)
        buffer_printf(params, "'train':'t%u',", pick(maker, TRAINS));
    switch (edit) {
    case LAY:
        buffer_printf(params, "'id':'k%u','from':{", pick(maker, TRACKS));
        add_place(maker, params);
        buffer_printf(params, ",'direction':'%s'},", either(maker, "forward", "backward"));
        add_pieces(maker, params);
        return "lay_track";
    case ADD_STOP:
        buffer_printf(params, "'id':'s%u',", pick(maker, STOPS));
        add_place(maker, params);
        return "add_stop";
    case ADD_TRAIN:
        buffer_printf(params, "'id':'t%u',", pick(maker, TRAINS));
        add_place(maker, params);
        buffer_printf(params, ",'direction':'%s',", either(maker, "forward", "backward"));
        add_stock(maker, params);
        buffer_printf(params, ",");
        add_performance(maker, params);
        return "add_train";
    case SCHEDULE:
        buffer_printf(params, "'orders':[{'stop':'s%u'},", pick(maker, STOPS));
        buffer_printf(params, "{'%s':", either(maker, "stop", "via"));
        buffer_printf(params, "'s%u'}]", pick(maker, STOPS));
        return "set_schedule";
    case DRIVE:
        buffer_printf(params, "'speed':%.17g,", wild(maker, maker->scale, MIN_SPEED, MAX_SPEED));
        buffer_printf(params, "'turn':'random','direction':'%s'", either(maker, "ahead", "back"));
        return "drive";
    case RETUNE: add_performance(maker, params); return "set_train";
    case RESTOCK: add_stock(maker, params); return "set_train";
    case LIMIT:
        buffer_printf(params, "'track':'k%u',", pick(maker, TRACKS));
        buffer_printf(params, "'speed_limit':%.17g",
                      wild(maker, maker->scale, MIN_SPEED, MAX_SPEED));
        return "set_track";
    default:
        buffer_printf(params, "'clearance':%.17g",
                      wild(maker, maker->scale / 8, 0.01, MAX_CLEARANCE));
        return "set_world";
    }
}

static void try_edit(Maker *maker, Edit edit) {
    Buffer params = {0};
    const char *method = write_edit(maker, edit, &params);
    client_try(maker->client, method, "%s", params.bytes);
    buffer_free(&params);
}

static void expect_sound(const Rig *rig, const char *fault, uint64_t seed) {
    if (fault == NULL) return;
    cr_assert_fail("seed %" PRIu64 ", tick %" PRIu64 ": %s, after\n%.*s", seed,
                   rig->world->railway.tick, fault, (int)rig->journal.length, rig->journal.bytes);
}

static void run_and_check(Rig *rig, uint32_t ticks, uint64_t seed) {
    expect_sound(rig, world_validate(rig->world), seed);
    Buffer bytes = {0};
    RailError error;
    world_save(rig->world, &bytes);
    World *copy = world_load(bytes.bytes, bytes.length, NULL, &error);
    expect_sound(rig, copy ? NULL : error.message, seed);
    for (uint32_t tick = 0; tick < ticks; tick++) {
        world_step(rig->world);
        world_step(copy);
        if (tick % 8 == 0) expect_sound(rig, world_validate(rig->world), seed);
    }
    expect_sound(rig, world_hash(copy) == world_hash(rig->world) ? NULL : "a copy differs", seed);
    world_destroy(copy);
    buffer_free(&bytes);
}

static void try_railway(uint64_t seed) {
    static const uint32_t tick_rates[] = {1, 2, 5, 20, MAX_TICK_RATE};
    Rig *rig = rig_create_at(tick_rates[seed % COUNT_OF(tick_rates)]);
    Maker maker = {rig_admin(rig), seed, 0};
    maker.scale = wild(&maker, 10, 0.2, 300);
    double x = pick(&maker, 4) ? 0 : 0.9 * MAX_COORDINATE;
    CALL(maker.client, "lay_track",
         "'id':'k0','from':{'x':%.17g,'y':0,'heading':10},'pieces':[{'length':%.17g}]", x,
         30 * maker.scale);
    try_edit(&maker, SPACING);
    for (Edit edit = LAY; edit <= SCHEDULE; edit++) {
        for (int i = 0; i < 12; i++) try_edit(&maker, edit);
    }
    for (int i = 0; i < EDITS; i++) {
        if (i % 3 == 0) run_and_check(rig, 1 + pick(&maker, 200), seed);
        try_edit(&maker, (Edit)pick(&maker, EDIT_KINDS));
    }
    rig_destroy(rig);
}

Test(extremes, whatever_is_accepted_runs_and_loads_again) {
    /* Each of these once failed to load, loaded differently, or kept a stale speed limit. */
    static const uint64_t known[] = {25, 103, 156, 267, 345, 676, 4131};
    for (size_t i = 0; i < COUNT_OF(known); i++) try_railway(known[i]);
    for (uint64_t seed = 1; seed <= 4 * seed_count(); seed++) try_railway(seed);
}

Test(extremes, a_car_too_long_for_a_graded_curve_is_refused) {
    Rig *rig = rig_create();
    Client *client = rig_admin(rig);
    CALL(client, "lay_track",
         "'id':'a','from':{'x':0,'y':0,'heading':0},"
         "'pieces':[{'length':1500},{'radius':5,'angle':90,'grade':1}]");
    cr_assert_str_eq(
        client_try(client, "add_train", "'track':'a','at':'end','cars':[{'length':26}]"),
        "does_not_fit");
    rig_destroy(rig);
}

Test(extremes, a_vast_resistance_never_speeds_a_train_up) {
    Rig *rig = rig_create();
    Client *client = rig_admin(rig);
    build_line(client);
    CALL(client, "set_train",
         "'train':'t','max_speed':200,'braking':100,"
         "'traction':{'mass':0.001,'force':[[0,2000]],'resistance':[0,1e12,0]}");
    CALL(client, "set_schedule", "'train':'t','orders':[{'stop':'east'}]");
    for (int tick = 0; tick < 10; tick++) {
        rig_step(rig, 1);
        cr_assert_leq(rig->world->railway.trains.items[0].motion.speed, 0.05);
    }
    rig_destroy(rig);
}
