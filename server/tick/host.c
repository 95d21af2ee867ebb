#include "server/tick/host.h"

#include "server/log.h"
#include "server/tick/journalling.h"
#include "server/tick/loader.h"
#include "server/tick/peers.h"
#include "server/tick/recorder.h"
#include "server/tick/recovery.h"
#include "server/tick/reserves.h"

/* Choosing what to do next. All of this is under the lock. */

void host_wake_worlds(Host *host, Nanos now) {
    ARRAY_EACH (HostedWorld *, hosted, &host->worlds.all)
        agenda_wake(&host->agenda, &(*hosted)->room, now);
}

/* Whatever was posted before the request to stop is still answered. */
static void sort_mail(Host *host, Nanos now) {
    bool stop_wanted = host->relay->stop_wanted;
    relay_take_mail(host->relay, &host->mail);
    ARRAY_EACH (const Mail, mail, &host->mail) {
        if (mail->kind == MAIL_OPENED) mail->link->peer = peer_create(host, mail->link);
        peer_post(host, mail->link->peer, *mail, now);
    }
    host->mail.count = 0;
    if (!stop_wanted) return;
    host->stopping = true;
    host_wake_worlds(host, now);
    agenda_wake(&host->agenda, &host->lobby, now);
}

static void follow_storage(Host *host, Nanos now) {
    uint64_t changes = host->relay->storage_changes;
    if (changes == host->storage_changes) return;
    host->storage_changes = changes;
    recovery_reopen_removed(host, now);
    host_wake_worlds(host, now);
}

static void work(void *argument);

/* One world needs one thread. With more, there is one for each world and one for the lobby. A
 * reserve is hired only when all the others are busy. */
static void hire_workers(Host *host) {
    uint32_t worlds = host->worlds.all.count, wanted = worlds > 1 ? worlds + 1 : 1;
    while (
        host->workers.count < wanted && host->workers.count < host->most_workers &&
        (host->workers.count < host->tick_threads || host->workers.count == host->busy_workers)) {
        Worker *worker = worker_create(host, host->workers.count);
        int status = uv_thread_create(&worker->thread, work, worker);
        if (status == 0) {
            ARRAY_PUSH(&host->workers, worker);
            continue;
        }
        worker_destroy(worker);
        host->most_workers = host->workers.count;
        log_warn("cannot start more than %u tick threads: %s", host->most_workers,
                 uv_strerror(status));
    }
}

/* The tick threads */

static void set_busy(Worker *worker, bool busy) {
    worker->host->busy_workers += (uint32_t)(busy - worker->busy);
    worker->busy = busy;
}

/* Waits for a room that is due. False when the server has stopped. */
static bool find_work(Worker *worker) {
    Host *host = worker->host;
    for (bool reserve = worker_is_reserve(worker);;) {
        worker_look_at_clock(worker);
        uv_mutex_lock(&host->lock);
        set_busy(worker, false);
        if (reserve && !reserve_await_need(worker)) break;
        if (!host->stopping) sort_mail(host, worker->now);
        follow_storage(host, worker->now);
        bool found = worker_take_room(worker);
        set_busy(worker, found);
        if (!host->stopping) hire_workers(host);
        reserves_alert(host);
        Nanos next = agenda_next(&host->agenda);
        bool stopped = host->stopping && next == NEVER && host->agenda.held_count == 0;
        /* Another thread must then watch the agenda, or learn that all is done. */
        bool pass_on = host->workers.count > 1 && (stopped || (found && next != NEVER));
        uv_mutex_unlock(&host->lock);
        if (pass_on) relay_nudge(host->relay);
        if (found || stopped) return found;
        if (reserve) {
            uv_sleep(1); /* in relay_wait it could take a wake-up that was meant for the others */
        } else {
            relay_wait(host->relay, next);
        }
    }
    uv_mutex_unlock(&host->lock);
    return false;
}

static void work(void *argument) {
    Worker *worker = argument;
    while (find_work(worker)) {
        worker_take_turn(worker);
        /* It may not be needed again, and the others must see when that room is next due. */
        if (worker_is_reserve(worker)) relay_nudge(worker->host->relay);
    }
}

/* Starting and stopping */

/* What was done while loading, such as --load, goes in one commit: all of it, or none. */
static bool store_start_up(Worker *worker, RailError *error) {
    Host *host = worker->host;
    if (!store_start(host->store, host->relay, error)) return false;
    host->serving = true;
    ARRAY_EACH (HostedWorld *, hosted, &host->worlds.all) {
        recorder_add_world(worker, *hosted);
        journalling_write(worker, *hosted);
    }
    worker_flush(worker);
    store_drain(host->store);
    StoreHealth health = store_health(host->store);
    if (health.failures > 0) *error = health.fault;
    return health.failures == 0;
}

static bool start(Worker *worker, RailError *error) {
    Host *host = worker->host;
    const Options *options = host->options;
    host->store = store_open(options->data, options->record, error);
    if (host->store == NULL || !recovery_load_worlds(worker, error)) return false;
    if (worlds_find(&host->worlds, DEFAULT_WORLD) == NULL) {
        World *empty = world_create(options->tick_rate, 0);
        journalling_note_world(worker, worlds_add(host, DEFAULT_WORLD, empty, options->paused));
    }
    ARRAY_EACH (HostedWorld *, hosted, &host->worlds.all) hosted_summarize(*hosted);
    return load_first_script(worker, error) && store_start_up(worker, error) &&
           gate_settle_secret(host->gate, options->data, error);
}

static void serve(Worker *first) {
    Host *host = first->host;
    Nanos now = worker_look_at_clock(first);
    ARRAY_EACH (HostedWorld *, hosted, &host->worlds.all) clock_restart(&(*hosted)->clock, now);
    host_wake_worlds(host, now);
    relay_set_stage(host->relay, STAGE_RUNNING);
    work(first);
    for (uint32_t i = 1; i < host->workers.count; i++)
        uv_thread_join(&host->workers.items[i]->thread);
}

void host_run(void *argument) {
    Host *host = argument;
    Worker *first = worker_create(host, 0);
    ARRAY_PUSH(&host->workers, first);

    RailError error;
    bool sound = start(first, &error), interrupted = !sound && host->relay->stop_wanted;
    if (sound) serve(first);
    if (!sound && !interrupted) log_error("%s", error.message);
    store_close(host->store);
    relay_set_stage(host->relay, sound || interrupted ? STAGE_STOPPED : STAGE_FAILED);
}

void host_init(Host *host) {
    uint32_t threads = host->options->threads;
    if (threads == 0) threads = uv_available_parallelism();
    host->tick_threads = threads < MAX_TICK_THREADS ? threads : MAX_TICK_THREADS;
    host->most_workers = host->tick_threads + RESERVE_THREADS;
    if (uv_mutex_init(&host->lock) != 0) abort();
    players_init(&host->players, host->options->player_rate);
    room_init(&host->lobby, NULL);
}

void host_free(Host *host) {
    peers_free(host, &host->lobby);
    room_free(&host->lobby);
    ARRAY_EACH (HostedWorld *, hosted, &host->worlds.all) peers_free(host, &(*hosted)->room);
    worlds_free(&host->worlds);
    ARRAY_EACH (Worker *, worker, &host->workers) worker_destroy(*worker);
    ARRAY_FREE(&host->workers);
    ARRAY_FREE(&host->agenda.heap);
    ARRAY_FREE(&host->mail);
    players_free(&host->players);
    uv_mutex_destroy(&host->lock);
}
