/* From a message to its reply: admission, dispatch, `step` and JSON-RPC batches. */
#pragma once

#include "server/tick/peers.h"

/* Does the next piece of work on a message, and replies when it is all done, which makes it true.
 * The last request's result is then in the worker's `outcome`. */
bool peer_work_on(Worker *worker, Peer *peer, const Message *message);
/* Call when the peer is left in the middle of a message, part of whose work is about to be stored.
 */
void peer_note_unfinished(Worker *worker, Peer *peer);
