#include <criterion/criterion.h>
#include <stdio.h>

#include "core/base/hash.h"
#include "protocol/image.h"
#include "server/store/handover.h"
#include "tests/store/scene.h"

/* Movers act on what they were told long ago, in any order. They keep only the rule that `arrive`
 * follows an acknowledged `leave`, and a target's `cancel` an acknowledged one at the source. */
typedef struct {
    Handover source, target;
    char ticket[MAX_ID_BYTES + 1], left_with[MAX_ID_BYTES + 1];
    bool copied;
} Move;

static bool take(Handover *handover, World *world, MoveStage stage, const char *ticket) {
    char hash[HASH_TEXT_BYTES];
    format_world_hash(world, hash);
    RailError error;
    bool clear;
    MoveOrder order = {stage, ticket, "tcp://other", "w", hash};
    return handover_advance(handover, world, &order, &clear, &error);
}

static void act(Move *move, World *world, uint32_t choice) {
    RailError error;
    if (choice == 0 && !move->left_with[0] && take(&move->target, world, MOVE_EXPECT, NULL)) {
        snprintf(move->ticket, sizeof move->ticket, "%s", move->target.ticket);
    } else if (choice == 1 && move->ticket[0]) {
        take(&move->source, world, MOVE_FREEZE, move->ticket);
    } else if (choice == 2 &&
               handover_admits_copy(&move->target, world, move->ticket, false, &error)) {
        move->target.received = move->copied = true;
    } else if (choice == 3 && move->copied &&
               take(&move->source, world, MOVE_LEAVE, move->ticket)) {
        memcpy(move->left_with, move->ticket, sizeof move->ticket);
    } else if (choice == 4 && move->left_with[0]) {
        take(&move->target, world, MOVE_ARRIVE, move->left_with);
    } else if (choice == 5 && take(&move->source, world, MOVE_CANCEL, NULL)) {
        move->copied = !take(&move->target, world, MOVE_CANCEL, NULL);
    }
}

Test(handover, two_servers_never_both_run_a_world_and_a_move_can_always_finish) {
    World *world = world_create(20, 0);
    for (uint64_t round = 0, seed = 1; round < 300; round++) {
        Move move = {0};
        for (uint32_t steps = random_below(&seed, 40); steps > 0; steps--) {
            act(&move, world, random_below(&seed, 6));
            bool target_runs_it = move.target.state == HANDOVER_HERE && move.target.received;
            if (target_runs_it && move.source.state != HANDOVER_GONE) cr_assert_fail("both run it");
        }
        for (uint32_t stage = 0; stage < 5; stage++) act(&move, world, stage);
        cr_assert(move.source.state == HANDOVER_GONE && move.target.state == HANDOVER_HERE &&
                  move.target.received);
    }
    world_destroy(world);
}

Test(handover, a_source_does_not_leave_on_a_stale_copy_or_ticket) {
    Scene scene = scene_new();
    Handover source = {0};
    char stale[HASH_TEXT_BYTES];
    format_world_hash(scene.world, stale);
    scene_add_shuttle(&scene, 0);
    cr_assert(take(&source, scene.world, MOVE_FREEZE, "a"));
    RailError error;
    bool clear;
    MoveOrder order = {.stage = MOVE_LEAVE, .ticket = "a", .hash = stale};
    cr_assert_not(handover_advance(&source, scene.world, &order, &clear, &error));
    cr_assert_not(take(&source, scene.world, MOVE_LEAVE, "b"));
    cr_assert_eq(source.state, HANDOVER_LEAVING);
    scene_free(&scene);
}

Test(image, any_changed_byte_and_any_cut_is_refused) {
    Scene scene = scene_new();
    scene_add_shuttle(&scene, 0);
    journal_run_to(scene.world, 200);
    Buffer image = {0};
    image_save(scene.world, (StoredClock){true, 2.5}, &image);
    ImageReport report;
    RailError error;
    for (size_t at = 0; at < image.length; at++) {
        image.bytes[at] ^= 0x10;
        bool loads = image_load(&image, &report, &error) ||
                     image_load(&(Buffer){.bytes = image.bytes, .length = at}, &report, &error);
        if (loads) cr_assert_fail("byte %zu", at);
        image.bytes[at] ^= 0x10;
    }
    World *copy = image_load(&image, &report, &error);
    cr_assert(copy && report.clock.paused && report.clock.speed == 2.5);
    cr_assert_eq(world_hash(copy), world_hash(scene.world));
    world_destroy(copy);
    buffer_free(&image);
    scene_free(&scene);
}
