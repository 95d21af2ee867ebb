/* Turns what happened to worlds into rows. Journals are written at once; snapshots are written, and
 * what they replace is deleted, a little at a time between commits. Store thread only. */
#pragma once

#include "server/store/tables.h"
#include "server/store/write_set.h"

typedef struct {
    char id[MAX_ID_BYTES + 1];
    Buffer bytes;
    Extent written; /* its series is 0 until it is begun */
    Extent journal; /* as it was when the snapshot was taken */
} PendingSnapshot;

/* A zeroed one, given a database, is ready. */
typedef struct {
    Database *database;
    ARRAY(PendingSnapshot) pending; /* only the first is ever begun */
    bool swept;                     /* there is no garbage */
    Buffer spent; /* the memory of the last snapshot to be written, for the store to take */
} Writer;

/* Inside a transaction. It may take the snapshot's bytes. */
void writer_apply(Writer *writer, WorldWrite *write);
/* Inside a transaction, on any thread. Adds the next chunk of a snapshot to `written`, which starts
 * zeroed and is garbage until a world takes it. False once there is nothing left to write. */
bool writer_stage_chunk(Database *database, const Buffer *snapshot, Extent *written);
/* After a failed commit, when the snapshots may show what was never stored. */
void writer_drop_snapshots(Writer *writer);

static inline bool writer_has_chores(const Writer *writer) {
    return writer->pending.count > 0 || !writer->swept;
}

/* One short transaction. A failure loses nothing: the old snapshot and its journal remain. */
bool writer_do_chore(Writer *writer, RailError *error);
void writer_free(Writer *writer);
