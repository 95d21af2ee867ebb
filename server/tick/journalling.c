#include "server/tick/journalling.h"

#include "server/tick/recorder.h"

enum { ROW_BYTES = 64 };

static bool is_journalling(const Host *host) {
    return host->serving && host->options->data != NULL;
}

static void push_write(Worker *worker, const HostedWorld *hosted, WorldWrite write) {
    WriteSet *set = &worker->batch->write_set;
    snprintf(write.id, sizeof write.id, "%s", hosted->id->chars);
    ARRAY_PUSH(&set->writes, write);
    set->bytes += ROW_BYTES;
}

void journalling_note_world(Worker *worker, HostedWorld *hosted) {
    hosted->logbook.founding = hosted->logbook.due = true;
    recorder_add_world(worker, hosted);
}

void journalling_note_removal(Worker *worker, HostedWorld *hosted) {
    if (worker->host->options->data) push_write(worker, hosted, (WorldWrite){.removed = true});
    recorder_add_removal(worker, hosted);
}

void journalling_note_command(Worker *worker, HostedWorld *hosted, const Buffer *record) {
    hosted->logbook.due = true;
    if (is_journalling(worker->host)) {
        logbook_add_command(&hosted->logbook, hosted->world, record, steady_now() - worker->now);
        worker->batch->write_set.bytes += record->length;
    } else {
        hosted->logbook.founding = true;
    }
    recorder_add_command(worker, hosted, record);
}

void journalling_note_ticks(Worker *worker, HostedWorld *hosted, Nanos took) {
    Logbook *logbook = &hosted->logbook;
    logbook->replay_time += took;
    logbook->due |= logbook_is_behind(logbook, hosted->world, worker->now);
    if (took > 0) recorder_add_hash_if_affordable(worker, hosted);
}

void journalling_note_clock(HostedWorld *hosted, bool pause_chosen) {
    StoredClock *clock = &hosted->logbook.header.clock;
    if (pause_chosen) clock->paused = hosted->clock.paused;
    clock->speed = hosted->clock.speed;
    hosted->logbook.due = true;
}

static bool has_unstored_ticks(const HostedWorld *hosted) {
    return world_tick(hosted->world) != hosted->logbook.header.tick;
}

void journalling_note_reply(const Host *host, HostedWorld *hosted) {
    if (hosted->clock.paused && has_unstored_ticks(hosted) && !host->relay->storage_failing)
        hosted->logbook.due = true;
}

/* Does a slice of the work. The result is empty until that is all done. */
static Buffer work_on_snapshot(Worker *worker, Logbook *logbook, World *world) {
    if (!logbook_is_preparing(logbook) && logbook->snapshot_bytes > SNAPSHOT_CHUNK_BYTES)
        logbook->room = store_take_spare(worker->host->store);
    if (!logbook_prepare_snapshot(logbook, world)) return (Buffer){0};
    worker->metrics.snapshots++;
    return logbook_take_snapshot(logbook, world);
}

bool journalling_has_work(const Host *host, const HostedWorld *hosted) {
    bool preparing = logbook_is_preparing(&hosted->logbook) && !host->relay->storage_failing;
    return (hosted->logbook.due || preparing) && is_journalling(host) && !hosted->damage &&
           !hosted->closed;
}

void journalling_write(Worker *worker, HostedWorld *hosted) {
    Logbook *logbook = &hosted->logbook;
    if (!journalling_has_work(worker->host, hosted)) return;
    Buffer snapshot = {0};
    if (logbook_is_preparing(logbook) ||
        logbook_wants_snapshot(logbook, worker->host->worlds.count)) {
        Nanos started = steady_now(), cpu_before = thread_cpu_time();
        snapshot = work_on_snapshot(worker, logbook, hosted->world);
        worker->metrics.snapshot_cpu_time += thread_cpu_time() - cpu_before;
        worker->metrics.longest_snapshot =
            later(worker->metrics.longest_snapshot, steady_now() - started);
    }
    if (!logbook->due && snapshot.length == 0) return;
    WorldWrite write = logbook_write(logbook, hosted->world, snapshot, worker->now);
    if (write.founding && snapshot.length > SNAPSHOT_CHUNK_BYTES &&
        worker->host->relay->stage == STAGE_RUNNING) {
        store_stage(worker->host->store, &write);
    }
    push_write(worker, hosted, write);
}

void journalling_secure(Worker *worker, HostedWorld *hosted) {
    if (hosted->logbook.founding && hosted->logbook.due) journalling_write(worker, hosted);
}

void journalling_note_fault(Worker *worker, HostedWorld *hosted, uint64_t tick) {
    Logbook *logbook = &hosted->logbook;
    if (logbook->due && is_journalling(worker->host))
        push_write(worker, hosted, logbook_write_journal(logbook, tick, worker->now));
    logbook_reset(logbook);
}

void journalling_finish(Worker *worker, HostedWorld *hosted) {
    Logbook *logbook = &hosted->logbook;
    if (hosted->finished || worker->host->relay->storage_failing) return;
    hosted->finished = true;
    recorder_add_hash(worker, hosted);
    if (logbook->replay_time > 0) logbook->replay_time = SNAPSHOT_NOW;
    logbook->due |= logbook->replay_time > 0 || has_unstored_ticks(hosted);
}
