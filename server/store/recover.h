/* Brings a world back from its snapshot and its journal. It only reads. */
#pragma once

#include "core/world.h"
#include "server/store/tables.h"

typedef enum {
    RECOVERED_NOTHING, /* no such world is stored */
    RECOVERED_WORLD,
    RECOVERED_FAULTY, /* it has every command, but its journal did not replay as it first ran */
    RECOVERED_DAMAGED,
} RecoveryOutcome;

typedef struct {
    RecoveryOutcome outcome;
    RailError problem; /* if it is faulty or damaged */
    World *world;      /* the caller's; NULL if it is damaged or not there */
    WorldHeader header;
    LoadReport load;
    size_t snapshot_bytes;
    bool replayed;            /* it is ahead of its snapshot */
    Buffer snapshot, journal; /* between the two steps */
} Recovered;

/* Call both. Only the first needs the database, and the second takes the time. */
void recover_read(Database *database, const char *id, Recovered *recovered);
void recover_rebuild(Recovered *recovered);
