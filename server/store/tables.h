/* The rows of the database. A snapshot or a journal is a series of chunks, and a world's head says
 * which chunks are its own. Every row has a checksum that covers its key. Failures stick to the
 * database. docs/storage.md describes the format. */
#pragma once

#include "core/base/array.h"
#include "server/store/database.h"
#include "server/store/standing.h"

enum { SNAPSHOT_CHUNK_BYTES = 1 << 20 };

/* The chunks of a series at positions from `first` up to, but not including, `end`. */
typedef struct {
    uint64_t series, first, end;
} Extent;

typedef struct {
    Standing standing;
    Extent snapshot, journal;
} Head;

typedef ARRAY(Text *) WorldIds;

/* In the order of their creation. */
void tables_list_worlds(Database *database, WorldIds *ids);
/* False if there is no such world, or after a failure. */
bool tables_get_head(Database *database, const char *id, Head *head);
void tables_put_head(Database *database, const char *id, Head head);
void tables_delete_head(Database *database, const char *id);

/* An empty extent, of a series that has never been used. */
Extent tables_new_series(Database *database);
void tables_append_chunk(Database *database, Extent *extent, const char *bytes, size_t length);
/* Appends the bytes of every chunk. */
bool tables_read_chunks(Database *database, Extent extent, Buffer *bytes);

#define WHOLE_SERIES ((uint64_t)INT64_MAX)

/* Marks the chunks of a series below that position as garbage, in place of any earlier mark. */
void tables_discard(Database *database, uint64_t series, uint64_t below);
/* Whether there is garbage outside the series `spared`, or much free space. */
bool tables_need_sweeping(Database *database, uint64_t spared);
/* Deletes a little of that, in a few milliseconds. */
void tables_sweep(Database *database, uint64_t spared);
