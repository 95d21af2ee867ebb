#include <criterion/criterion.h>

#include "tests/bench/scenes.h"

enum { TRAINS = 40 };

static World *grid_with_limits(void) {
    World *world = scene_grid(2 * TRAINS);
    scene_fill_grid(world, TRAINS);
    for (TrackId street = 0; street < 8; street++)
        must(world_set_speed_range(world, street, (SpeedRange){2500, 3700, 12}, &refusal));
    return world;
}

/* A train with traction never takes the short way, and with force to spare it runs no otherwise. */
Test(steady, a_train_at_full_speed_moves_to_the_bit_as_a_whole_tick_would_move_it) {
    World *plain = grid_with_limits(), *hauled = grid_with_limits();
    Traction ample = {.mass = 1000, .rotating_factor = 1, .force = {&(ForcePoint){0, 1e6}, 1, 1}};
    for (TrainId id = 0; id < TRAINS; id++)
        must(world_set_train(
            hauled, id,
            &(TrainChange){world_train(plain, id)->stock.performance, .traction = &ample},
            &refusal));
    uint32_t at_full_speed = 0;
    for (int tick = 0; tick < 12000; tick++) {
        world_step(plain);
        world_step(hauled);
        for (TrainId id = 0; id < TRAINS; id++) {
            const Motion *a = &world_train(plain, id)->motion,
                         *b = &world_train(hauled, id)->motion;
            if (a->head_s != b->head_s || a->speed != b->speed || a->odometer != b->odometer ||
                a->body_length != b->body_length || a->last_acceleration != b->last_acceleration)
                cr_assert_fail("train %u differs at tick %d", id, tick);
            at_full_speed += a->speed == world_train(plain, id)->ahead.ceiling;
        }
    }
    cr_assert_gt(at_full_speed, 100000);
    world_destroy(plain);
    world_destroy(hauled);
}
