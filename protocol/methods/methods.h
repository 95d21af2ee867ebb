/* The parts of the method table. Each ends with a zeroed entry. */
#pragma once

#include "protocol/rights.h"
#include "protocol/state/encode.h"
#include "protocol/state/schemas.h"

extern const Method lay_methods[], tile_methods[], track_methods[], lineside_methods[],
    train_methods[], order_methods[], query_methods[], world_methods[], access_methods[],
    transaction_methods[], watch_methods[], host_methods[], storage_methods[];

#define THE_TICK REQUIRED("tick", &count_schema, "The world's tick.")
#define THE_TRAIN REQUIRED("train", &id_schema, "The train.")
#define WITH_POSITIONS \
    DEFAULTED("positions", &boolean_schema, "false", "Give each turnout its `position`.")
#define THE_TRACK REQUIRED("track", &id_schema, "The track.")

/* Writes `joins` and `conflicts` for the tracks that one command has just laid, oldest first. */
void write_neighbours(Command *command, const IdList *laid);
/* Gives the track the `only` of the command, which may be null. */
void command_set_classes(Command *command, TrackId id);
