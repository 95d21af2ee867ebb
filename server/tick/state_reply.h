/* The reply to get_state. A large one is written over many slices while the world ticks on. A world
 * writes one at a time, and its edits wait meanwhile. */
#pragma once

#include "server/tick/peers.h"

/* Begins it, or does a slice more. True once it has been sent, or added to the peer's
 * `batch_reply`. After a fault it is false, so that the request is run again, and refused. */
bool state_reply_work(Worker *worker, Peer *peer, const Request *request);
/* Drops the one that is under way, if any. Its request starts again. */
void state_reply_drop(HostedWorld *hosted);
