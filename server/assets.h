/* Files that the build puts inside the program: see embed.cmake. */
#pragma once

#include <stddef.h>

typedef struct {
    const char *path; /* from the root of the project */
    const char *bytes;
    size_t length;
} Asset;

/* Ended by a NULL path. */
extern const Asset assets[];

/* NULL if there is none. */
const Asset *asset_find(const char *path);
