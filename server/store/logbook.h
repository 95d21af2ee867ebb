/* What a tick thread knows of one world's storage: what has yet to be handed to the store, and
 * when a snapshot is worth taking. A zeroed one, given a clock, is ready. */
#pragma once

#include "core/world.h"
#include "server/store/write_set.h"
#include "server/timing.h"

/* As a `replay_time`: the next write takes a snapshot. */
#define SNAPSHOT_NOW (NEVER / 2)

typedef struct {
    WorldHeader header; /* its tick is the last one handed over */
    Buffer journal;     /* the commands since */
    Nanos written_at, hashed_at;
    bool due;      /* it is to be written before any more output goes */
    bool founding; /* what is stored is not this world, so it needs a whole snapshot */

    /* Since the last snapshot. */
    Nanos replay_time;
    size_t journal_bytes;
    uint32_t preparations; /* slices of work on the next one */
    Buffer room;           /* for the next one; its `length` is how much of it has been touched */
    size_t room_wanted;    /* 0 until the world has been prepared */
    /* Of the last snapshot. */
    Nanos snapshot_time;
    size_t snapshot_bytes;
} Logbook;

/* Frees what it holds, and leaves it ready for a new world. */
void logbook_reset(Logbook *logbook);

void logbook_add_command(Logbook *logbook, const World *world, const Buffer *record, Nanos took);
/* Whether ticks have gone unstored for as long as they may. */
bool logbook_is_behind(const Logbook *logbook, const World *world, Nanos now);
/* `world_count` is how many worlds a recovery would have to share its time between. */
bool logbook_wants_snapshot(const Logbook *logbook, uint32_t world_count);
static inline bool logbook_is_preparing(const Logbook *logbook) {
    return logbook->preparations > 0 || logbook->room_wanted > 0;
}
/* Does a slice of the work on a snapshot that is wanted. True when it is time to take it. */
bool logbook_prepare_snapshot(Logbook *logbook, World *world);
Buffer logbook_take_snapshot(Logbook *logbook, World *world);
/* Hands over the commands that are new, and that the world has reached that tick. */
WorldWrite logbook_write_journal(Logbook *logbook, uint64_t tick, Nanos now);
/* Hands over all that is new, and takes the snapshot, which is empty if there is none. */
WorldWrite logbook_write(Logbook *logbook, const World *world, Buffer snapshot, Nanos now);
