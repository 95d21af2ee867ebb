#include "core/base/limits.h"
#include "core/snapshot/sections.h"
#include "tests/core/scene.h"
#include "tests/support/meddle.h"
#include "tests/support/region.h"

SCENE_SUITE(snapshots);

static void play(World *played, uint64_t random, int edits) {
    for (int i = 0; i < edits; i++) {
        for (uint32_t left = random_below(&random, 60); left > 0; left--) world_step(played);
        meddle(played, &random);
    }
}

Test(snapshots, a_loaded_world_has_the_same_future) {
    for (uint64_t seed = 200; seed < 206; seed++) {
        scene_replace(region_create((RegionKind)(seed % REGION_KINDS), seed, 2));
        watch.allow_own_tail = true;
        for (uint64_t round = 0; round < 4; round++) {
            World *loaded = world_copy(world);
            cr_assert_eq(world_hash(loaded), world_hash(world));
            play(world, seed * 10 + round, 10);
            play(loaded, seed * 10 + round, 10);
            cr_assert_eq(world_hash(loaded), world_hash(world), "seed %d", (int)seed);
            cr_assert_eq(loaded->railway.events.ring.count, world->railway.events.ring.count);
            world_destroy(loaded);
        }
    }
}

Test(snapshots, what_is_kept_from_the_last_one_is_never_stale) {
    for (uint64_t seed = 400; seed < 404; seed++) {
        scene_replace(region_create((RegionKind)(seed % REGION_KINDS), seed, 2));
        for (uint64_t round = 0; round < 120; round++) {
            play(world, seed * 1000 + round, 1);
            if (round % 3 == 0) cr_assert(world_prepare_save(world, &(uint32_t){0}));
            if (!sections_caches_hold(world))
                cr_assert_fail("seed %d, round %d", (int)seed, (int)round);
        }
    }
}

Test(snapshots, a_large_one_is_prepared_a_slice_at_a_time_and_only_once) {
    for (int i = 0; i < 6000; i++) lay(world, NULL, pose_at(0, 10 * i, 0), PIECES(STRAIGHT(50)));
    for (uint64_t i = 0; i < MAX_EVENTS_KEPT + 1000; i++) {
        events_add(&world->railway.events, (Event){.type = EVENT_DEADLOCK, .tick = i});
        if (i % 25000 == 7) cr_assert(i < 1000 || sections_caches_hold(world));
    }
    lay(world, NULL, pose_at(0, -10, 0), PIECES(STRAIGHT(50)));
    World *copy = world_copy(world);
    uint32_t slices = 1, calls = 0;
    while (!world_prepare_save(copy, &calls)) slices++;
    Buffer saved = {0};
    world_save(copy, &saved);
    size_t estimate = world_estimate_save(copy);
    cr_assert(estimate > saved.length * 3 / 4 && estimate < saved.length * 3 / 2);
    buffer_free(&saved);
    cr_assert(slices > 2 && world_prepare_save(copy, &calls) && sections_caches_hold(copy));
    cr_assert_eq(events_get(&copy->railway.events, 1001)->tick, 1000);
    world_destroy(copy);
}

Test(snapshots, skipping_a_still_world_is_the_same_as_stepping_it) {
    add_train(world, "t", 2, forward_at(lay_line(500), 100));
    run(1);
    cr_assert(world->still);
    World *skipped = world_copy(world);
    world_step(skipped);
    world_skip(skipped, 99);
    run(100.0 / TICK_RATE);
    cr_assert_eq(world_hash(skipped), world_hash(world));
    world_destroy(skipped);
}

/* Small, but with a train of each kind: running, waiting, driven and heavy. */
static Buffer save_busy_world(void) {
    TrackId line = lay_line(2500);
    TrackId loop = try_lay_beside(world, "loop", pose_at(900, 0, 0), 400, true);
    TrackId ring = lay(world, "ring", pose_at(0, 100, 0), PIECES(ARC(100, 360)));
    must(world_set_speed_range(world, line, (SpeedRange){600, 700, 15}, &refusal));
    add_stop(world, "west", line, 100, 100, "town");
    add_stop(world, "gate", loop, 200, 10, NULL);
    add_stop(world, "east", line, 2400, 100, NULL);
    give_orders_like(world, add_train(world, "a", 2, forward_at(line, 120)), "~gate east @town",
                     (Order){.dwell = 5}, true);
    give_orders_like(world, add_train(world, "b", 1, forward_at(line, 1500)), "@town east",
                     (Order){0}, true);
    ForcePoint force[] = {{0, 1e5}, {20, 5e4}};
    TrainDef heavy = train_def("c", 1, forward_at(ring, 50));
    heavy.traction = &(Traction){1e5, 1, {100, 1, 1}, {force, 2, 2}};
    drive(try_add_train(world, heavy), (Drive){.speed = 12, .turn = TURN_RANDOM});
    run(44);
    Buffer bytes = {0};
    world_save(world, &bytes);
    return bytes;
}

