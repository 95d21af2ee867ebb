/* Assembles one delta from items, and sends it in parts of a bounded size. */
#pragma once

#include "core/base/registry.h"
#include "protocol/json/write.h"
#include "protocol/service.h"

/* Tables are numbered by Kind, and the events follow them. */
enum { SECTION_NONE = -1, SECTION_EVENTS = KIND_COUNT };

typedef struct {
    Buffer *out, *spare; /* borrowed, so that a delta allocates nothing */
    DeltaSink sink;
    size_t max_bytes;
    uint64_t tick;
    bool has_patch;
    bool begun;     /* `out` holds the start of a part */
    int section;    /* the one that is open */
    uint32_t items; /* in this part */
    /* How the part stood before the item that is being written. */
    struct {
        size_t length, item_start;
        int section;
    } before;
} Parts;

/* For members of `params` other than the patch and events. Use it before any item. */
Buffer *parts_header(Parts *parts);
/* Makes sure that the patch has this table, even if it stays empty. */
void parts_touch(Parts *parts, int section);
/* Ends this part, so that what follows is applied after it. */
void parts_cut(Parts *parts);
/* Sends the last part, if anything was written at all. */
void parts_finish(Parts *parts);

/* For the two below, which are inline because they are called for every train in every tick. */
Buffer *parts_open(Parts *parts);
void parts_carry_item(Parts *parts);

/* Starts a member of a table, or an event, for the caller to write. Sections must not go back. */
ALWAYS_INLINE Buffer *parts_begin_item(Parts *parts, int section) {
    Buffer *out = parts->begun ? parts->out : parts_open(parts);
    parts->before.length = out->length;
    parts->before.section = parts->section;
    if (parts->section != section) parts_touch(parts, section);
    json_item(out);
    parts->before.item_start = out->length;
    return out;
}

/* Moves the item to a new part if it made this one too large. */
ALWAYS_INLINE void parts_end_item(Parts *parts) {
    /* The most that ending a part can add: closing brackets, the other empty tables, the events,
     * `more` and a newline. */
    enum { ENDING_BYTES = 96 };
    if (parts->items > 0 && parts->out->length + ENDING_BYTES > parts->max_bytes)
        parts_carry_item(parts);
    parts->items++;
}
