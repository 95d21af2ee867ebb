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
    return world_load(bytes->bytes, length, &(uint32_t){0}, &refusal);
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
