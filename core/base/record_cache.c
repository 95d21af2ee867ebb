#include "core/base/record_cache.h"

#include "core/base/hash.h"

static void encode(const RecordRun *run, Codec *codec) {
    for (uint64_t index = run->first; index < run->end; index++)
        run->write(run->table, index, codec);
}

static void encode_and_keep(CachedRun *cached, const RecordRun *run, Codec *codec) {
    Buffer *output = codec->output;
    size_t start = output->length;
    encode(run, codec);
    free(cached->bytes);
    size_t length = output->length - start;
    *cached =
        (CachedRun){memory_copy(buffer_room(output, 0) - length, length, 1), length, run->key};
    if (codec->caching == CACHING_FILL) output->length = start;
}

void record_cache_write(RecordCache *cache, const RecordRun *run, Codec *codec) {
    if (codec->caching == CACHING_OFF) {
        encode(run, codec);
        return;
    }
    ARRAY_RESERVE(cache, run->place + 1);
    if (cache->count <= run->place) cache->count = run->place + 1;
    CachedRun *cached = &cache->items[run->place];
    bool good = cached->bytes != NULL && cached->key == run->key;
    if (codec->caching == CACHING_FILL) {
        if (!good && codec->runs_to_fill-- > 0) encode_and_keep(cached, run, codec);
        codec->cached_bytes += cached->length;
    } else if (good) {
        buffer_append(codec->output, cached->bytes, cached->length);
    } else {
        encode_and_keep(cached, run, codec);
    }
}

void record_cache_write_table(RecordCache *cache, void (*write)(void *, uint64_t, Codec *),
                              uint64_t (*key_of)(const void *table, uint64_t index), void *table,
                              uint32_t count, Codec *codec) {
    for (uint32_t first = 0; first < count && codec->runs_to_fill >= 0; first += RECORDS_IN_A_RUN) {
        uint32_t end = count - first < RECORDS_IN_A_RUN ? count : first + RECORDS_IN_A_RUN;
        RecordRun run = {write, table, first, end, first / RECORDS_IN_A_RUN, end};
        for (uint32_t i = first; key_of && codec->caching != CACHING_OFF && i < end; i++)
            run.key = hash_mix(run.key + key_of(table, i));
        record_cache_write(cache, &run, codec);
    }
}

void record_cache_forget(RecordCache *cache, uint32_t index) {
    if (index / RECORDS_IN_A_RUN >= cache->count) return;
    CachedRun *cached = &cache->items[index / RECORDS_IN_A_RUN];
    free(cached->bytes);
    cached->bytes = NULL;
}

void record_cache_free(RecordCache *cache) {
    ARRAY_EACH (CachedRun, cached, cache) free(cached->bytes);
    ARRAY_FREE(cache);
}