static World *load(const Buffer *bytes, size_t length) {
    return world_load(bytes->bytes, length, NULL, &refusal);
}

Test(snapshots, one_that_is_cut_short_or_from_a_newer_format_is_refused) {
    Buffer bytes = save_busy_world();
    for (size_t length = 0; length < bytes.length; length += 3) {
        if (load(&bytes, length) || refusal.reason != RAIL_INVALID_PARAMS)
            cr_assert_fail("%zu", length);
    }
    bytes.bytes[0] = 100;
    cr_assert(load(&bytes, bytes.length) == NULL && refusal.reason == RAIL_UNAVAILABLE);
    buffer_free(&bytes);
}

/* As a later or an earlier version of the simulation would have stored it. */
static World *convert(World *original) {
    Buffer bytes = {0};
    LoadReport report;
    world_save(original, &bytes);
    bytes.bytes[1] = SIMULATION_VERSION + 1;
    World *converted = world_load(bytes.bytes, bytes.length, &report, &refusal);
    cr_assert(converted && report.converted, "%s", refusal.message);
    buffer_free(&bytes);
    return converted;
}

Test(snapshots, under_another_simulation_trains_keep_their_places_and_run_on_safely) {
    for (uint64_t seed = 300; seed < 303; seed++) {
        scene_replace(region_create((RegionKind)(seed % REGION_KINDS), seed, 2));
        for (int round = 0; round < 8; round++) {
            run(45);
            World *converted = convert(world);
            ARRAY_EACH (const Train, was, &world->railway.trains) {
                const Train *is = railway_train(&converted->railway, was->id);
                cr_assert(same_place(train_head(is), train_head(was)));
                cr_assert_eq(is->motion.speed, was->motion.speed);
                cr_assert_eq(train_braking_s(is), train_braking_s(was));
            }
            cr_assert_eq(world_quick_hash(converted), world_quick_hash(world));
            scene_replace(converted);
        }
    }
}

Test(snapshots, under_another_simulation_a_train_alone_loses_no_time) {
    TrackId line = lay_line(1500);
    add_stop(world, "west", line, 100, 100, NULL);
    add_stop(world, "gate", line, 700, 10, NULL);
    add_stop(world, "east", line, 1400, 100, NULL);
    TrainId id = add_train(world, "t", 2, forward_at(line, 120));
    give_orders_like(world, id, "~gate east west", (Order){.dwell = 5}, true);
    World *converted = convert(world);
    for (int second = 0; second < 200; second++) {
        run(1);
        for (int tick = 0; tick < TICK_RATE; tick++) world_step(converted);
        World *next = convert(converted);
        world_destroy(converted);
        converted = next;
    }
    cr_assert_float_eq(railway_train(&converted->railway, id)->motion.odometer,
                       railway_train(&world->railway, id)->motion.odometer, 0.001);
    cr_assert_eq(converted->railway.events.last_seq, world->railway.events.last_seq);
    world_destroy(converted);
}

Test(snapshots, a_field_or_section_of_a_later_version_is_never_dropped_in_silence) {
    Buffer bytes = save_busy_world();
    uint64_t clock_length;
    memcpy(&clock_length, bytes.bytes + 3, sizeof clock_length);
    char *end_of_clock = bytes.bytes + 3 + sizeof clock_length + clock_length - 1;
    for (char *tag = end_of_clock; tag <= end_of_clock + 1; tag++) {
        char original = *tag;
        *tag = 99;
        cr_assert(load(&bytes, bytes.length) == NULL && refusal.reason == RAIL_UNAVAILABLE);
        *tag = original;
    }
    buffer_free(&bytes);
}

Test(snapshots, a_damaged_one_is_refused_or_runs_without_harm, .timeout = 300) {
    Buffer bytes = save_busy_world();
    uint64_t random = 1;
    size_t accepted = 0;
    for (size_t i = 0; i < bytes.length; i++) {
        char original = bytes.bytes[i];
        bytes.bytes[i] = (char)(original ^ 1 << random_below(&random, 8));
        World *loaded = load(&bytes, bytes.length);
        bytes.bytes[i] = original;
        if (loaded == NULL) continue;
        accepted++;
        for (int tick = 0; tick < 600; tick++) world_step(loaded);
        world_destroy(loaded);
    }
    cr_assert(accepted > 0 && accepted < bytes.length);
    buffer_free(&bytes);
}
