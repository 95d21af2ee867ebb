/* Runs worlds' ticks, on the clock or for `step`, and publishes what they change. */
#include "server/tick/host.h"

#define STILL_WORLD_REST (100 * MILLISECOND)
/* At high speeds, ticks run a few at a time. */
#define SHORTEST_REST MILLISECOND
/* How long a tick that is due waits for subscribers to be sent the one before. */
#define PATIENCE_WITH_PUBLISHING (100 * MILLISECOND)

void hosted_touch(Host *host, HostedWorld *hosted) {
    hosted->owed_news = hosted->members.count;
    hosted->retry_at = NEVER;
    hosted->wake_at = host->worlds.wake_at = 0;
}

/* Publishing */

/* True if it had to do any work. */
static bool publish_to_next_member(Host *host, HostedWorld *hosted) {
    if (hosted->next_member >= hosted->members.count) hosted->next_member = 0;
    Peer *peer = hosted->members.items[hosted->next_member++];
    hosted->owed_news--;
    if (hosted->owed_tick > 0) hosted->owed_tick--;
    if (peer->subscriber == NULL) return false;

    if (peer_is_behind(peer) && !subscriber_is_lost(peer->subscriber)) {
        hosted->retry_at = host->now + SLOW_READER_RETRY;
        host->metrics.deltas_put_off++;
        return false;
    }
    peer_publish(host, peer, PUBLISH_DUE);
    return true;
}

/* Until `*owed` is 0, which makes it true, or the turn is over. */
static bool publish(Host *host, HostedWorld *hosted, const uint32_t *owed) {
    while (*owed > 0 && !host_is_congested(host)) {
        if (publish_to_next_member(host, hosted) && host_turn_is_over(host)) break;
    }
    return *owed == 0;
}

/* Ticking */

/* Runs one tick, or all `most` of them if nothing moves. Returns how many. */
static uint64_t advance(Host *host, HostedWorld *hosted, uint64_t most) {
    uint64_t ticks = world_is_still(hosted->world) ? most : 1;
    Nanos took = 0;
    if (world_is_still(hosted->world)) {
        world_skip(hosted->world, ticks);
    } else {
        Nanos started = host_look_at_clock(host);
        world_step(hosted->world);
        took = host_look_at_clock(host) - started;
        histogram_add(&host->metrics.tick_time, took);
    }
    keeper_note_ticks(host, hosted, took);
    hosted_touch(host, hosted);
    hosted->owed_tick = hosted->owed_news;
    return ticks;
}

bool hosted_step(Host *host, HostedWorld *hosted, uint64_t *ticks) {
    while (publish(host, hosted, &hosted->owed_tick)) {
        if (*ticks == 0) return true;
        *ticks -= advance(host, hosted, *ticks);
        if (host_turn_is_over(host)) break;
    }
    return false;
}

static uint64_t ticks_owed(Host *host, HostedWorld *hosted) {
    host->metrics.lost_time += clock_forgive(&hosted->clock, host->now);
    return clock_ticks_owed(&hosted->clock, host->now);
}

void hosted_catch_up(Host *host, HostedWorld *hosted) {
    if (host->relay->stage == STAGE_LOADING) return; /* time has not begun */
    uint64_t owed = world_is_still(hosted->world) ? ticks_owed(host, hosted) : 0;
    if (owed > 0) hosted->clock.paid += advance(host, hosted, owed);
}

static void run_clock(Host *host, HostedWorld *hosted) {
    for (uint64_t owed; (owed = ticks_owed(host, hosted)) > 0;) {
        Nanos due = clock_next_tick(&hosted->clock);
        bool overdue = host->now - due > PATIENCE_WITH_PUBLISHING;
        if (!overdue && !publish(host, hosted, &hosted->owed_tick)) return;

        bool moving = !world_is_still(hosted->world);
        hosted->clock.paid += advance(host, hosted, owed);
        Nanos allowed = later((Nanos)hosted->clock.period, 2 * SHORTEST_REST);
        if (moving && host->now - due > allowed) host->metrics.overruns++;
        if (host_turn_is_over(host)) return;
    }
}

static Nanos next_wake(const Host *host, const HostedWorld *hosted) {
    if (hosted->owed_news > 0) return host->now + (host_is_congested(host) ? CONGESTION_RETRY : 0);
    Nanos due = clock_next_tick(&hosted->clock);
    Nanos rest = world_is_still(hosted->world) ? STILL_WORLD_REST : SHORTEST_REST;
    if (due > host->now &&
        (world_is_still(hosted->world) || hosted->clock.period < SHORTEST_REST)) {
        due = later(due, host->now - host->now % rest + rest);
    }
    return sooner(due, hosted->retry_at);
}

static void take_turn(Host *host, HostedWorld *hosted, uint32_t contenders) {
    host_begin_turn(host, contenders);
    if (hosted->retry_at <= host->now) hosted_touch(host, hosted);
    run_clock(host, hosted);
    /* A turn of its own, so that a world that cannot keep up is still seen to move. */
    if (host->now >= host->turn_ends) host_begin_turn(host, contenders);
    publish(host, hosted, &hosted->owed_news);
    hosted->wake_at = next_wake(host, hosted);
}

Nanos worlds_run(Host *host) {
    Worlds *worlds = &host->worlds;
    Nanos now = host_look_at_clock(host), wake_at = NEVER;
    if (now < worlds->wake_at) return worlds->wake_at;

    uint32_t contenders = 0, count = worlds->all.count;
    ARRAY_EACH (HostedWorld *, hosted, &worlds->all) contenders += (*hosted)->wake_at <= now;
    /* The first in a round may leave no room for output, so they take that place in turn. */
    uint32_t first = worlds->rotation++;
    for (uint32_t i = 0; i < count; i++) {
        HostedWorld *hosted = worlds->all.items[(first % count + i) % count];
        if (hosted->wake_at <= now) take_turn(host, hosted, contenders);
        wake_at = sooner(wake_at, hosted->wake_at);
    }
    return worlds->wake_at = wake_at;
}
