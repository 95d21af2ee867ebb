/* A request cannot be cut short, and a restore or a large transaction takes seconds. So a thread
 * that is late with anything but a tick does not count against --threads, and while it is late a
 * reserve thread serves the other worlds. Reserves are the workers from `tick_threads` on. All of
 * this is under the host's lock. */
#pragma once

#include "server/tick/host.h"

static inline bool worker_is_reserve(const Worker *worker) {
    return worker->index >= worker->host->tick_threads;
}

/* After a worker has taken a room, or the server has begun to stop. */
void reserves_alert(Host *host);
/* Waits, without the lock, until that reserve is needed. False if the server is stopping. */
bool reserve_await_need(Worker *worker);
