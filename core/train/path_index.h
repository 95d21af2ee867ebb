/* Finds the trains whose paths may use a track or serve a stop, without visiting every train. Each
 * train has a Bloom filter, and those of 64 trains lie side by side, a bit each in every word. It
 * may name too many, depending on history, so nothing may follow from being named alone. */
#pragma once

#include "core/train/train.h"

typedef struct {
    uint64_t words[1024];
} PathFilters;

typedef ARRAY(PathFilters) PathIndex;

/* What a path is looked up by: a track's id, or this for a stop. */
static inline uint32_t path_key_of_stop(StopId id) {
    return id | 1U << 31;
}

void path_index_put(PathIndex *index, const Train *train);
bool path_index_has(const PathIndex *index, TrainId train, uint32_t key);
/* Appends the trains that may have any of the keys, ascending. Some may have been removed. */
void path_index_find(const PathIndex *index, const IdList *keys, IdList *trains);
