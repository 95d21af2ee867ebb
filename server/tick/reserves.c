#include "server/tick/reserves.h"

enum { WATCH_MILLISECONDS = 4 };

static bool may_be_needed(const Worker *worker) {
    return worker->host->busy_workers >= worker->index;
}

static bool is_needed(const Worker *worker) {
    const Host *host = worker->host;
    uint32_t on_time = 0;
    for (uint32_t i = 0; i < worker->index; i++) {
        const Worker *other = host->workers.items[i];
        if (!other->busy) return false;
        on_time += worker->now < other->late_at;
    }
    return on_time < host->tick_threads;
}

void reserves_alert(Host *host) {
    for (uint32_t i = host->tick_threads; i < host->workers.count; i++) {
        Worker *reserve = host->workers.items[i];
        if (host->stopping || may_be_needed(reserve)) uv_cond_signal(&reserve->alerted);
    }
}

bool reserve_await_need(Worker *worker) {
    Host *host = worker->host;
    while (!host->stopping && !is_needed(worker)) {
        if (!may_be_needed(worker)) uv_cond_wait(&worker->alerted, &host->lock);
        /* Most turns end in time, and alerts during this sleep wake nobody. */
        uv_mutex_unlock(&host->lock);
        uv_sleep(WATCH_MILLISECONDS);
        uv_mutex_lock(&host->lock);
        worker_look_at_clock(worker);
    }
    return !host->stopping;
}
