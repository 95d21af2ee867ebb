#include "server/tick/worker.h"

#include "core/base/memory.h"
#include "server/tick/host.h"
#include "server/tick/journalling.h"
#include "server/tick/peers.h"
#include "server/tick/recovery.h"
#include "server/tick/running.h"

/* Shared out among all that want a slice. */
#define ROUND_TIME (2 * MILLISECOND)
#define SHORTEST_SLICE (200 * MICROSECOND)
#define LONGEST_SLICE (10 * MILLISECOND)
#define OVERRUN_MEMORY (50 * MILLISECOND)
/* A worker that is this far past the end of its slice is late. */
#define GRACE (5 * MILLISECOND)

Worker *worker_create(Host *host, uint32_t index) {
    Worker *worker = memory_new(1, sizeof *worker);
    *worker = (Worker){.host = host, .index = index, .batch = relay_new_batch(host->relay)};
    if (uv_cond_init(&worker->alerted) != 0) abort();
    return worker;
}

void worker_destroy(Worker *worker) {
    ARRAY_FREE(&worker->arrivals);
    ARRAY_FREE(&worker->letters);
    ARRAY_FREE(&worker->leavers);
    ARRAY_FREE(&worker->created);
    outcome_free(&worker->outcome);
    batch_destroy(worker->batch);
    uv_cond_destroy(&worker->alerted);
    free(worker);
}

/* Slices */

/* When one world's ticks are long, the others' slices grow too, so that they keep their share. */
void worker_begin_slice(Worker *worker, uint32_t contenders) {
    Nanos now = worker_look_at_clock(worker);
    Nanos share = later(ROUND_TIME / ((Nanos)contenders * worker->rooms_due), SHORTEST_SLICE);
    if (now - worker->overrun_at > OVERRUN_MEMORY) worker->overrun = 0;
    worker->slice_ends = now + later(share, sooner(worker->overrun, LONGEST_SLICE));
    worker->late_at = worker->slice_ends + GRACE;
    worker->host->relay->busy_since[worker->index] = now;
}

void worker_begin_tick(Worker *worker) {
    worker_look_at_clock(worker);
    worker->late_at = NEVER;
}

void worker_end_tick(Worker *worker) {
    worker->late_at = later(worker_look_at_clock(worker), worker->slice_ends) + GRACE;
}

bool worker_slice_is_over(Worker *worker) {
    Nanos overrun = worker_look_at_clock(worker) - worker->slice_ends;
    if (overrun > worker->overrun) {
        worker->overrun = overrun;
        worker->overrun_at = worker->now;
    }
    return overrun >= 0;
}

/* Flushing */

static void submit_batch(Worker *worker, const HostedWorld *hosted) {
    Host *host = worker->host;
    WriteSet *set = &worker->batch->write_set;
    if (!host->serving || batch_is_empty(worker->batch)) return;
    if (hosted) snprintf(set->world, sizeof set->world, "%s", hosted->id->chars);
    relay_weigh(host->relay, worker->batch);
    store_submit(host->store, worker->batch);
    worker->batch = relay_new_batch(host->relay);
}

/* Returns with the host's lock held. */
static void flush_and_lock(Worker *worker) {
    Host *host = worker->host;
    HostedWorld *hosted = worker->room ? worker->room->hosted : NULL;
    if (hosted) journalling_write(worker, hosted);
    ARRAY_EACH (HostedWorld *, created, &worker->created) journalling_write(worker, *created);

    uv_mutex_lock(&host->lock);
    submit_batch(worker, hosted);
    if (hosted) hosted_summarize(hosted);
    if (hosted && hosted->closed) worlds_unlist(host, hosted);
    ARRAY_EACH (HostedWorld *, created, &worker->created)
        agenda_release(&host->agenda, &(*created)->room, worker->now, worker->now);
    worker->created.count = 0;
    if (worker->room) peers_hand_over(worker);
    metrics_take(&host->metrics, &worker->metrics);
}

void worker_flush(Worker *worker) {
    bool wakes_others = worker->leavers.count > 0 || worker->created.count > 0;
    flush_and_lock(worker);
    uv_mutex_unlock(&worker->host->lock);
    if (wakes_others) relay_nudge(worker->host->relay);
}

/* Turns */

bool worker_take_room(Worker *worker) {
    Agenda *agenda = &worker->host->agenda;
    worker->rooms_due = agenda_count_due(agenda, worker->now, ROUND_TIME / SHORTEST_SLICE);
    Room *room = worker->room = agenda_take(agenda, worker->now);
    if (room == NULL) return false;
    worker->late_at = worker->now + GRACE;
    PeerArray no_arrivals = worker->arrivals;
    Letters no_letters = worker->letters;
    worker->arrivals = room->arrivals;
    worker->letters = room->letters;
    room->arrivals = no_arrivals;
    room->letters = no_letters;
    return true;
}

/* Returns when the world next wants a turn. */
static Nanos serve_world(Worker *worker, HostedWorld *hosted) {
    recovery_follow_storage(worker, hosted);
    if (hosted->removal_wanted) hosted_remove(worker, hosted);
    if (hosted->closed) return NEVER;
    Nanos wake_at = peers_serve(worker);
    if (worker->host->stopping) {
        journalling_finish(worker, hosted);
    } else if (worker->host->serving) {
        /* Replies need not wait for a tick. */
        if (!batch_is_empty(worker->batch)) worker_flush(worker);
        wake_at = sooner(wake_at, hosted_run(worker, hosted));
    }
    return wake_at;
}

void worker_take_turn(Worker *worker) {
    Host *host = worker->host;
    HostedWorld *hosted = worker->room->hosted;
    Nanos started = worker->now;
    host->relay->busy_since[worker->index] = started;
    peers_take_letters(worker);
    Nanos wake_at = hosted ? serve_world(worker, hosted) : peers_serve(worker);
    bool closed = hosted && hosted->closed;
    if (hosted) metrics_take_census(worker, hosted);

    flush_and_lock(worker);
    host->metrics.busy_time += worker_look_at_clock(worker) - started;
    if (hosted && journalling_has_work(host, hosted)) wake_at = worker->now;
    if (closed) {
        agenda_retire(&host->agenda);
    } else {
        agenda_release(&host->agenda, worker->room, wake_at, worker->now);
    }
    uv_mutex_unlock(&host->lock);
    worker->room = NULL;
    if (closed) {
        relay_nudge(host->relay); /* its clients should not wait while it is freed */
        hosted_destroy(hosted);
    }
    host->relay->busy_since[worker->index] = 0;
}
