#include "core/base/names.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/hash.h"
#include "core/base/memory.h"

/* Seeded by the table's address, so that a player cannot choose names that all collide. */
static uint32_t hash_name(const Names *names, const char *name) {
    return (uint32_t)hash_bytes(name, strlen(name), (uintptr_t)names->entries);
}

/* The entry that holds the name, or the empty one where it belongs. */
static NameEntry *probe(const Names *names, const char *name, uint32_t hash) {
    for (uint32_t slot = hash;; slot++) {
        NameEntry *entry = &names->entries[slot & (names->capacity - 1)];
        if (entry->name == NULL) return entry;
        if (entry->hash == hash && strcmp(entry->name->chars, name) == 0) return entry;
    }
}

static void grow(Names *names) {
    Names old = *names;
    names->capacity = old.capacity ? 2 * old.capacity : 8;
    names->entries = memory_new(names->capacity, sizeof(NameEntry));
    for (uint32_t i = 0; i < old.capacity; i++) {
        NameEntry entry = old.entries[i];
        if (entry.name == NULL) continue;
        entry.hash = hash_name(names, entry.name->chars);
        *probe(names, entry.name->chars, entry.hash) = entry;
    }
    free(old.entries);
}

uint32_t names_find(const Names *names, const char *name) {
    if (names->count == 0) return NO_ID;
    const NameEntry *entry = probe(names, name, hash_name(names, name));
    return entry->name ? entry->id : NO_ID;
}

void names_put(Names *names, Text *name, uint32_t id) {
    if (2 * names->count >= names->capacity) grow(names);
    uint32_t hash = hash_name(names, name->chars);
    NameEntry *entry = probe(names, name->chars, hash);
    if (entry->name == NULL) {
        *entry = (NameEntry){.name = text_share(name), .hash = hash};
        names->count++;
    }
    entry->id = id;
}

void names_remove(Names *names, const char *name) {
    if (names->count == 0) return;
    NameEntry *entries = names->entries, *found = probe(names, name, hash_name(names, name));
    if (found->name == NULL) return;
    text_release(found->name);
    names->count--;
    /* Entries that probed past the hole move back into it, so there are no tombstones. */
    uint32_t mask = names->capacity - 1, hole = (uint32_t)(found - entries);
    for (uint32_t next = (hole + 1) & mask; entries[next].name; next = (next + 1) & mask) {
        if (((next - entries[next].hash) & mask) < ((next - hole) & mask)) continue;
        entries[hole] = entries[next];
        hole = next;
    }
    entries[hole].name = NULL;
}

void names_free(Names *names) {
    for (uint32_t i = 0; i < names->capacity; i++) text_release(names->entries[i].name);
    free(names->entries);
    *names = (Names){0};
}
