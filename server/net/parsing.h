/* Turns messages into mail. A parsed message can take sixty times its size, so memory for it is set
 * aside first, from one budget for all clients. A large one is parsed on another thread. Its
 * connection reads no further meanwhile, which keeps its messages in order. */
#pragma once

#include "server/net/connection.h"

/* Copies the bytes. */
void parsing_take(Connection *connection, const char *bytes, size_t length);
/* Drops the message that the connection has waiting, if any. */
void parsing_cancel(Connection *connection);
/* In each turn of the loop: starts on the next message that there is memory for. */
void parsing_advance(Net *net);
