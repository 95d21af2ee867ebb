/* Allocation that cannot fail. Limits bound every request, so running out of memory aborts. */
#pragma once

#include <stddef.h>

/* Reports that so many bytes could not be had, and aborts. */
_Noreturn void memory_exhausted(size_t bytes);
/* Has `report` called first. It must not allocate. Call before any thread starts. */
void memory_on_exhaustion(void (*report)(size_t bytes));

/* Zeroed. Release with free(). */
void *memory_new(size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_copy(const void *block, size_t count, size_t size) __attribute__((returns_nonnull));

/* Starts to bring a block into the cache. Past its first lines the processor follows by itself.
 * GCC deletes a call to a function that only prefetches, so each such one is always inlined. */
#define PREFETCHER static inline __attribute__((always_inline)) void

PREFETCHER memory_prefetch(const void *block, size_t bytes) {
    enum { CACHE_LINE = 64, MOST_BYTES = 1024 };
    if (block == NULL) return;
#ifdef __OPTIMIZE__
#pragma GCC unroll 16
#endif
    for (size_t at = 0; at < bytes && at < MOST_BYTES; at += CACHE_LINE)
        __builtin_prefetch((const char *)block + at);
}
