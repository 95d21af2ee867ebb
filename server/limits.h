/* What the server allows one client, and all of them together. docs/server.md lists these. */
#pragma once

#include <stddef.h>

#define KIB ((size_t)1024)
#define MIB (1024 * KIB)

enum { MAX_TICK_THREADS = 256, RESERVE_THREADS = 4 };

#define MESSAGE_BYTES_LIMIT (16 * MIB)
#define HTTP_HEAD_BYTES_LIMIT (16 * KIB)

/* A stranger is a client that needs a token and has not shown one. */
#define STRANGER_MESSAGE_BYTES_LIMIT (64 * KIB)
#define STRANGER_TOTAL_BYTES_LIMIT (1 * MIB)
#define STRANGER_REQUESTS_LIMIT 100

/* Reading from a connection pauses at either of these. */
#define IN_FLIGHT_LIMIT 1024
#define IN_FLIGHT_BYTES_LIMIT (4 * MIB)

/* Parsed messages of all clients. Past it, each may still have one small message in flight. */
#define PARSED_BYTES_LIMIT (320 * MIB)
#define SMALL_MESSAGE_BYTES (1 * KIB)
/* A longer one is parsed on another thread. */
#define LARGE_MESSAGE_BYTES (64 * KIB)

/* As a client's unsent output grows, its deltas are thinned, its requests wait, and it is closed.
 */
#define UNSENT_BYTES_TO_THIN (1 * MIB)
#define UNSENT_BYTES_TO_WAIT (32 * MIB)
#define UNSENT_BYTES_LIMIT (64 * MIB)

/* Input and output held for all clients. Past it, the client that holds the most is closed. */
#define BUFFERED_BYTES_LIMIT (1024 * MIB)

/* Output and journal records between the tick threads and the I/O thread. */
#define IN_TRANSIT_BYTES_LIMIT (16 * MIB)
