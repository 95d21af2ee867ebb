/* An image is one world in one run of bytes: what `sbctl export` writes to a file. */
#pragma once

#include "core/base/codec.h"
#include "core/world.h"

typedef struct {
    bool paused; /* by a command; --paused is not stored */
    double speed;
} StoredClock;

void stored_clock_code(StoredClock *clock, Codec *codec);

/* `image` must be empty. */
void image_save(World *world, StoredClock clock, Buffer *image);
/* The same in two steps. The first returns where the snapshot starts, which then ends the image. */
size_t image_begin(World *world, StoredClock clock, Buffer *image);
void image_seal(Buffer *image);

typedef struct {
    StoredClock clock;
    LoadReport load;
    bool too_new; /* it was refused because only a later version can read it */
} ImageReport;

/* NULL, with RAIL_INVALID_PARAMS, for what is not an image, is damaged or is too new. */
World *image_load(const Buffer *image, ImageReport *report, RailError *error);
/* Whether the first bytes could be an image's. */
bool image_check_start(const char *bytes, size_t length, RailError *error);

enum { HASH_TEXT_BYTES = 17 };

/* The world's hash as `get_hash` gives it. */
void format_hash(uint64_t hash, char *text);
void format_world_hash(World *world, char *text);
