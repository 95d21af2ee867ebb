/* What the tick threads share. Each takes a room that is due, gives it a turn, and puts it back. A
 * turn runs without the lock, and touches only its own room, world and clients. */
#pragma once

#include "server/gate.h"
#include "server/store/store.h"
#include "server/tick/players.h"
#include "server/tick/worker.h"
#include "server/tick/worlds.h"

struct Host {
    /* These are settled before a second tick thread starts. */
    const Options *options;
    Gate *gate;
    Relay *relay;
    Store *store;
    uint32_t tick_threads; /* as --threads allows; reserves come on top */
    bool serving;          /* false while the worlds load: no time passes, and nothing is stored */

    Players players;      /* has a lock of its own */
    atomic_bool stopping; /* every request is refused */

    uv_mutex_t lock; /* over all below, and taken before the store's or the relay's */
    Worlds worlds;
    Room lobby;
    Agenda agenda;
    Metrics metrics;
    Mailbag mail;
    uint64_t storage_changes; /* of the relay's, that the worlds have been woken for */
    ARRAY(Worker *) workers;
    uint32_t most_workers, busy_workers;
};

/* For a Host that has its options, gate and relay. */
void host_init(Host *host);
/* The first tick thread's body, whose argument is the Host. It loads the worlds, runs them with the
 * other threads until the relay asks it to stop, and reports each stage to the relay. */
void host_run(void *argument);
/* After that thread and the I/O thread's loop have ended. */
void host_free(Host *host);

/* Under the lock. */
void host_wake_worlds(Host *host, Nanos now);

/* Too much is on its way to the disk or the sockets, so nothing that adds to it should start. */
static inline bool worker_is_congested(const Worker *worker) {
    const Host *host = worker->host;
    return !host->stopping &&
           host->relay->in_transit + batch_bytes(worker->batch) > IN_TRANSIT_BYTES_LIMIT;
}

/* Nothing wakes a room when output drains, or when another room has done what it was asked, so
 * whatever waits for those looks again this often. */
#define CONGESTION_RETRY MILLISECOND
#define SLOW_READER_RETRY (20 * MILLISECOND)
#define OTHER_ROOM_RETRY (200 * MICROSECOND)
