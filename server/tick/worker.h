/* One tick thread. A room's turn gives each of its clients that has requests a short slice of time,
 * and then its world's clock and subscribers. */
#pragma once

#include "protocol/service.h"
#include "server/tick/metrics.h"
#include "server/tick/room.h"

typedef struct Host Host;

struct Worker {
    Host *host;
    uint32_t index;
    uv_thread_t thread;

    /* See reserves.h. */
    bool busy;             /* under the host's lock */
    _Atomic Nanos late_at; /* while it is busy; NEVER during a tick */
    uv_cond_t alerted;

    /* Of the present turn. */
    Room *room;
    PeerArray arrivals;
    Letters letters;
    uint32_t rooms_due; /* this one included, as far as that shortens slices */
    Outcome outcome;    /* of the request being run */

    /* What the next flush passes on. */
    Batch *batch;
    PeerArray leavers;
    ARRAY(HostedWorld *) created; /* which it holds until then */
    Metrics metrics;

    Nanos now; /* as worker_look_at_clock last saw it */
    Nanos slice_ends;
    Nanos overrun, overrun_at; /* the most by which a slice has lately run over */
};

Worker *worker_create(Host *host, uint32_t index);
void worker_destroy(Worker *worker);

/* Under the host's lock. False if no room is due. */
bool worker_take_room(Worker *worker);
/* Gives that room its turn, and releases it. */
void worker_take_turn(Worker *worker);
/* Passes on the batch, and only then what would let another thread build on it. */
void worker_flush(Worker *worker);

static inline Nanos worker_look_at_clock(Worker *worker) {
    return worker->now = steady_now();
}

/* Around a tick, which never makes the worker late. */
void worker_begin_tick(Worker *worker);
void worker_end_tick(Worker *worker);

/* `contenders` is how many in this room want a slice. One cannot be cut short in the middle of a
 * tick or a request, so work must ask worker_slice_is_over between those. */
void worker_begin_slice(Worker *worker, uint32_t contenders);
bool worker_slice_is_over(Worker *worker);
