/* What one batch gives the store. A zeroed one is empty. */
#pragma once

#include "core/base/array.h"
#include "server/store/standing.h"

/* What has happened to one world since its last write. */
typedef struct {
    char id[MAX_ID_BYTES + 1];
    bool removed;
    /* The snapshot replaces whatever was stored under this id, and is part of the commit. */
    bool founding;
    Standing standing;
    Buffer journal;
    Buffer snapshot; /* taken after the journal's commands; may be empty */
} WorldWrite;

typedef struct {
    ARRAY(WorldWrite) writes;
    Buffer recording; /* lines for --record */
    size_t bytes;     /* roughly what its commit will write */
    /* The failures that the tick thread had seen. After one more, the batch rests on work that was
     * never stored. */
    uint64_t failures;
} Parcel;

static inline bool parcel_is_empty(const Parcel *parcel) {
    return parcel->writes.count == 0 && parcel->recording.length == 0;
}

static inline void parcel_free(Parcel *parcel) {
    ARRAY_EACH (WorldWrite, write, &parcel->writes) {
        buffer_free(&write->journal);
        buffer_free(&write->snapshot);
    }
    ARRAY_FREE(&parcel->writes);
    buffer_free(&parcel->recording);
    parcel->bytes = 0;
}
