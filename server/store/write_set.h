/* What one batch gives the store. A zeroed one is empty. */
#pragma once

#include "core/base/array.h"
#include "server/store/extent.h"
#include "server/store/world_header.h"

/* What has happened to one world since its last write. */
typedef struct {
    char id[MAX_ID_BYTES + 1];
    bool removed;
    /* The snapshot replaces whatever was stored under this id, and is part of the commit. */
    bool founding;
    WorldHeader header;
    Buffer journal;
    Buffer snapshot; /* taken after the journal's commands; may be empty */
    Extent staged;   /* where a founding snapshot lies instead, if its series is not 0 */
} WorldWrite;

typedef struct {
    char world[MAX_ID_BYTES + 1]; /* whose turn made the batch; empty for the lobby */
    ARRAY(WorldWrite) writes;
    Buffer recording; /* lines for --record */
    size_t bytes;     /* roughly what its commit will write */
    bool resumes;     /* that world has just gone back to what is stored */
    /* A reply in the batch speaks for earlier batches, perhaps of other worlds. It is true only if
     * the store has had no more failures than it had when those began. */
    bool depends_on_earlier;
    uint64_t failures_before;
    bool lost; /* set by the store: it was not stored, and its output must not go out */
} WriteSet;

static inline void write_set_depend_on_earlier(WriteSet *set, uint64_t failures_before) {
    if (!set->depends_on_earlier || failures_before < set->failures_before)
        set->failures_before = failures_before;
    set->depends_on_earlier = true;
}

static inline bool write_set_is_empty(const WriteSet *set) {
    return set->writes.count == 0 && set->recording.length == 0 && !set->resumes;
}

static inline void write_set_free(WriteSet *set) {
    ARRAY_EACH (WorldWrite, write, &set->writes) {
        buffer_free(&write->journal);
        buffer_free(&write->snapshot);
    }
    ARRAY_FREE(&set->writes);
    buffer_free(&set->recording);
    *set = (WriteSet){0};
}
