/* Linked into a copy of the server, this plants the bugs that the real one should not have.
 *
 *     FAULT_AT_TICK=N     that tick fails an ASSERT in a world with a track named "cursed"
 *     FAULT_ON_LOAD=1     so does loading such a world
 *     FAULT_ON_STATE=1    so does writing such a world's state in one go
 *     FAULT_ON_VIEW=N     so does showing a driver's outlook there, from that tick on
 *     meta {"fault":1}    so does setting this, once it is set
 *     meta {"stall":1}    setting this adds a byte to the file STALL_FILE, and waits until it goes
 */
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/base/assert.h"
#include "core/world.h"
#include "protocol/state/state_writer.h"

static bool is_cursed(const World *world) {
    return world_find(world, KIND_TRACK, "cursed") != NO_ID;
}

static void stall(void) {
    const char *path = getenv("STALL_FILE");
    if (path == NULL) return;
    int file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0600);
    (void)!write(file, ".", 1);
    close(file);
    while (access(path, F_OK) == 0) usleep(2000);
}

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */

__typeof__(world_step) __real_world_step, __wrap_world_step;
__typeof__(world_load) __real_world_load, __wrap_world_load;
__typeof__(world_set_meta) __real_world_set_meta, __wrap_world_set_meta;
__typeof__(state_write) __real_state_write, __wrap_state_write;
__typeof__(world_outlook) __real_world_outlook, __wrap_world_outlook;

void __wrap_world_step(World *world) {
    __real_world_step(world);
    const char *tick = getenv("FAULT_AT_TICK");
    if (tick && is_cursed(world)) ASSERT(world_tick(world) != strtoull(tick, NULL, 10));
}

World *__wrap_world_load(const void *bytes, size_t length, LoadReport *report, RailError *error) {
    World *world = __real_world_load(bytes, length, report, error);
    if (world && getenv("FAULT_ON_LOAD")) ASSERT(!is_cursed(world));
    return world;
}

void __wrap_world_set_meta(World *world, Kind kind, uint32_t slot, const char *meta) {
    __real_world_set_meta(world, kind, slot, meta);
    if (meta == NULL) return;
    if (strcmp(meta, "{\"stall\":1}") == 0) stall();
    ASSERT(strcmp(meta, "{\"fault\":1}") != 0);
}

void __wrap_state_write(const World *world, bool positions, Buffer *out) {
    if (getenv("FAULT_ON_STATE")) ASSERT(!is_cursed(world));
    __real_state_write(world, positions, out);
}

Outlook __wrap_world_outlook(const World *world, TrainId id) {
    const char *tick = getenv("FAULT_ON_VIEW");
    if (tick && is_cursed(world)) ASSERT(world_tick(world) < strtoull(tick, NULL, 10));
    return __real_world_outlook(world, id);
}

/* NOLINTEND(bugprone-reserved-identifier) */
