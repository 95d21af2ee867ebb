/* A hash table from names to ids. A zeroed one is empty. It has no order, so nothing walks it. */
#pragma once

#include "core/base/ids.h"
#include "core/base/text.h"

typedef struct {
    Text *name;
    uint32_t hash, id;
} NameEntry;

typedef struct {
    NameEntry *entries;
    uint32_t count, capacity;
} Names;

/* NO_ID if the name is absent. */
uint32_t names_find(const Names *names, const char *name);
/* Adds the name, sharing it, or changes its id. */
void names_put(Names *names, Text *name, uint32_t id);
void names_remove(Names *names, const char *name);
void names_free(Names *names);
