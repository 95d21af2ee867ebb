/* Assembles one delta from items, and sends it in parts of a bounded size. */
#pragma once

#include "core/base/registry.h"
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
/* Starts a member of a table, or an event, for the caller to write. Sections must not go back. */
Buffer *parts_begin_item(Parts *parts, int section);
/* Moves the item to a new part if it made this one too large. */
void parts_end_item(Parts *parts);
/* Ends this part, so that what follows is applied after it. */
void parts_cut(Parts *parts);
/* Sends the last part, if anything was written at all. */
void parts_finish(Parts *parts);
