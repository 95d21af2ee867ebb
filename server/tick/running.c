#include "server/tick/running.h"

#include "server/tick/faults.h"
#include "server/tick/journalling.h"
#include "server/tick/peers.h"

#define STILL_WORLD_REST (100 * MILLISECOND)
/* At high speeds, ticks run a few at a time. */
#define SHORTEST_REST MILLISECOND
/* How long a tick that is due waits for subscribers to be sent the one before. */
#define PATIENCE_WITH_PUBLISHING (100 * MILLISECOND)

/* Telling a crowd of each edit apart would cost the crowd times the edits. So after a rotation,
 * edits are gathered for this many times as long as it took. With few members that is no time at
 * all. */
enum { QUIET_PER_NEWS_TIME = 50 };
#define LONGEST_QUIET (100 * MILLISECOND)

/* Publishing */

static void prepare_delta(void *subscriber) {
    subscriber_prepare(subscriber);
}

/* True if it had to do any work. */
static bool publish_to_next_member(Worker *worker, HostedWorld *hosted) {
    if (hosted->next_member >= hosted->room.members.count) hosted->next_member = 0;
    Peer *peer = hosted->room.members.items[hosted->next_member++];
    hosted->owed--;
    if (peer->subscriber == NULL) return false;

    Nanos retry_at = peer_may_be_sent_news_at(worker, peer);
    if (retry_at > worker->now && !subscriber_is_lost(peer->subscriber)) {
        hosted->retry_at = sooner(hosted->retry_at, retry_at);
        worker->metrics.deltas_put_off++;
        return false;
    }
    if (!hosted_attempt(worker, hosted, "a delta", prepare_delta, peer->subscriber)) return true;
    Nanos started = peer->player ? worker_look_at_clock(worker) : 0;
    peer_publish(worker, peer, PUBLISH_DUE);
    if (peer->player)
        player_charge(&worker->host->players, peer->player, worker_look_at_clock(worker) - started);
    return true;
}

static void begin_rotation(HostedWorld *hosted, bool for_tick) {
    hosted->owed = hosted->room.members.count;
    hosted->owes_tick = for_tick;
    hosted->edited = false;
    hosted->rotation_time = 0;
    hosted->retry_at = NEVER;
}

/* Until the rotation ends, which makes it true, or the slice is over. */
static bool publish(Worker *worker, HostedWorld *hosted) {
    if (hosted->owed == 0) return true;
    Nanos started = worker->now;
    while (hosted->owed > 0 && !worker_is_congested(worker)) {
        if (publish_to_next_member(worker, hosted) && worker_slice_is_over(worker)) break;
    }
    hosted->rotation_time += worker->now - started;
    hosted->quiet_until =
        worker->now + sooner(QUIET_PER_NEWS_TIME * hosted->rotation_time, LONGEST_QUIET);
    return hosted->owed == 0;
}

static bool may_tick(Worker *worker, HostedWorld *hosted) {
    return (!hosted->owes_tick || publish(worker, hosted)) && !hosted->damage;
}

/* Ticking */

static void run_tick(void *service) {
    service_step(service);
}

/* Runs one tick, or all `most` of them if nothing moves. Returns how many: 0 after a fault. */
static uint64_t advance(Worker *worker, HostedWorld *hosted, uint64_t most) {
    uint64_t ticks = world_is_still(hosted->world) ? most : 1;
    Nanos took = 0;
    if (world_is_still(hosted->world)) {
        world_skip(hosted->world, ticks);
    } else {
        worker_begin_tick(worker);
        Nanos started = worker->now;
        bool ran = hosted_attempt(worker, hosted, "a tick", run_tick, hosted->service);
        worker_end_tick(worker);
        if (!ran) return 0;
        took = worker->now - started;
        histogram_add(&worker->metrics.tick_time, took);
    }
    journalling_note_ticks(worker, hosted, took);
    begin_rotation(hosted, true);
    return ticks;
}

bool hosted_step(Worker *worker, HostedWorld *hosted, uint64_t *ticks) {
    while (may_tick(worker, hosted)) {
        if (*ticks == 0) return true;
        *ticks -= advance(worker, hosted, *ticks);
        if (worker_slice_is_over(worker) || hosted->damage) break;
    }
    return false;
}

static uint64_t ticks_owed(Worker *worker, HostedWorld *hosted) {
    worker->metrics.lost_time += clock_forgive(&hosted->clock, worker->now);
    return clock_ticks_owed(&hosted->clock, worker->now);
}

void hosted_catch_up(Worker *worker, HostedWorld *hosted) {
    if (!worker->host->serving) return;
    uint64_t owed = world_is_still(hosted->world) ? ticks_owed(worker, hosted) : 0;
    if (owed > 0) hosted->clock.paid += advance(worker, hosted, owed);
}

static void run_clock(Worker *worker, HostedWorld *hosted) {
    for (uint64_t owed; (owed = ticks_owed(worker, hosted)) > 0;) {
        Nanos due = clock_next_tick(&hosted->clock);
        bool overdue = worker->now - due > PATIENCE_WITH_PUBLISHING;
        if (!overdue && !may_tick(worker, hosted)) return;

        bool moving = !world_is_still(hosted->world);
        hosted->clock.paid += advance(worker, hosted, owed);
        Nanos allowed = later((Nanos)hosted->clock.period, 2 * SHORTEST_REST);
        if (moving && worker->now - due > allowed) worker->metrics.overruns++;
        if (worker_slice_is_over(worker)) return;
    }
}

static Nanos next_wake(const Worker *worker, const HostedWorld *hosted) {
    if (hosted->owed > 0) return worker->now + (worker_is_congested(worker) ? CONGESTION_RETRY : 0);
    Nanos due = clock_next_tick(&hosted->clock);
    Nanos rest = world_is_still(hosted->world) ? STILL_WORLD_REST : SHORTEST_REST;
    if (due > worker->now &&
        (world_is_still(hosted->world) || hosted->clock.period < SHORTEST_REST)) {
        due = later(due, worker->now - worker->now % rest + rest);
    }
    if (hosted->edited) due = sooner(due, hosted->quiet_until);
    return sooner(due, hosted->retry_at);
}

Nanos hosted_run(Worker *worker, HostedWorld *hosted) {
    worker_begin_slice(worker, 1);
    if (hosted->retry_at <= worker->now) {
        hosted->retry_at = NEVER;
        hosted_touch(hosted);
    }
    run_clock(worker, hosted);
    /* A slice of its own, so that a world that cannot keep up is still seen to move. */
    if (worker->now >= worker->slice_ends) worker_begin_slice(worker, 1);
    if (hosted->edited && hosted->owed == 0 && worker->now >= hosted->quiet_until)
        begin_rotation(hosted, false);
    publish(worker, hosted);
    return next_wake(worker, hosted);
}
