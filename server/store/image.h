/* An image is one world in one run of bytes: what `sbctl export` writes to a file. */
#pragma once

#include "core/world.h"
#include "server/store/standing.h"

/* `image` must be empty. */
void image_save(World *world, StoredClock clock, Buffer *image);
/* NULL, with RAIL_INVALID_PARAMS, for what is not an image, is damaged or is of a newer format. */
World *image_load(const Buffer *image, StoredClock *clock, RailError *error);
/* Whether the first bytes could be an image's. */
bool image_check_start(const char *bytes, size_t length, RailError *error);
