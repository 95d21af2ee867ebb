/* A client's connection to a server, over tcp://, tls://, ws:// or wss://. One thread uses it. */
#pragma once

#include <cjson/cJSON.h>

#include "clients/sbctl/command.h"
#include "core/base/buffer.h"

typedef struct Connection Connection;

typedef struct {
    const char *url;
    const char *token, *world, *ca_file; /* each may be NULL */
    bool repair;                         /* enter the world even if it is set aside */
} Endpoint;

/* --connect, --token, --world and --ca-file. */
extern const Option connection_options[];
Endpoint endpoint_from_arguments(const Arguments *arguments);

/* Connects, and says `hello` if there is a token or a world. NULL after reporting a failure. */
Connection *connection_open(const Endpoint *endpoint);
/* The same, but says nothing, and leaves a failure in connection_fault. Never NULL. */
Connection *connection_dial(const Endpoint *endpoint);
void connection_close(Connection *connection);
/* Why the connection is of no more use, or NULL. */
const char *connection_fault(const Connection *connection);
/* False once it has failed and every message that came before has been taken. */
bool connection_has_more(const Connection *connection);

/* Requests, one at a time. */

/* Sends a request and returns its reply, passing over notifications. `params` is JSON on one line,
 * or NULL. The caller deletes the reply. NULL if the connection has failed. */
cJSON *connection_request(Connection *connection, const char *method, const char *params);
/* The same, but returns the result alone. NULL after reporting a failure or a refusal. */
cJSON *connection_call(Connection *connection, const char *method, const char *params);
/* Appends "MESSAGE (REASON at PATH)" for a reply's `error`. Leaves a NUL outside `length`. */
void describe_refusal(Buffer *text, const cJSON *error);

/* Messages, pipelined. */

enum { WAIT_FOREVER = -1 };

/* Queues one JSON message, which has no line break. It goes out during connection_receive. */
void connection_send(Connection *connection, const char *message, size_t length);
/* The same for a request, whose id is 1: replies come in order. `params` may be NULL. A `hello`
 * that names no world is given the endpoint's. */
void connection_send_request(Connection *connection, const char *method, const char *params);
/* The next message, with a NUL after it. It lasts until the next call. NULL if none came in that
 * time, a signal came first, or the connection has failed. `length` may be NULL. */
const char *connection_receive(Connection *connection, int timeout_ms, size_t *length);
/* The same, parsed. The caller deletes it. */
cJSON *connection_receive_json(Connection *connection, int timeout_ms);
/* Appends a value of the last parsed message as the server wrote it, digit for digit. */
void connection_copy_source(const Connection *connection, const cJSON *value, Buffer *json);
/* To wait on many connections: once connection_receive with no timeout has given NULL, poll this
 * descriptor for `*events`. */
int connection_descriptor(const Connection *connection, short *events);
