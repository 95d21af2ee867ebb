/* `export_world` and `restore_world`, which carry an image a piece at a time. */
#pragma once

#include "protocol/image.h"
#include "protocol/schema.h"

typedef enum { COPY_NOT_BEGUN, COPY_SAVED, COPY_HASHED, COPY_READY } CopyStage;

/* One connection's. A zeroed one is ready; its owner frees `image`. */
typedef struct {
    Buffer image;
    bool outgoing;
    uint64_t tick; /* of an outgoing copy */
    char hash[HASH_TEXT_BYTES];
    CopyStage stage; /* of a copy for the next request at offset 0 */
    uint32_t preparations;
    size_t snapshot_at;
} ImageTransfer;

/* Does a part of taking that copy, for a host that has ticks to run between the parts. True once it
 * is ready. */
bool image_prepare_copy(ImageTransfer *transfer, World *world, StoredClock clock);

/* Adds the members of export_world's result. At offset 0 it takes a new copy. */
bool image_give_piece(ImageTransfer *transfer, World *world, StoredClock clock, Arg params,
                      Buffer *result, RailError *error);

/* Whether restore_world may put another world in the place of this one. */
bool image_may_replace(const World *world, bool replace, RailError *error);
/* Adds restore_world's piece to `image`, and says whether that was the last. */
bool image_take_piece(ImageTransfer *transfer, Arg params, bool *whole, RailError *error);
