/* The log that --record keeps and `switchback replay` reruns: JSON Lines, described in
 * docs/storage.md. Lines are made on the tick threads and written on the store thread. */
#pragma once

#include <stdio.h>

#include "core/world.h"
#include "server/store/world_header.h"

enum { RECORDING_FORMAT = 1 };
#define RECORDING_START "{\"recording\":"

/* Each appends whole lines. */
void recording_add_image(Buffer *lines, const char *id, World *world, StoredClock clock);
void recording_add_command(Buffer *lines, const char *id, const World *world, const Buffer *record);
void recording_add_hash(Buffer *lines, const char *id, World *world);
void recording_add_removal(Buffer *lines, const char *id, const World *world);

/* Starts a new file, or carries on an earlier recording. It refuses any other file. */
FILE *recording_open(const char *path, RailError *error);
