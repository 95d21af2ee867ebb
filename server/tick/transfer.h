/* The methods that copy a world out of or into this server, described in
 * protocol/methods/storage.c. */
#pragma once

#include "protocol/image_transfer.h"
#include "protocol/message.h"
#include "server/link.h"
#include "server/store/handover.h"

typedef struct HostCall HostCall;
typedef struct Worker Worker;

bool run_export_world(const HostCall *call);
bool run_restore_world(const HostCall *call);
bool run_move_world(const HostCall *call);

/* Whether a client's request may use its world, or change it. A client of a world that has gone is
 * first told where to. */
bool transfer_admits(Worker *worker, Peer *peer, bool changes, RailError *error);
