#include "server/store/store.h"

#include <errno.h>
#include <signal.h>

#include "core/base/memory.h"
#include "server/log.h"
#include "server/store/losses.h"
#include "server/store/pacing.h"
#include "server/store/recording.h"
#include "server/store/retract.h"
#include "server/store/writer.h"

#define PROBE_INTERVAL SECOND
#define CHORE_RETRY_INTERVAL (10 * SECOND)
enum { PROBE_BYTES = 64 << 10 };

struct Store {
    Folder folder;
    const char *record_path;
    Relay *relay;
    uv_thread_t thread;

    uv_mutex_t disk_lock; /* over the database, which tick threads read after a failure */
    Writer writer;        /* its database is NULL with no data folder */
    FILE *recording;
    Nanos chores_resume_at, probe_at;
    Pacing pacing;
    /* Staged snapshots whose commits are to come. Chores wait, since they would sweep those. */
    _Atomic uint32_t staged_count;

    uv_mutex_t lock; /* over all below; only the store thread changes `health` */
    uv_cond_t has_work, drained;
    Batch *first, *last;
    Nanos queued_at, taken_at; /* of the oldest batch in the queue, and in hand; else NEVER */
    Gathered gathered;
    bool urgent;    /* something in the queue should not wait for company */
    bool gathering; /* the store thread is letting the queue fill, until it is urgent */
    bool finishing;
    StoreHealth health;
    Losses losses;
    Buffer spare;
};

void store_describe_outage(RailError *error) {
    rail_describe(error, RAIL_UNAVAILABLE, "",
                  "the server cannot write to its storage; try again later");
}

/* Store thread: the disk */

static void set_failing(Store *store, const RailError *fault) {
    uv_mutex_lock(&store->lock);
    store->health.failing = fault != NULL;
    store->relay->storage_failing = fault != NULL;
    store->relay->storage_changes++;
    store->health.failures += fault != NULL;
    if (fault) store->health.fault = *fault;
    uv_mutex_unlock(&store->lock);
    store->probe_at = fault ? steady_now() + PROBE_INTERVAL : NEVER;
    relay_nudge(store->relay);
}

/* Writes some garbage, to see whether the disk takes it. */
static bool probe(Store *store, RailError *error) {
    static const char filler[PROBE_BYTES];
    Database *database = store->writer.database;
    uv_mutex_lock(&store->disk_lock);
    database_begin(database);
    Extent extent = tables_new_series(database);
    tables_append_chunk(database, &extent, filler, sizeof filler);
    tables_discard(database, extent.series, WHOLE_SERIES);
    bool written = database_commit(database, error);
    if (!written) database_empty_log(database);
    uv_mutex_unlock(&store->disk_lock);
    store->writer.swept = false;
    return written;
}

static void probe_again(Store *store) {
    RailError error;
    store->probe_at = steady_now() + PROBE_INTERVAL;
    if (!probe(store, &error)) return;
    log_info("data folder \"%s\" takes writes again", store->folder.path);
    set_failing(store, NULL);
}

/* Under the lock. */
static bool is_spoilt(const Store *store, const WriteSet *set) {
    return (set->depends_on_earlier && set->failures_before != store->health.failures) ||
           losses_spoil(&store->losses, set);
}

/* Marks the batches that cannot stand, in order, since each loss spoils what follows it. */
static void mark_lost(Store *store, Batch *batches, bool commit_failed) {
    bool any = false;
    uv_mutex_lock(&store->lock);
    for (Batch *batch = batches; batch; batch = batch->next) {
        WriteSet *set = &batch->write_set;
        if (set->resumes && !commit_failed) losses_end(&store->losses, set->world);
        if (set->lost) continue;
        set->lost = (commit_failed && set->writes.count > 0) || is_spoilt(store, set);
        if (set->lost) losses_add(&store->losses, set);
        any |= set->lost;
    }
    store->relay->storage_changes += any;
    uv_mutex_unlock(&store->lock);
    if (any) relay_nudge(store->relay);
}

