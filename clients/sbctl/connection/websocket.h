/* The client's side of a WebSocket, on an open stream. Faults go to the stream. */
#pragma once

#include "clients/sbctl/connection/stream.h"

typedef struct WebSocket WebSocket;

/* Makes the opening handshake. NULL after a fault. */
WebSocket *websocket_open(Stream *stream, const Address *address);
void websocket_close(WebSocket *websocket);
/* Frames a message onto the stream's output. */
void websocket_send(WebSocket *websocket, const char *message, size_t length);
/* Empties the stream's input, appending each whole message to `lines` with a newline after it. */
void websocket_unframe(WebSocket *websocket, Buffer *lines);
