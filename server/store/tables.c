#include "server/store/tables.h"

#include <inttypes.h>

#include "core/base/hash.h"

enum { SWEEP_BYTES = 4 << 20, ROW_COST_BYTES = 1024, SPARE_PAGES = 1024 };

static uint64_t head_checksum(const char *id, const void *bytes, size_t length) {
    return hash_bytes(bytes, length, hash_bytes(id, strlen(id), 0));
}

static uint64_t chunk_checksum(uint64_t series, uint64_t position, const void *bytes,
                               size_t length) {
    return hash_bytes(bytes, length, hash_mix(series) + position);
}

static uint64_t column_number(sqlite3_stmt *row, int column) {
    return (uint64_t)sqlite3_column_int64(row, column);
}

static void code_extent(Extent *extent, Codec *codec) {
    codec_u64(codec, "series", &extent->series, INT64_MAX);
    codec_u64(codec, "first", &extent->first, INT64_MAX);
    codec_u64(codec, "end", &extent->end, INT64_MAX);
}

static void code_row(WorldRow *stored, Codec *codec) {
    world_header_code(&stored->header, codec);
    code_extent(&stored->snapshot, codec);
    code_extent(&stored->journal, codec);
}

void world_ids_free(WorldIds *ids) {
    ARRAY_EACH (Text *, id, ids) text_release(*id);
    ARRAY_FREE(ids);
}

void tables_list_worlds(Database *database, WorldIds *ids) {
    sqlite3_stmt *row = database_query(database, "SELECT id FROM worlds ORDER BY rowid", "");
    for (; row; row = database_next_row(database)) {
        const char *id = (const char *)sqlite3_column_text(row, 0);
        ARRAY_PUSH(ids, text_new(id ? id : ""));
    }
}

/* NULL, or what is wrong with it. */
static const char *decode_row(sqlite3_stmt *row, const char *id, WorldRow *stored) {
    Codec codec = {.input = sqlite3_column_blob(row, 0)};
    codec.remaining = (size_t)sqlite3_column_bytes(row, 0);
    codec_require(&codec, head_checksum(id, codec.input, codec.remaining) == column_number(row, 1),
                  "checksum");
    *stored = (WorldRow){0};
    code_row(stored, &codec);
    codec_require(&codec, codec.remaining == 0, "length");
    return codec.fault;
}

static sqlite3_stmt *find_row(Database *database, const char *id) {
    return database_query(database, "SELECT head, checksum FROM worlds WHERE id = ?", "t", id);
}

bool tables_get_world(Database *database, const char *id, WorldRow *stored) {
    sqlite3_stmt *row = find_row(database, id);
    if (row == NULL) return false;
    const char *fault = decode_row(row, id, stored);
    return fault == NULL ||
           database_damaged(database, "the header of world \"%.64s\" has a wrong %s", id, fault);
}

bool tables_get_sound_world(Database *database, const char *id, WorldRow *stored) {
    sqlite3_stmt *row = find_row(database, id);
    return row != NULL && decode_row(row, id, stored) == NULL;
}

void tables_put_world(Database *database, const char *id, WorldRow stored) {
    Buffer bytes = {0};
    code_row(&stored, &(Codec){.output = &bytes});
    database_query(database,
                   "INSERT INTO worlds VALUES (?1, ?2, ?3) "
                   "ON CONFLICT (id) DO UPDATE SET head = ?2, checksum = ?3",
                   "tbi", id, &bytes, head_checksum(id, bytes.bytes, bytes.length));
    buffer_free(&bytes);
}

void tables_delete_world(Database *database, const char *id) {
    database_query(database, "DELETE FROM worlds WHERE id = ?", "t", id);
}

Extent tables_new_series(Database *database) {
    database_query(database, "UPDATE counters SET series = series + 1", "");
    return (Extent){.series = database_number(database, "SELECT series FROM counters")};
}

