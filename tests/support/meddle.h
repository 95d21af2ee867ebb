/* Random edits, such as players make, most of them near to a train. */
#pragma once

#include "core/world_state.h"

typedef struct {
    const char *name;
    bool traceless;   /* it was refused or rolled back, so the hash must be as it was */
    TrainId reformed; /* a train that was given other cars, or NO_ID */
} Meddling;

/* The same world and state of `random` always give the same edit. */
Meddling meddle(World *world, uint64_t *random);
