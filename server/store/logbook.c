#include "server/store/logbook.h"

#include "server/store/journal.h"
#include "server/store/tables.h"

/* Half of the second that a crash may lose; the rest is for the disk. */
#define TICK_STORING_INTERVAL (500 * MILLISECOND)
#define HASHING_INTERVAL SECOND
/* The replaying that a recovery may need, over all worlds. A world whose snapshots are costly gets
 * more than its share, so that they take about a tenth of its time. */
#define REPLAY_BUDGET (3 * SECOND)
#define LONGEST_REPLAY (4 * SECOND)
enum { WORK_PER_SNAPSHOT_TIME = 10 };
/* Replay has to parse what the I/O thread parsed the first time. */
#define PARSE_TIME_A_BYTE ((Nanos)20)
enum { SMALLEST_JOURNAL_TO_PRUNE = 256 << 10, ROW_OVERHEAD_BYTES = 48, TOUCHED_AT_ONCE = 2 << 20 };

void logbook_reset(Logbook *logbook) {
    buffer_free(&logbook->journal);
    buffer_free(&logbook->room);
    *logbook = (Logbook){.header.clock.speed = 1};
}

void logbook_add_command(Logbook *logbook, const World *world, const Buffer *record, Nanos took) {
    journal_append(&logbook->journal, world_tick(world), record->bytes, record->length);
    logbook->journal_bytes += record->length;
    logbook->replay_time += took + (Nanos)record->length * PARSE_TIME_A_BYTE;
}

/* Every world falls due at the same moments, so that they share one commit. */
bool logbook_is_behind(const Logbook *logbook, const World *world, Nanos now) {
    return world_tick(world) != logbook->header.tick &&
           now / TICK_STORING_INTERVAL != logbook->written_at / TICK_STORING_INTERVAL;
}

bool logbook_wants_snapshot(const Logbook *logbook, uint32_t world_count) {
    Nanos worth_it = sooner(WORK_PER_SNAPSHOT_TIME * logbook->snapshot_time, LONGEST_REPLAY);
    return logbook->founding ||
           logbook->replay_time > later(REPLAY_BUDGET / world_count, worth_it) ||
           logbook->journal_bytes > logbook->snapshot_bytes + SMALLEST_JOURNAL_TO_PRUNE;
}

/* Fresh pages take longer to fault in than to fill, so that is done a slice at a time as well. */
static bool touch_room(Buffer *room, size_t wanted) {
    if (room->length + TOUCHED_AT_ONCE > wanted) return true;
    memset(buffer_room(room, wanted - room->length), 0, TOUCHED_AT_ONCE);
    room->length += TOUCHED_AT_ONCE;
    return false;
}

bool logbook_prepare_snapshot(Logbook *logbook, World *world) {
    if (logbook->founding || logbook->replay_time >= SNAPSHOT_NOW) return true;
    if (logbook->room_wanted == 0) {
        if (!world_prepare_save(world, &logbook->preparations)) return false;
        logbook->room_wanted = world_estimate_save(world);
    }
    return touch_room(&logbook->room, logbook->room_wanted);
}

Buffer logbook_take_snapshot(Logbook *logbook, World *world) {
    Nanos started = steady_now();
    Buffer room = logbook->room;
    room.length = 0;
    logbook->room = (Buffer){0};
    world_save(world, &room);
    logbook->snapshot_time = steady_now() - started;
    logbook->snapshot_bytes = room.length;
    logbook->replay_time = 0;
    logbook->journal_bytes = logbook->room_wanted = logbook->preparations = 0;
    return room;
}

WorldWrite logbook_write_journal(Logbook *logbook, uint64_t tick, Nanos now) {
    logbook->header.tick = tick;
    WorldWrite write = {.header = logbook->header, .journal = logbook->journal};
    logbook->journal = (Buffer){0};
    logbook->written_at = now;
    logbook->due = false;
    return write;
}

WorldWrite logbook_write(Logbook *logbook, const World *world, Buffer snapshot, Nanos now) {
    if (snapshot.length == 0 && logbook->replay_time > 0 &&
        now - logbook->hashed_at >= HASHING_INTERVAL) {
        journal_append_hash(&logbook->journal, world);
        logbook->hashed_at = now;
    }
    WorldWrite write = logbook_write_journal(logbook, world_tick(world), now);
    write.snapshot = snapshot;
    if (snapshot.length > 0) {
        /* A small one may as well be part of the commit. */
        write.founding = logbook->founding || snapshot.length <= SNAPSHOT_CHUNK_BYTES;
    } else if (write.journal.length > 0) {
        logbook->journal_bytes += ROW_OVERHEAD_BYTES;
    }
    logbook->founding = false;
    return write;
}
