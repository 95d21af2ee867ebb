/* Reports to the Agones sidecar over its REST interface, if AGONES_SDK_HTTP_PORT says that there is
 * one: health from the start, ready once the worlds are loaded, and shutdown at the end. */
#pragma once

#include "server/net/address.h"
#include "server/relay.h"

/* A thread of its own does it, so that a slow sidecar holds nothing up. */
typedef struct {
    bool running;
    Address sidecar;
    const Relay *relay;
    uv_thread_t thread;
    atomic_bool stop_wanted;
} Agones;

/* False only if the variable is not a port. */
bool agones_start(Agones *agones, const Relay *relay, RailError *error);
/* Reports the shutdown, after which Agones may delete the pod: store the worlds first. */
void agones_stop(Agones *agones);
