/* Non-cryptographic hashing and the seeded generator built on it. The same on every machine. */
#pragma once

#include <stddef.h>
#include <stdint.h>

/* The SplitMix64 finaliser: every input bit affects every output bit. */
static inline uint64_t hash_mix(uint64_t value) {
    value = (value ^ (value >> 30)) * 0xbf58476d1ce4e5b9U;
    value = (value ^ (value >> 27)) * 0x94d049bb133111ebU;
    return value ^ (value >> 31);
}

uint64_t hash_bytes(const void *bytes, size_t length, uint64_t seed);

/* Advances `state`, which may start at any value. */
static inline uint64_t random_next(uint64_t *state) {
    return hash_mix(*state += 0x9e3779b97f4a7c15U);
}

static inline uint32_t random_below(uint64_t *state, uint32_t bound) {
    return (uint32_t)((random_next(state) >> 32) * bound >> 32);
}

static inline double random_between(uint64_t *state, double low, double high) {
    return low + (high - low) * ((double)(random_next(state) >> 11) * 0x1p-53);
}
