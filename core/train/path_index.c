#include "core/train/path_index.h"

#include "core/base/hash.h"
#include "core/base/memory.h"

enum { TRAINS_A_WORD = 64, WORDS_A_KEY = 3 };

static size_t word_index(uint64_t hash, int which) {
    return (hash >> 16 * which) % (sizeof(PathFilters) / sizeof(uint64_t));
}

static void add_key(PathFilters *filters, uint32_t key, uint64_t bit) {
    uint64_t hash = hash_mix(key);
    for (int i = 0; i < WORDS_A_KEY; i++) filters->words[word_index(hash, i)] |= bit;
}

static uint64_t trains_with(const PathFilters *filters, uint32_t key) {
    uint64_t hash = hash_mix(key), trains = UINT64_MAX;
    for (int i = 0; i < WORDS_A_KEY; i++) trains &= filters->words[word_index(hash, i)];
    return trains;
}

void path_index_put(PathIndex *index, const Train *train) {
    uint32_t group = train->id / TRAINS_A_WORD;
    /* Most worlds never need a second group, so the first gets no spare room. */
    if (index->items == NULL) *index = (PathIndex){memory_new(1, sizeof(PathFilters)), 1, 1};
    ARRAY_RESERVE(index, group + 1);
    if (index->count <= group) index->count = group + 1;
    PathFilters *filters = &index->items[group];
    uint64_t bit = UINT64_C(1) << train->id % TRAINS_A_WORD;
    for (size_t i = 0; i < COUNT_OF(filters->words); i++) filters->words[i] &= ~bit;
    ARRAY_EACH (const Span, span, &train->route.path) add_key(filters, span->track, bit);
    ARRAY_EACH (const Cue, cue, &train->route.cues) {
        if (cue->stop != NO_ID) add_key(filters, path_key_of_stop(cue->stop), bit);
    }
}

bool path_index_has(const PathIndex *index, TrainId train, uint32_t key) {
    return trains_with(&index->items[train / TRAINS_A_WORD], key) >> train % TRAINS_A_WORD & 1;
}

void path_index_find(const PathIndex *index, const IdList *keys, IdList *trains) {
    for (uint32_t group = 0; group < index->count; group++) {
        uint64_t found = 0;
        for (uint32_t i = 0; i < keys->count && found != UINT64_MAX; i++)
            found |= trains_with(&index->items[group], keys->items[i]);
        for (; found != 0; found &= found - 1)
            ARRAY_PUSH(trains, group * TRAINS_A_WORD + (uint32_t)__builtin_ctzll(found));
    }
}
