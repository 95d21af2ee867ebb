/* The edition in which each train last changed in some way. A subscriber finds those that are new
 * to it without looking at them all: each block of trains has its latest edition too. Every region
 * reads these every tick, so they are kept apart from the trains' views, where they fit in the
 * cache. */
#pragma once

#include "core/base/array.h"
#include "core/base/ids.h"

enum { EDITIONS_BLOCK = 32 };

typedef struct {
    ARRAY(uint64_t) trains, blocks;
} Editions;

/* Makes room for at least that many trains. */
static inline void editions_grow(Editions *editions, uint32_t count) {
    editions->blocks.count = count / EDITIONS_BLOCK + 1;
    editions->trains.count = editions->blocks.count * EDITIONS_BLOCK;
    ARRAY_RESERVE(&editions->blocks, editions->blocks.count);
    ARRAY_RESERVE(&editions->trains, editions->trains.count);
}

static inline void editions_free(Editions *editions) {
    ARRAY_FREE(&editions->trains);
    ARRAY_FREE(&editions->blocks);
}

/* `edition` is the latest. */
static inline void editions_note(Editions *editions, TrainId id, uint64_t edition) {
    editions->trains.items[id] = editions->blocks.items[id / EDITIONS_BLOCK] = edition;
}

static inline bool editions_newer(const Editions *editions, TrainId id, uint64_t since) {
    return editions->trains.items[id] > since;
}

/* Replaces the list with the trains that changed after `since`, ascending. */
static inline void editions_list(const Editions *editions, uint64_t since, IdList *list) {
    ARRAY_RESERVE(list, editions->trains.count);
    uint32_t count = 0;
    for (uint32_t block = 0; block < editions->blocks.count; block++) {
        if (editions->blocks.items[block] <= since) continue;
        for (TrainId id = block * EDITIONS_BLOCK; id < (block + 1) * EDITIONS_BLOCK; id++) {
            list->items[count] = id;
            count += editions_newer(editions, id, since);
        }
    }
    list->count = count;
}
