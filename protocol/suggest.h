/* Finds the name that a misspelt one was meant to be. */
#pragma once

#include <stddef.h>

/* Start with `wrong` set and the rest zeroed. */
typedef struct {
    const char *wrong;
    const char *best; /* NULL while no name is near enough */
    size_t distance;
} Suggestion;

void suggestion_consider(Suggestion *suggestion, const char *name);
