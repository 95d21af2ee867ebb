/* Whatever world_load accepts can be checked, saved again and run. */
#include <assert.h>

#include "core/world.h"

enum { TICKS = 50 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void assert_survives_saving(World *world) {
    Buffer bytes = {0};
    RailError error;
    world_save(world, &bytes);
    World *copy = world_load(bytes.bytes, bytes.length, NULL, &error);
    assert(copy != NULL && world_hash(copy) == world_hash(world));
    world_destroy(copy);
    buffer_free(&bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    RailError error;
    World *world = world_load(data, size, NULL, &error);
    if (world == NULL) return 0;
    /* A forged world may break rules that loading does not check, but must not crash on them. */
    (void)world_validate(world);
    assert_survives_saving(world);
    for (int tick = 0; tick < TICKS; tick++) world_step(world);
    (void)world_validate(world);
    world_destroy(world);
    return 0;
}
