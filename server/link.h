/* What the I/O thread and the tick threads both know of one client. */
#pragma once

#include <stdatomic.h>

#include "protocol/token/token.h"

#define DEFAULT_WORLD "default"

typedef struct Connection Connection;
typedef struct Peer Peer;

/* How a client starts out. */
typedef struct {
    char world[MAX_ID_BYTES + 1];
    bool has_claims; /* its HTTP head carried a valid token */
    Claims claims;
    bool streams; /* it can be sent notifications, as POST /rpc cannot */
} Greeting;

/* The I/O thread makes one, and frees it when a tick thread has released it. */
typedef struct {
    Greeting greeting;      /* never changes */
    Connection *connection; /* the I/O thread's; NULL once closed */
    Peer *peer;             /* under the host's lock */
    atomic_size_t unsent;   /* bytes that the socket has not taken, as the I/O thread last saw */
} Link;

/* Why the server ends a connection. */
typedef enum {
    FAREWELL_NONE,
    FAREWELL_SHUTDOWN,
    FAREWELL_EXPIRED,
    FAREWELL_NO_TOKEN,
    FAREWELL_TOO_SLOW,
    FAREWELL_FULL,
    FAREWELL_STORAGE,
} Farewell;
