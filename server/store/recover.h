/* Brings worlds back from their snapshots and journals. It only reads. */
#pragma once

#include "core/world.h"
#include "server/store/tables.h"

typedef struct {
    char id[MAX_ID_BYTES + 1];
    World *world;
    Standing standing;
    size_t snapshot_bytes;
    bool replayed; /* it is ahead of its snapshot */
    /* It was stored by another version of the simulation, so its journal must not be added to. */
    bool converted;
} Recovered;

typedef ARRAY(Recovered) RecoveredWorlds;

/* All of them, or none. The caller owns the worlds and the array. */
bool recover_worlds(Database *database, const Folder *folder, RecoveredWorlds *worlds,
                    RailError *error);
void recovered_worlds_free(RecoveredWorlds *worlds);