/* Returns the bytes that it wrote. */
static size_t commit(Store *store, Batch *batches) {
    size_t writes = 0, bytes = 0;
    /* A world that hears of a loss reads itself back, and must find the good batches before it. */
    uv_mutex_lock(&store->disk_lock);
    mark_lost(store, batches, false);
    for (Batch *batch = batches; batch; batch = batch->next) {
        if (batch->write_set.lost) continue;
        ARRAY_EACH (WorldWrite, write, &batch->write_set.writes) {
            if (writes++ == 0) database_begin(store->writer.database);
            writer_apply(&store->writer, write);
        }
        bytes += batch->write_set.bytes;
    }
    RailError fault, ignored;
    bool failed = writes > 0 && !database_commit(store->writer.database, &fault);
    uv_mutex_unlock(&store->disk_lock);
    if (!failed) return bytes;
    /* If only the sync failed, the commit lies whole in SQLite's log, and a restart would find it.
     * Any write, even one that fails, overwrites it. */
    probe(store, &ignored);
    log_error("%s; worlds are stopped and commands are refused until it takes writes",
              fault.message);
    writer_drop_snapshots(&store->writer);
    set_failing(store, &fault);
    mark_lost(store, batches, true);
    return 0;
}

static void finish_chore(Store *store, Nanos took) {
    uv_mutex_lock(&store->lock);
    store->health.chore_time += took;
    if (store->writer.spent.capacity > store->spare.capacity)
        buffer_swap(&store->spare, &store->writer.spent);
    uv_mutex_unlock(&store->lock);
    buffer_free(&store->writer.spent);
}

static void do_chores(Store *store, size_t count) {
    for (; count > 0 && writer_has_chores(&store->writer); count--) {
        if (steady_now() < store->chores_resume_at) return;
        RailError error;
        Nanos started = thread_cpu_time();
        uv_mutex_lock(&store->disk_lock);
        bool done = store->staged_count > 0 || writer_do_chore(&store->writer, &error);
        uv_mutex_unlock(&store->disk_lock);
        finish_chore(store, thread_cpu_time() - started);
        if (done) continue;
        log_warn("%s; a snapshot is put off, so recovery will take longer", error.message);
        store->chores_resume_at = steady_now() + CHORE_RETRY_INTERVAL;
    }
}

/* A recording is an aid, so the worlds carry on without it. */
static void record(Store *store, const Buffer *lines) {
    if (store->recording == NULL || lines->length == 0) return;
    if (fwrite(lines->bytes, lines->length, 1, store->recording) == 1 &&
        fflush(store->recording) == 0) {
        return;
    }
    log_error("cannot record to \"%s\": %s; the recording ends here", store->record_path,
              strerror(errno));
    fclose(store->recording);
    store->recording = NULL;
}

/* Store thread: the queue */

static void deliver(Store *store, Batch *batch) {
    if (batch->write_set.lost) {
        RailError outage;
        store_describe_outage(&outage);
        retract_output(batch, &outage);
    } else {
        record(store, &batch->write_set.recording);
    }
    ARRAY_EACH (const WorldWrite, write, &batch->write_set.writes) {
        if (write->staged.series == 0) continue;
        store->staged_count--;
        store->writer.swept = false;
    }
    write_set_free(&batch->write_set);
    relay_deliver(store->relay, batch);
}

static Nanos next_duty(const Store *store) {
    if (store->health.failing) return store->probe_at;
    bool has_chores = writer_has_chores(&store->writer) && store->staged_count == 0;
    return has_chores ? store->chores_resume_at : NEVER;
}

/* Waits for batches, which it takes, or for another duty. False when there is no more to do. */
static bool take_batches(Store *store, Batch **batches) {
    uv_mutex_lock(&store->lock);
    while (store->first == NULL && !store->finishing && steady_now() < next_duty(store)) {
        Nanos wait = sooner(next_duty(store) - steady_now(), 60 * SECOND);
        uv_cond_timedwait(&store->has_work, &store->lock, (uint64_t)later(wait, 0));
    }
    *batches = store->first;
    store->first = store->last = NULL;
    store->gathered = (Gathered){0};
    store->urgent = false;
    store->taken_at = store->queued_at;
    store->queued_at = NEVER;
    bool goes_on = *batches || steady_now() >= next_duty(store) || !store->finishing;
    uv_mutex_unlock(&store->lock);
    return goes_on;
}

