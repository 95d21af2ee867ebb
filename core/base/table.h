/* A hash table from 64-bit keys to 32-bit values that empties in constant time, for searches that
 * run again and again. A zeroed one is empty. */
#pragma once

#include "core/base/ids.h"

typedef struct {
    uint64_t key;
    uint32_t value, generation;
} TableEntry;

typedef struct {
    TableEntry *entries;
    uint32_t count, capacity, generation;
} Table;

/* NO_ID if the key is absent. */
uint32_t table_find(const Table *table, uint64_t key);
/* The key's value, which is NO_ID if the key is new. The pointer lasts until the next call. */
uint32_t *table_slot(Table *table, uint64_t key);
void table_clear(Table *table);
void table_free(Table *table);
