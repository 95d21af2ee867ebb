/* The names of things and of their kinds. */
#pragma once

#include "core/read.h"

static inline const char *kind_noun(Kind kind) {
    static const char *const nouns[KIND_COUNT] = {"track", "junction", "stop", "signal", "train"};
    return nouns[kind];
}

static inline const char *kind_table(Kind kind) {
    static const char *const tables[KIND_COUNT] = {"tracks", "junctions", "stops", "signals",
                                                   "trains"};
    return tables[kind];
}

/* The state has a table of signals only once the world has had one. */
static inline bool kind_has_table(const World *world, Kind kind) {
    return kind != KIND_SIGNAL || signals_are_used(world_signals(world));
}

static inline const char *thing_name(const World *world, Kind kind, uint32_t slot) {
    return world_thing(world, kind, slot)->id->chars;
}

/* Or NULL. Nobody makes a junction, so it goes with the oldest track that it lies on. */
Text *thing_owner(const World *world, Kind kind, uint32_t slot);