static void finish_batches(Store *store, bool committed) {
    uv_mutex_lock(&store->lock);
    store->taken_at = NEVER;
    store->health.commits += committed;
    uv_mutex_unlock(&store->lock);
    uv_cond_broadcast(&store->drained);
}

static void gather_batches(Store *store, Nanos until) {
    Nanos began = steady_now(), now = began;
    if (now >= until || !pacing_should_wait(&store->pacing)) return;
    uv_mutex_lock(&store->lock);
    store->gathering = true;
    for (; now < until && !store->urgent && !store->finishing; now = steady_now())
        uv_cond_timedwait(&store->has_work, &store->lock, (uint64_t)(until - now));
    store->gathering = false;
    if (now >= until) pacing_learn(&store->pacing, store->gathered, began, until);
    uv_mutex_unlock(&store->lock);
}

static void run_store(void *context) {
    Store *store = context;
    for (Batch *batches; take_batches(store, &batches);) {
        Nanos began = steady_now();
        store->relay->storing_since = began;
        size_t bytes = commit(store, batches);
        for (Batch *next; batches; batches = next) {
            next = batches->next;
            deliver(store, batches);
        }
        finish_batches(store, bytes > 0);
        if (!store->health.failing) {
            /* The more that is journalled, the more chores, so that pruning keeps up. */
            do_chores(store, 1 + 4 * bytes / SNAPSHOT_CHUNK_BYTES);
        } else if (steady_now() >= store->probe_at) {
            probe_again(store);
        }
        store->relay->storing_since = 0;
        /* Chores are done between commits, so they would fall behind. */
        if (bytes > 0 && !writer_has_chores(&store->writer))
            gather_batches(store, began + PACED_INTERVAL);
    }
}

/* Other threads */

/* Under the lock. */
static void enqueue(Store *store, Batch *batch) {
    Nanos now = steady_now();
    if (!write_set_is_empty(&batch->write_set)) {
        store->gathered = (Gathered){store->gathered.writes + 1, now};
    }
    /* Output that is behind no write has no commit to wait for. */
    store->urgent |= batch->hurried || store->gathered.writes == 0;
    if (store->first == NULL) store->queued_at = now;
    *(store->first ? &store->last->next : &store->first) = batch;
    store->last = batch;
}

void store_submit(Store *store, Batch *batch) {
    batch->next = NULL;
    uv_mutex_lock(&store->lock);
    bool direct = write_set_is_empty(&batch->write_set) && !is_spoilt(store, &batch->write_set) &&
                  store->first == NULL && store->taken_at == NEVER;
    if (!direct) enqueue(store, batch);
    bool wakes = store->urgent || !store->gathering;
    uv_mutex_unlock(&store->lock);
    if (direct) {
        relay_deliver(store->relay, batch);
    } else if (wakes) {
        uv_cond_signal(&store->has_work);
    }
}

/* A mutex is not fair, so the store thread could otherwise wait for every chunk. */
static void let_batches_pass(Store *store) {
    uv_mutex_lock(&store->lock);
    if (store->first) {
        store->urgent = true;
        uv_cond_signal(&store->has_work);
    }
    if (store->first || store->taken_at != NEVER) uv_cond_wait(&store->drained, &store->lock);
    uv_mutex_unlock(&store->lock);
}

void store_stage(Store *store, WorldWrite *write) {
    Database *database = store->writer.database;
    RailError error;
    Extent staged = {0};
    bool written = true;
    store->staged_count++;
    for (bool more = true; more && written;) {
        let_batches_pass(store);
        uv_mutex_lock(&store->disk_lock);
        database_begin(database);
        more = writer_stage_chunk(database, &write->snapshot, &staged);
        written = database_commit(database, &error);
        uv_mutex_unlock(&store->disk_lock);
    }
    if (written) {
        write->staged = staged;
        buffer_free(&write->snapshot);
    } else {
        store->staged_count--; /* its commit tries again, and deals with a failure */
    }
}

