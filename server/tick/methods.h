/* The methods that concern a session or the whole server, and not the railway in one world.
 * protocol/methods/host.c describes them. */
#pragma once

#include "server/tick/peers.h"

typedef struct HostCall {
    Host *host;
    Peer *peer;
    Arg params; /* validated */
    Buffer *result;
    RailError *error;
} HostCall;

typedef struct {
    const char *name;
    bool (*run)(const HostCall *call);
    bool needs_world; /* it acts on the caller's world, whose news then precedes the reply */
} HostMethod;

/* `name` must be that of a Method with no `run`. */
const HostMethod *host_method(const char *name);
