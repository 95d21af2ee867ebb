/* The rows of the database. A snapshot or a journal is a series of chunks, and a world's row says
 * which chunks are its own. Every row has a checksum that covers its key. Failures stick to the
 * database. docs/storage.md describes the format. */
#pragma once

#include "core/base/array.h"
#include "server/store/database.h"
#include "server/store/extent.h"
#include "server/store/world_header.h"

enum { SNAPSHOT_CHUNK_BYTES = 1 << 20 };

typedef struct {
    WorldHeader header;
    Extent snapshot, journal;
} WorldRow;

typedef ARRAY(Text *) WorldIds;

void world_ids_free(WorldIds *ids);

/* In the order of their creation. */
void tables_list_worlds(Database *database, WorldIds *ids);
/* False if there is no such world, or after a failure. */
bool tables_get_world(Database *database, const char *id, WorldRow *stored);
/* The same, but a damaged row counts as none, and fails nothing. */
bool tables_get_sound_world(Database *database, const char *id, WorldRow *stored);
void tables_put_world(Database *database, const char *id, WorldRow stored);
void tables_delete_world(Database *database, const char *id);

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
