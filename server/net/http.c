#include "server/net/http.h"

#include <math.h>

#include "core/base/memory.h"
#include "server/net/http_body.h"

typedef enum { HTTP_IDLE, HTTP_IN_HEAD, HTTP_IN_BODY, HTTP_AWAITING_REPLY } HttpPhase;

/* The request that is being served. */
typedef struct {
    HttpPhase phase;
    bool keep_alive, head_only;
    bool body_unread;       /* so the next request cannot be found */
    const char *reply_type; /* of what a tick thread will send */
    Buffer cors_headers;
    HttpBody body;
} Http;

static const char *status_text(int status) {
    switch (status) {
    case 200: return "OK";
    case 204: return "No Content";
    case 401: return "Unauthorized";
    case 403: return "Forbidden";
    case 404: return "Not Found";
    case 405: return "Method Not Allowed";
    case 408: return "Request Timeout";
    case 413: return "Content Too Large";
    case 415: return "Unsupported Media Type";
    case 417: return "Expectation Failed";
    case 426: return "Upgrade Required";
    case 431: return "Request Header Fields Too Large";
    case 501: return "Not Implemented";
    case 503: return "Service Unavailable";
    case 505: return "HTTP Version Not Supported";
    default: return "Bad Request";
    }
}

static void allow_seconds(Connection *connection, uint32_t seconds) {
    if (!connection->surplus) connection->deadline = steady_now() + seconds * SECOND;
}

/* Responses */

static void append_date(Buffer *head) {
    char date[64];
    struct tm utc;
    time_t now = time(NULL);
    strftime(date, sizeof date, "Date: %a, %d %b %Y %H:%M:%S GMT\r\n", gmtime_r(&now, &utc));
    buffer_append_text(head, date);
}

static void send_head(Connection *connection, const HttpResponse *response, bool last) {
    const Http *http = connection->state;
    Buffer head = {0};
    buffer_printf(&head, "HTTP/1.1 %d %s\r\n", response->status, status_text(response->status));
    append_date(&head);
    if (response->type != NULL) {
        buffer_printf(&head, "Content-Type: %s\r\nContent-Length: %zu\r\n", response->type,
                      response->body.length);
    }
    buffer_append_text(&head, "Cache-Control: no-store\r\nX-Content-Type-Options: nosniff\r\n");
    buffer_append(&head, http->cors_headers.bytes, http->cors_headers.length);
    if (response->headers != NULL) buffer_append_text(&head, response->headers);
    buffer_append_text(&head, last ? "Connection: close\r\n\r\n" : "\r\n");
    connection_send(connection, head.bytes, head.length);
    buffer_free(&head);
}

static void forget_request(Http *http) {
    buffer_free(&http->cors_headers);
    buffer_free(&http->body.bytes);
    *http = (Http){.phase = HTTP_IDLE};
}

void http_respond(Connection *connection, HttpResponse response) {
    Http *http = connection->state;
    const Net *net = connection->net;
    bool last = !http->keep_alive || http->body_unread || connection->surplus || net->draining;
    send_head(connection, &response, last);
    if (!http->head_only) connection_send(connection, response.body.bytes, response.body.length);

    /* Each request brings its own token. */
    conversation_close(connection);
    if (net->gate->needs_token) connection->expires = 0;
    connection->stranger_bytes = 0;
    forget_request(http);
    allow_seconds(connection, net->options->stall_seconds);
    if (last) connection_end(connection);
}

void http_respond_text(Connection *connection, int status, const char *headers, const char *text) {
    Buffer line = {0};
    buffer_printf(&line, "%s\n", text);
    http_respond(
        connection,
        (HttpResponse){status, "text/plain; charset=utf-8", headers, {line.bytes, line.length}});
    buffer_free(&line);
}

void http_respond_error(Connection *connection, int status, const char *headers,
                        const RailError *error) {
    Buffer reply = {0};
    reply_error(&reply, NULL, error);
    buffer_append_text(&reply, "\n");
    http_respond(connection,
                 (HttpResponse){status, "application/json", headers, {reply.bytes, reply.length}});
    buffer_free(&reply);
}

void http_share_with(Connection *connection, const char *origin) {
    buffer_printf(&((Http *)connection->state)->cors_headers,
                  "Access-Control-Allow-Origin: %s\r\nVary: Origin\r\n", origin);
}

static void send_reply(Connection *connection, const char *reply, size_t length) {
    const char *type = length > 0 ? ((Http *)connection->state)->reply_type : NULL;
    http_respond(connection, (HttpResponse){length > 0 ? 200 : 204, type, NULL, {reply, length}});
}

static void say_goodbye(Connection *connection, const Goodbye *goodbye) {
    Http *http = connection->state;
    if (http->phase == HTTP_IDLE) return;
    http->keep_alive = false;
    if (http->phase != HTTP_AWAITING_REPLY && !net_is_closing(connection->net)) {
        http_respond_text(connection, 408, NULL, "the request did not arrive in time");
    } else {
        http_respond_text(connection, 503, NULL, goodbye->message);
    }
}

