/* HTTP/1.1, one request at a time. http.c reads requests and writes responses; routes.c decides
 * what each request gets. */
#pragma once

#include "server/net/connection.h"
#include "server/net/http_head.h"

typedef struct {
    int status;
    const char *type;    /* of the body; NULL for none */
    const char *headers; /* NULL, or more lines, each ended by CRLF */
    JsonSlice body;
} HttpResponse;

/* Calls one of the functions that follow http_share_with, or starts a WebSocket. */
void routes_serve(Connection *connection, const HttpHead *head);

/* Lets a web page of that origin read the response. */
void http_share_with(Connection *connection, const char *origin);

void http_respond(Connection *connection, HttpResponse response);
/* A line of plain text. */
void http_respond_text(Connection *connection, int status, const char *headers, const char *text);
/* A JSON-RPC error with no id. */
void http_respond_error(Connection *connection, int status, const char *headers,
                        const RailError *error);
/* Reads the body as a JSON-RPC message, and responds with its reply. */
void http_run_rpc(Connection *connection, const HttpHead *head, const Greeting *greeting);
void http_run_metrics(Connection *connection, const Greeting *greeting);
