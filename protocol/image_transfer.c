#include "protocol/image_transfer.h"

#include "protocol/json/base64.h"
#include "protocol/json/write.h"

enum { PIECE_BYTES = 3 << 18 };

bool image_prepare_copy(ImageTransfer *transfer, World *world, StoredClock clock) {
    Buffer *image = &transfer->image;
    switch (transfer->stage) {
    case COPY_NOT_BEGUN:
        if (!world_prepare_save(world, &transfer->preparations)) return false;
        image->length = 0;
        transfer->tick = world_tick(world);
        transfer->snapshot_at = image_begin(world, clock, image);
        break;
    case COPY_SAVED:
        format_hash(snapshot_hash(image->bytes + transfer->snapshot_at,
                                  image->length - transfer->snapshot_at),
                    transfer->hash);
        break;
    case COPY_HASHED: image_seal(image); break;
    case COPY_READY: return true;
    }
    return ++transfer->stage == COPY_READY;
}

static void take_copy(ImageTransfer *transfer, World *world, StoredClock clock) {
    while (!image_prepare_copy(transfer, world, clock)) continue;
    transfer->stage = COPY_NOT_BEGUN;
    transfer->outgoing = true;
}

bool image_give_piece(ImageTransfer *transfer, World *world, StoredClock clock, Arg params,
                      Buffer *result, RailError *error) {
    uint64_t offset = (uint64_t)arg_number(params, "offset");
    if (offset == 0) take_copy(transfer, world, clock);
    if (!transfer->outgoing || offset >= transfer->image.length) {
        return rail_fail(error, RAIL_INVALID_PARAMS, "offset",
                         "this connection has no export that reaches that offset; start at 0");
    }
    size_t left = transfer->image.length - (size_t)offset;
    json_put_integer(result, "size", transfer->image.length);
    json_put_integer(result, "tick", transfer->tick);
    json_put_string(result, "hash", transfer->hash);
    json_key(result, "data");
    base64_append_quoted(result, transfer->image.bytes + offset,
                         left < PIECE_BYTES ? left : PIECE_BYTES);
    if (left <= PIECE_BYTES) buffer_free(&transfer->image);
    return true;
}

bool image_may_replace(const World *world, bool replace, RailError *error) {
    return replace || world_count(world, KIND_TRACK) == 0 ||
           rail_fail(error, RAIL_ALREADY_EXISTS, "replace",
                     "the world is not empty, and replace was not asked for");
}

bool image_take_piece(ImageTransfer *transfer, Arg params, bool *whole, RailError *error) {
    Buffer *image = &transfer->image;
    uint64_t offset = (uint64_t)arg_number(params, "offset");
    uint64_t size = (uint64_t)arg_number(params, "size");
    if (offset == 0 || transfer->outgoing) image->length = 0;
    transfer->outgoing = false;
    if (offset != image->length) {
        return rail_fail(error, RAIL_INVALID_PARAMS, "offset",
                         "offset must be %zu, the bytes that this connection has sent",
                         image->length);
    }
    if (!base64_append_decoded(image, arg_string(params, "data"))) {
        return rail_fail(error, RAIL_INVALID_PARAMS, "data", "data must be base64");
    }
    if (image->length > size) {
        return rail_fail(error, RAIL_INVALID_PARAMS, "size", "the data is longer than size");
    }
    *whole = image->length == size;
    return image_check_start(image->bytes, image->length, error);
}