/* Requests */

static void open_conversation(Connection *connection, const Greeting *greeting, const char *type) {
    conversation_open(connection, greeting);
    connection->expires = INFINITY; /* a request that came in time is answered */
    ((Http *)connection->state)->reply_type = type;
}

void http_run_metrics(Connection *connection, const Greeting *greeting) {
    open_conversation(connection, greeting, "text/plain; version=0.0.4; charset=utf-8");
    ((Http *)connection->state)->phase = HTTP_AWAITING_REPLY;
    conversation_ask_for_metrics(connection);
}

void http_run_rpc(Connection *connection, const HttpHead *head, const Greeting *greeting) {
    static const char go_on[] = "HTTP/1.1 100 Continue\r\n\r\n";
    Http *http = connection->state;
    open_conversation(connection, greeting, "application/json");
    http->phase = HTTP_IN_BODY;
    http->body = http_body_start(head);
    allow_seconds(connection, connection->net->options->stall_seconds);
    if (head->wants_continue && http->body.fault.status == 0) {
        connection_send(connection, go_on, strlen(go_on));
    }
}

static void refuse_body(Connection *connection, HttpFault fault) {
    RailError error;
    rail_describe(&error, fault.status == 413 ? RAIL_LIMIT : RAIL_INVALID_REQUEST, "", "%s",
                  fault.message);
    http_respond_error(connection, fault.status, NULL, &error);
}

static TakeResult take_body(Connection *connection) {
    Http *http = connection->state;
    JsonSlice unread = connection_unread(connection);
    connection_consume(connection, http_body_read(&http->body, unread.bytes, unread.length));
    if (http->body.fault.status != 0) {
        refuse_body(connection, http->body.fault);
        return TAKE_AGAIN;
    }
    if (http->body.part != BODY_DONE) return TAKE_NEEDS_INPUT;

    Buffer *body = &http->body.bytes;
    JsonSlice message =
        without_byte_order_mark((JsonSlice){body->bytes ? body->bytes : "", body->length});
    conversation_post(connection, message.bytes, message.length);
    buffer_free(body);
    http->body_unread = false;
    http->phase = HTTP_AWAITING_REPLY;
    return TAKE_AGAIN;
}

static void serve_head(Connection *connection, const char *bytes, size_t length) {
    Http *http = connection->state;
    HttpHead head;
    HttpFault fault = http_head_parse(&head, bytes, length);
    connection_consume(connection, length);
    if (fault.status != 0) {
        http_respond_text(connection, fault.status, NULL, fault.message);
        return;
    }
    http->keep_alive = head.keep_alive;
    http->head_only = strcmp(head.method, "HEAD") == 0;
    http->body_unread = head.chunked || head.content_length > 0;
    routes_serve(connection, &head);
}

static TakeResult take_head(Connection *connection) {
    Http *http = connection->state;
    JsonSlice unread = connection_unread(connection);
    if (unread.length == 0) return TAKE_NEEDS_INPUT;
    if (http->phase == HTTP_IDLE) {
        if (connection_unsent(connection) >= UNSENT_BYTES_TO_THIN) return TAKE_MUST_WAIT;
        if (unread.bytes[0] == '\r' || unread.bytes[0] == '\n') {
            connection_consume(connection, 1);
            return TAKE_AGAIN;
        }
        http->phase = HTTP_IN_HEAD;
        allow_seconds(connection, connection->net->options->handshake_seconds);
    }
    size_t length = http_head_length(unread.bytes, unread.length, connection->searched);
    connection->searched = unread.length;
    if (length == 0 && unread.length <= HTTP_HEAD_BYTES_LIMIT) return TAKE_NEEDS_INPUT;
    serve_head(connection, unread.bytes, length > 0 ? length : unread.length);
    return TAKE_AGAIN;
}

static TakeResult take(Connection *connection) {
    switch (((Http *)connection->state)->phase) {
    case HTTP_AWAITING_REPLY: return TAKE_MUST_WAIT;
    case HTTP_IN_BODY: return take_body(connection);
    default: return take_head(connection);
    }
}

static size_t bytes_held(const Connection *connection) {
    return ((const Http *)connection->state)->body.bytes.length;
}

static void free_state(Connection *connection) {
    forget_request(connection->state);
    free(connection->state);
}

void http_start(Connection *connection) {
    static const Transport transport = {.kind = CLIENT_HTTP,
                                        .take = take,
                                        .send = send_reply,
                                        .say_goodbye = say_goodbye,
                                        .bytes_held = bytes_held,
                                        .free_state = free_state};
    connection_set_transport(connection, &transport, memory_new(1, sizeof(Http)));
}