void tables_append_chunk(Database *database, Extent *extent, const char *bytes, size_t length) {
    const Buffer blob = {.bytes = (char *)bytes, .length = length};
    uint64_t position = extent->end++;
    database_query(database, "INSERT INTO chunks VALUES (?, ?, ?, ?)", "iiib", extent->series,
                   position, chunk_checksum(extent->series, position, bytes, length), &blob);
}

bool tables_read_chunks(Database *database, Extent extent, Buffer *bytes) {
    sqlite3_stmt *row = database_query(database,
                                       "SELECT checksum, bytes FROM chunks WHERE series = ? "
                                       "AND position >= ? ORDER BY position",
                                       "ii", extent.series, extent.first);
    for (uint64_t at = extent.first; at < extent.end; at++, row = database_next_row(database)) {
        const void *chunk = row ? sqlite3_column_blob(row, 1) : NULL;
        size_t length = row ? (size_t)sqlite3_column_bytes(row, 1) : 0;
        if (!chunk || chunk_checksum(extent.series, at, chunk, length) != column_number(row, 0)) {
            return database_damaged(database, "chunk %" PRIu64 " of series %" PRIu64 " %s", at,
                                    extent.series, row ? "fails its checksum" : "is missing");
        }
        buffer_append(bytes, chunk, length);
    }
    return database_ok(database);
}

/* Garbage */

void tables_discard(Database *database, uint64_t series, uint64_t below) {
    database_query(database, "DELETE FROM garbage WHERE series = ?", "i", series);
    if (below > 0)
        database_query(database, "INSERT INTO garbage VALUES (?, ?)", "ii", series, below);
}

static bool find_garbage(Database *database, uint64_t spared, Extent *garbage) {
    sqlite3_stmt *row = database_query(
        database, "SELECT series, below FROM garbage WHERE series <> ? LIMIT 1", "i", spared);
    if (row) *garbage = (Extent){.series = column_number(row, 0), .end = column_number(row, 1)};
    return row != NULL;
}

/* The next snapshots will want up to twice the room that is in use, so that much is kept. */
static bool is_mostly_free(Database *database) {
    uint64_t free_pages = database_number(database, "PRAGMA freelist_count");
    uint64_t used_pages = database_number(database, "PRAGMA page_count") - free_pages;
    return free_pages > 2 * used_pages + SPARE_PAGES &&
           database_number(database, "PRAGMA auto_vacuum") != 0;
}

bool tables_need_sweeping(Database *database, uint64_t spared) {
    Extent garbage;
    return find_garbage(database, spared, &garbage) || is_mostly_free(database);
}

/* Adds what it deletes to `*bytes`. */
static void sweep_series(Database *database, Extent garbage, uint64_t *bytes) {
    sqlite3_stmt *row = database_query(database,
                                       "SELECT position, length(bytes) FROM chunks "
                                       "WHERE series = ? AND position < ? ORDER BY position",
                                       "ii", garbage.series, garbage.end);
    for (; row && *bytes < SWEEP_BYTES; row = database_next_row(database)) {
        *bytes += column_number(row, 1) + ROW_COST_BYTES;
    }
    uint64_t below = row ? column_number(row, 0) : garbage.end;
    database_query(database, "DELETE FROM chunks WHERE series = ? AND position < ?", "ii",
                   garbage.series, below);
    if (below == garbage.end) tables_discard(database, garbage.series, 0);
}

void tables_sweep(Database *database, uint64_t spared) {
    Extent garbage;
    uint64_t bytes = 0;
    for (; bytes < SWEEP_BYTES && find_garbage(database, spared, &garbage);
         bytes += ROW_COST_BYTES) {
        sweep_series(database, garbage, &bytes);
    }
    if (bytes > 0) return;
    sqlite3_stmt *row = database_query(database, "PRAGMA incremental_vacuum(256)", "");
    while (row) row = database_next_row(database);
}
