#include "core/base/table.h"

#include <stdlib.h>

#include "core/base/hash.h"
#include "core/base/memory.h"

static TableEntry *probe(const Table *table, uint64_t key) {
    for (uint32_t slot = (uint32_t)hash_mix(key);; slot++) {
        TableEntry *entry = &table->entries[slot & (table->capacity - 1)];
        if (entry->generation != table->generation || entry->key == key) return entry;
    }
}

static void grow(Table *table) {
    Table old = *table;
    table->capacity = old.capacity ? 2 * old.capacity : 32;
    table->entries = memory_new(table->capacity, sizeof(TableEntry));
    table->generation = 1;
    for (uint32_t i = 0; i < old.capacity; i++) {
        TableEntry entry = old.entries[i];
        if (entry.generation != old.generation) continue;
        *probe(table, entry.key) = (TableEntry){entry.key, entry.value, table->generation};
    }
    free(old.entries);
}

uint32_t table_find(const Table *table, uint64_t key) {
    if (table->count == 0) return NO_ID;
    const TableEntry *entry = probe(table, key);
    return entry->generation == table->generation ? entry->value : NO_ID;
}

uint32_t *table_slot(Table *table, uint64_t key) {
    if (2 * table->count >= table->capacity) grow(table);
    TableEntry *entry = probe(table, key);
    if (entry->generation != table->generation) {
        *entry = (TableEntry){key, NO_ID, table->generation};
        table->count++;
    }
    return &entry->value;
}

void table_clear(Table *table) {
    table->count = 0;
    if (++table->generation == 0) table_free(table);
}

void table_free(Table *table) {
    free(table->entries);
    *table = (Table){0};
}
