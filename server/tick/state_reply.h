/* The reply to get_state in a large world, written over many slices while the world ticks on. A
 * world writes one at a time, and its edits wait meanwhile. */
#pragma once

#include "server/tick/peers.h"

bool state_reply_suits(const HostedWorld *hosted, const Peer *peer, const Request *request);
/* Begins it, or does a slice more. True once it has been sent, or added to the peer's
 * `batch_reply`. */
bool state_reply_work(Worker *worker, Peer *peer, const Request *request);
/* Drops the one that is under way, if any. Its request starts again. */
void state_reply_drop(HostedWorld *hosted);
