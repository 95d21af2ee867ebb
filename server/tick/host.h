/* The tick thread. It owns every world and every client's session, and all in this folder is its
 * alone. It gives each client with requests a short turn, then each world that is due, and so on.
 */
#pragma once

#include "protocol/service.h"
#include "server/gate.h"
#include "server/limits.h"
#include "server/relay.h"
#include "server/tick/metrics.h"
#include "server/tick/peers.h"
#include "server/tick/worlds.h"

struct Host {
    const Options *options;
    Gate *gate;
    Relay *relay;

    Worlds worlds;
    Peers peers;
    Players players;
    Metrics metrics;
    Keeper keeper;

    Batch *batch;    /* the one being filled */
    Outcome outcome; /* of the request being run */
    bool stopping;   /* every request is refused */

    Nanos now;             /* as host_look_at_clock last saw it */
    Nanos turn_ends;       /* for the client or world that is being served */
    Nanos longest_overrun; /* of a turn, in this round and the last */
    Nanos last_overrun;
};

/* The thread's body, whose argument is a Host that has its options, gate and relay. It loads the
 * worlds, runs until the relay asks it to stop, and reports each stage to the relay. */
void host_run(void *argument);

static inline Nanos host_look_at_clock(Host *host) {
    return host->now = steady_now();
}

/* `contenders` is how many want a turn in this round. A turn cannot be cut short in the middle of a
 * tick or a request, so work must ask host_turn_is_over between those. */
void host_begin_turn(Host *host, uint32_t contenders);
bool host_turn_is_over(Host *host);

/* Too much is on its way to the disk or the sockets, so nothing that adds to it should start. */
static inline bool host_is_congested(const Host *host) {
    return !host->stopping &&
           host->relay->in_transit + batch_bytes(host->batch) > IN_TRANSIT_BYTES_LIMIT;
}

/* Nothing wakes the thread when output drains, so whatever waits for that looks again this often.
 */
#define CONGESTION_RETRY MILLISECOND
#define SLOW_READER_RETRY (20 * MILLISECOND)
