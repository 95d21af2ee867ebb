/* The data folder, which one process holds at a time. Every error names the folder. */
#pragma once

#include <limits.h>
#include <stddef.h>

#include "core/base/error.h"

typedef struct {
    const char *path; /* borrowed */
    int descriptor;   /* holds the lock */
} Folder;

/* Makes the folder if need be, and locks it. */
bool folder_open(Folder *folder, const char *path, RailError *error);
bool folder_open_existing(Folder *folder, const char *path, RailError *error);
void folder_close(Folder *folder);

/* `path` holds PATH_MAX bytes. */
void folder_join(const Folder *folder, const char *name, char *path);
bool folder_has(const Folder *folder, const char *name);
/* Creates a file that only this user can read. After a crash it is whole or absent. */
bool folder_write(const Folder *folder, const char *name, const void *bytes, size_t length,
                  RailError *error);

/* Says: data folder "PATH" FORMAT. */
void folder_describe(const Folder *folder, RailError *error, const char *format, ...)
    __attribute__((format(printf, 3, 4)));
#define folder_fail(...) (folder_describe(__VA_ARGS__), false)
/* The same for a write that failed with that errno. */
void folder_describe_write(const Folder *folder, RailError *error, int number);
