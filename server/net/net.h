/* The listening socket and all its connections. Everything in this folder is the I/O thread's. */
#pragma once

#include <sys/queue.h>

#include "server/gate.h"
#include "server/limits.h"
#include "server/net/address.h"
#include "server/net/tls.h"
#include "server/relay.h"

typedef TAILQ_HEAD(Connections, Connection) Connections;
typedef struct Parse Parse;

typedef struct {
    const Options *options;
    const Gate *gate;
    Relay *relay;
    TlsIdentity *identity; /* NULL without TLS */
    Address address;       /* with the port that was picked */
    bool has_refused_a_page;
    bool draining; /* /readyz is false */

    uv_tcp_t listener;
    uv_prepare_t before_poll;
    uv_idle_t keep_awake;
    uv_timer_t sweep;

    Connections all;     /* oldest first */
    Connections pending; /* those with something to do before the loop next waits */
    uint32_t count, pending_count, capacity;
    Nanos close_all_at; /* NEVER until net_close */
    Nanos warned_full_at;
    TAILQ_HEAD(ParseQueue, Parse) parse_queue; /* see parsing.h */
    bool parsing;
    Nanos parse_stalled_at; /* since when the queue has waited for memory, or NEVER */
    Mailbag outbox;
    char read_space[64 * KIB];
} Net;

/* Sets up the handles of a Net whose options, gate, relay and address are filled in. Whatever
 * follows, net_close must be called, and then net_free when the loop has ended. */
void net_init(Net *net, uv_loop_t *loop);
bool net_listen(Net *net, RailError *error);

/* Reads --tls-cert and --tls-key for new connections. On failure the old ones stay in use. */
bool net_load_certificate(Net *net, RailError *error);

/* Hands out the batches that the relay holds. */
void net_deliver(Net *net);

/* Stops listening, tells every client why, and closes each one's handle and then its own. */
void net_close(Net *net);
void net_free(Net *net);

static inline bool net_is_closing(const Net *net) {
    return net->close_all_at != NEVER;
}
