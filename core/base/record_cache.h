/* Keeps runs of a table's records as they were last saved. Saving holds up a world's ticks, and
 * most of a world has not changed since the time before. It must never change what is written. */
#pragma once

#include "core/base/array.h"
#include "core/base/codec.h"

enum { RECORDS_IN_A_RUN = 32 };

typedef struct {
    char *bytes; /* NULL if it must be encoded */
    size_t length;
    uint64_t key;
} CachedRun;

typedef ARRAY(CachedRun) RecordCache;

/* The records of `table` from `first` up to `end`, which lie in one run. */
typedef struct {
    void (*write)(void *table, uint64_t index, Codec *codec);
    void *table;
    uint64_t first, end;
    uint32_t place; /* in the cache */
    uint64_t key;   /* differs whenever the records may, unless record_cache_forget is called */
} RecordRun;

/* As the codec's `caching` says. */
void record_cache_write(RecordCache *cache, const RecordRun *run, Codec *codec);
/* The same for a whole table. `key_of` may be NULL. */
void record_cache_write_table(RecordCache *cache, void (*write)(void *, uint64_t, Codec *),
                              uint64_t (*key_of)(const void *table, uint64_t index), void *table,
                              uint32_t count, Codec *codec);
/* The record at that index of such a table is about to change. */
void record_cache_forget(RecordCache *cache, uint32_t index);
void record_cache_free(RecordCache *cache);
