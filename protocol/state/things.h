/* The four tables of a railway, reached by kind. */
#pragma once

#include "core/railway.h"

static inline const char *kind_noun(Kind kind) {
    static const char *const nouns[KIND_COUNT] = {"track", "junction", "stop", "train"};
    return nouns[kind];
}

static inline const char *kind_table(Kind kind) {
    static const char *const tables[KIND_COUNT] = {"tracks", "junctions", "stops", "trains"};
    return tables[kind];
}

static inline const Registry *kind_registry(const Railway *railway, Kind kind) {
    switch (kind) {
    case KIND_TRACK: return &railway->network.track_registry;
    case KIND_JUNCTION: return &railway->network.junction_registry;
    case KIND_STOP: return &railway->stops.registry;
    default: return &railway->train_registry;
    }
}

/* The slot must be in its table. */
static inline const Thing *thing_at(const Railway *railway, Kind kind, uint32_t slot) {
    switch (kind) {
    case KIND_TRACK: return &network_track(&railway->network, slot)->thing;
    case KIND_JUNCTION: return &network_junction(&railway->network, slot)->thing;
    case KIND_STOP: return &stops_get(&railway->stops, slot)->thing;
    default: return &railway_train(railway, slot)->thing;
    }
}

/* NULL if the slot is empty. */
static inline const Thing *living_thing(const Railway *railway, Kind kind, uint32_t slot) {
    if (slot >= kind_registry(railway, kind)->slot_count) return NULL;
    const Thing *thing = thing_at(railway, kind, slot);
    return thing->id ? thing : NULL;
}

static inline const char *thing_name(const Railway *railway, Kind kind, uint32_t slot) {
    return thing_at(railway, kind, slot)->id->chars;
}
