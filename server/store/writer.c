#include "server/store/writer.h"

/* False once there is nothing left to write. */
static bool write_next_chunk(Database *database, const Buffer *snapshot, Extent *written) {
    size_t offset = written->end * SNAPSHOT_CHUNK_BYTES, left = snapshot->length - offset;
    bool more = left > SNAPSHOT_CHUNK_BYTES;
    tables_append_chunk(database, written, snapshot->bytes + offset,
                        more ? SNAPSHOT_CHUNK_BYTES : left);
    return more;
}

/* As garbage, so that a crash leaves nothing behind for good. */
bool writer_stage_chunk(Database *database, const Buffer *snapshot, Extent *written) {
    if (written->series == 0) {
        *written = tables_new_series(database);
        tables_discard(database, written->series, WHOLE_SERIES);
    }
    return write_next_chunk(database, snapshot, written);
}

static void drop_snapshot(Writer *writer, uint32_t index) {
    buffer_free(&writer->pending.items[index].bytes);
    ARRAY_REMOVE(&writer->pending, index);
    writer->swept = false;
}

static void forget_world(Writer *writer, const char *id) {
    for (uint32_t i = writer->pending.count; i-- > 0;) {
        if (strcmp(writer->pending.items[i].id, id) == 0) drop_snapshot(writer, i);
    }
    WorldRow stored;
    if (!tables_get_sound_world(writer->database, id, &stored)) return;
    tables_discard(writer->database, stored.snapshot.series, WHOLE_SERIES);
    tables_discard(writer->database, stored.journal.series, WHOLE_SERIES);
    writer->swept = false;
}

static void found_world(Writer *writer, const WorldWrite *write) {
    WorldRow stored = {.header = write->header, .snapshot = write->staged};
    if (write->staged.series != 0) {
        tables_discard(writer->database, write->staged.series, 0);
    } else {
        stored.snapshot = tables_new_series(writer->database);
        while (write_next_chunk(writer->database, &write->snapshot, &stored.snapshot)) continue;
    }
    stored.journal = tables_new_series(writer->database);
    tables_put_world(writer->database, write->id, stored);
}

/* It takes the place of one that has not been begun, so a slow disk cannot make them pile up. */
static void queue_snapshot(Writer *writer, WorldWrite *write, Extent journal) {
    PendingSnapshot snapshot = {.bytes = write->snapshot, .journal = journal};
    memcpy(snapshot.id, write->id, sizeof snapshot.id);
    write->snapshot = (Buffer){0};
    ARRAY_EACH (PendingSnapshot, older, &writer->pending) {
        if (older->written.series != 0 || strcmp(older->id, write->id) != 0) continue;
        buffer_free(&older->bytes);
        *older = snapshot;
        return;
    }
    ARRAY_PUSH(&writer->pending, snapshot);
}

static bool need_row(Database *database, const char *id, WorldRow *stored) {
    return tables_get_world(database, id, stored) ||
           database_damaged(database, "world \"%s\" is missing", id);
}

static void continue_world(Writer *writer, WorldWrite *write) {
    WorldRow stored;
    if (!need_row(writer->database, write->id, &stored)) return;
    stored.header = write->header;
    if (write->journal.length > 0) {
        tables_append_chunk(writer->database, &stored.journal, write->journal.bytes,
                            write->journal.length);
    }
    tables_put_world(writer->database, write->id, stored);
    if (write->snapshot.length > 0) queue_snapshot(writer, write, stored.journal);
}

void writer_apply(Writer *writer, WorldWrite *write) {
    if (write->removed || write->founding) forget_world(writer, write->id);
    if (write->removed) {
        tables_delete_world(writer->database, write->id);
    } else if (write->founding) {
        found_world(writer, write);
    } else {
        continue_world(writer, write);
    }
}

void writer_drop_snapshots(Writer *writer) {
    while (writer->pending.count > 0) drop_snapshot(writer, writer->pending.count - 1);
}

static void adopt_snapshot(Database *database, const PendingSnapshot *snapshot) {
    WorldRow stored;
    if (!need_row(database, snapshot->id, &stored)) return;
    tables_discard(database, snapshot->written.series, 0);
    tables_discard(database, stored.snapshot.series, WHOLE_SERIES);
    tables_discard(database, stored.journal.series, snapshot->journal.end);
    stored.snapshot = snapshot->written;
    stored.journal.first = snapshot->journal.end;
    tables_put_world(database, snapshot->id, stored);
}

static void advance_snapshot(Writer *writer) {
    PendingSnapshot *snapshot = writer->pending.items;
    if (writer_stage_chunk(writer->database, &snapshot->bytes, &snapshot->written)) return;
    adopt_snapshot(writer->database, snapshot);
    buffer_swap(&writer->spent, &snapshot->bytes);
    drop_snapshot(writer, 0);
}

bool writer_do_chore(Writer *writer, RailError *error) {
    Database *database = writer->database;
    uint64_t begun = writer->pending.count > 0 ? writer->pending.items[0].written.series : 0;
    writer->swept = writer->swept || !tables_need_sweeping(database, begun);
    if (!writer_has_chores(writer)) return database_finish_reading(database, error);
    database_begin(database);
    /* Sweeping goes first, so that the snapshot reuses the room. */
    if (writer->swept) {
        advance_snapshot(writer);
    } else {
        tables_sweep(database, begun);
    }
    if (database_commit(database, error)) return true;
    writer_drop_snapshots(writer);
    return false;
}

void writer_free(Writer *writer) {
    writer_drop_snapshots(writer);
    ARRAY_FREE(&writer->pending);
    buffer_free(&writer->spent);
}
