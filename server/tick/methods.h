/* The methods that concern a session or the whole server, and not the railway in one world.
 * protocol/methods/host.c describes them. */
#pragma once

#include "server/tick/peers.h"

typedef struct HostCall {
    Worker *worker;
    Peer *peer;
    Arg params; /* validated */
    Buffer *result;
    RailError *error;
} HostCall;

typedef struct {
    const char *name;
    /* One that must wait for another room sets the peer's `deferred`, and one that has more to do
     * sets `continuing`. It is then run again. */
    bool (*run)(const HostCall *call);
    bool needs_world; /* it acts on the caller's world, whose news then precedes the reply */
} HostMethod;

/* world_methods.c */
bool run_create_world(const HostCall *call);
bool run_list_worlds(const HostCall *call);
bool run_remove_world(const HostCall *call);

/* `name` must be that of a Method with no `run`. */
const HostMethod *host_method(const char *name);
