#include "core/base/hash.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "hashes and snapshots are little-endian");

uint64_t hash_bytes(const void *bytes, size_t length, uint64_t seed) {
    const char *next = bytes;
    uint64_t hash = hash_mix(seed + length + 1), word;
    for (; length >= sizeof word; length -= sizeof word, next += sizeof word) {
        memcpy(&word, next, sizeof word);
        hash = hash_mix(hash ^ word);
    }
    word = 0;
    if (length > 0) memcpy(&word, next, length);
    return hash_mix(hash ^ word);
}