Buffer store_take_spare(Store *store) {
    Buffer spare = {0};
    uv_mutex_lock(&store->lock);
    buffer_swap(&spare, &store->spare);
    uv_mutex_unlock(&store->lock);
    return spare;
}

void store_drain(Store *store) {
    uv_mutex_lock(&store->lock);
    while (store->first || store->taken_at != NEVER) uv_cond_wait(&store->drained, &store->lock);
    uv_mutex_unlock(&store->lock);
}

StoreHealth store_health(Store *store) {
    uv_mutex_lock(&store->lock);
    StoreHealth health = store->health;
    Nanos oldest = sooner(store->queued_at, store->taken_at);
    uv_mutex_unlock(&store->lock);
    if (oldest != NEVER) health.lag_seconds = (double)(steady_now() - oldest) / SECOND;
    return health;
}

bool store_list_worlds(Store *store, WorldIds *ids, RailError *error) {
    if (store->writer.database == NULL) return true;
    tables_list_worlds(store->writer.database, ids);
    return database_finish_reading(store->writer.database, error);
}

void store_recover(Store *store, const char *id, Recovered *recovered) {
    uv_mutex_lock(&store->disk_lock);
    recover_read(store->writer.database, id, recovered);
    uv_mutex_unlock(&store->disk_lock);
    recover_rebuild(recovered);
}

void store_list_losses(Store *store, WorldIds *ids) {
    uv_mutex_lock(&store->lock);
    ARRAY_EACH (const Loss, loss, &store->losses) {
        if (!loss->claimed) ARRAY_PUSH(ids, text_new(loss->id));
    }
    uv_mutex_unlock(&store->lock);
}

bool store_claim_loss(Store *store, const char *id) {
    uv_mutex_lock(&store->lock);
    bool claimed = losses_claim(&store->losses, id);
    uv_mutex_unlock(&store->lock);
    return claimed;
}

Store *store_open(const char *data, const char *record_path, RailError *error) {
    Store *store = memory_new(1, sizeof *store);
    *store = (Store){.folder.descriptor = -1,
                     .record_path = record_path,
                     .writer.swept = data == NULL,
                     .queued_at = NEVER,
                     .taken_at = NEVER};
    if (uv_mutex_init(&store->lock) || uv_mutex_init(&store->disk_lock) ||
        uv_cond_init(&store->has_work) || uv_cond_init(&store->drained)) {
        abort();
    }
    signal(SIGXFSZ, SIG_IGN); /* so that a limit on the size of files is a failed write */
    if (data && folder_open(&store->folder, data, error)) {
        store->writer.database = database_open(&store->folder, error);
    }
    if (data == NULL || store->writer.database) return store;
    store_close(store);
    return NULL;
}

bool store_start(Store *store, Relay *relay, RailError *error) {
    if (store->writer.database) {
        database_begin(store->writer.database);
        database_mark_format(store->writer.database);
        if (!database_commit(store->writer.database, error)) return false;
    }
    if (store->record_path) store->recording = recording_open(store->record_path, error);
    if (store->record_path && store->recording == NULL) return false;
    store->relay = relay;
    int status = uv_thread_create(&store->thread, run_store, store);
    if (status == 0) return true;
    store->relay = NULL;
    return rail_fail(error, RAIL_UNAVAILABLE, "", "cannot start a thread: %s", uv_strerror(status));
}

static void end_thread(Store *store) {
    uv_mutex_lock(&store->lock);
    store->finishing = true;
    uv_mutex_unlock(&store->lock);
    uv_cond_signal(&store->has_work);
    uv_thread_join(&store->thread);
}

void store_close(Store *store) {
    if (store == NULL) return;
    if (store->relay) end_thread(store);
    writer_free(&store->writer);
    ARRAY_FREE(&store->losses);
    buffer_free(&store->spare);
    database_close(store->writer.database);
    folder_close(&store->folder);
    if (store->recording) fclose(store->recording);
    uv_cond_destroy(&store->has_work);
    uv_cond_destroy(&store->drained);
    uv_mutex_destroy(&store->disk_lock);
    uv_mutex_destroy(&store->lock);
    free(store);
}
