#include "clients/sbctl/connection/connection.h"

#include <math.h>

#include "clients/sbctl/connection/websocket.h"
#include "clients/sbctl/json.h"
#include "clients/sbctl/report.h"
#include "core/base/memory.h"

#define DEFAULT_URL "tcp://127.0.0.1:7878"
#define MAX_MESSAGE_BYTES ((size_t)INT32_MAX)

struct Connection {
    const char *url;
    const char *world; /* NULL to leave the choice to the server */
    Stream stream;
    WebSocket *websocket; /* NULL for JSON lines */
    Buffer lines;         /* messages received, each ending in a newline */
    size_t lines_used, lines_searched;
    JsonSlice last_message;
};

const Option connection_options[] = {
    {"connect", "URL", "tcp://, tls://, ws:// or wss://; default " DEFAULT_URL,
     "SWITCHBACK_CONNECT"},
    {"token", "TOKEN", "for a server that has a secret", "SWITCHBACK_TOKEN"},
    {"world", "ID", "the world to use; default \"default\"", "SWITCHBACK_WORLD"},
    {"ca-file", "FILE", "trust these certificates, not the system's", "SWITCHBACK_CA_FILE"},
    {0},
};

Endpoint endpoint_from_arguments(const Arguments *arguments) {
    const char *url = arguments_get(arguments, "connect");
    return (Endpoint){.url = url ? url : DEFAULT_URL,
                      .token = arguments_get(arguments, "token"),
                      .world = arguments_get(arguments, "world"),
                      .ca_file = arguments_get(arguments, "ca-file")};
}

Connection *connection_dial(const Endpoint *endpoint) {
    Connection *connection = memory_new(1, sizeof *connection);
    *connection = (Connection){.url = endpoint->url, .world = endpoint->world, .stream.socket = -1};
    Address address;
    const char *mistake = address_parse(endpoint->url, &address);
    if (mistake) {
        stream_fail(&connection->stream, "not a server's URL: %s", mistake);
    } else if (stream_open(&connection->stream, &address, endpoint->ca_file) && address.websocket) {
        connection->websocket = websocket_open(&connection->stream, &address);
    }
    return connection;
}

static const char *hello_params(Buffer *params, const Endpoint *endpoint, bool repair) {
    params->length = 0;
    json_raw(params, "{");
    if (endpoint->token) json_put_string(params, "token", endpoint->token);
    if (repair) json_put_bool(params, "repair", true);
    json_raw(params, "}");
    return json_text(params);
}

/* Earlier servers would refuse `repair`, so it is asked for only where it is needed. */
static bool is_set_aside(Connection *connection, const char *params) {
    cJSON *reply = connection_request(connection, "hello", params);
    const cJSON *data = json_member(json_member(reply, "error"), "data");
    bool unavailable = strcmp(member_text(data, "reason"), "unavailable") == 0;
    cJSON_Delete(reply);
    return unavailable;
}

static bool greet(Connection *connection, const Endpoint *endpoint) {
    if (endpoint->token == NULL && endpoint->world == NULL) return true;
    Buffer params = {0};
    bool repair =
        endpoint->repair && is_set_aside(connection, hello_params(&params, endpoint, false));
    cJSON *result = connection_call(connection, "hello", hello_params(&params, endpoint, repair));
    bool greeted = result != NULL;
    cJSON_Delete(result);
    buffer_free(&params);
    return greeted;
}

Connection *connection_open(const Endpoint *endpoint) {
    Connection *connection = connection_dial(endpoint);
    if (connection_fault(connection)) {
        report("%s: %s", endpoint->url, connection_fault(connection));
    } else if (greet(connection, endpoint)) {
        return connection;
    }
    connection_close(connection);
    return NULL;
}

void connection_close(Connection *connection) {
    if (connection == NULL) return;
    websocket_close(connection->websocket);
    stream_close(&connection->stream);
    buffer_free(&connection->lines);
    free(connection);
}

const char *connection_fault(const Connection *connection) {
    return connection->stream.fault[0] ? connection->stream.fault : NULL;
}

bool connection_has_more(const Connection *connection) {
    return !connection_fault(connection) || connection->lines_searched < connection->lines.length;
}

int connection_descriptor(const Connection *connection, short *events) {
    *events = stream_events(&connection->stream);
    return connection->stream.socket;
}

void connection_send(Connection *connection, const char *message, size_t length) {
    if (connection->websocket) {
        websocket_send(connection->websocket, message, length);
    } else {
        buffer_append(&connection->stream.output, message, length);
        buffer_append_text(&connection->stream.output, "\n");
    }
}

static const char *take_line(Connection *connection, size_t *length) {
    Buffer *lines = &connection->lines;
    size_t from = connection->lines_searched;
    char *end =
        from < lines->length ? memchr(lines->bytes + from, '\n', lines->length - from) : NULL;
    if (end == NULL) {
        connection->lines_searched = lines->length;
        return NULL;
    }
    const char *line = lines->bytes + connection->lines_used;
    *end = '\0';
    if (length) *length = (size_t)(end - line);
    connection->lines_used = connection->lines_searched = (size_t)(end + 1 - lines->bytes);
    return line;
}

static void collect_lines(Connection *connection) {
    Buffer *lines = &connection->lines, *input = &connection->stream.input;
    if (connection->lines_used > 0) {
        lines->length -= connection->lines_used;
        memmove(lines->bytes, lines->bytes + connection->lines_used, lines->length);
        connection->lines_searched -= connection->lines_used;
        connection->lines_used = 0;
    }
    if (connection->websocket) {
        websocket_unframe(connection->websocket, lines);
    } else {
        buffer_append(lines, input->bytes, input->length);
        input->length = 0;
    }
    if (lines->length > MAX_MESSAGE_BYTES) {
        stream_fail(&connection->stream, "the server sent a message of over 2 GiB");
    }
}

const char *connection_receive(Connection *connection, int timeout_ms, size_t *length) {
    Stream *stream = &connection->stream;
    double deadline = timeout_ms < 0 ? INFINITY : monotonic_seconds() + timeout_ms / 1000.0;
    const char *line;
    while ((line = take_line(connection, length)) == NULL) {
        bool waiting = stream->fault[0] == '\0' && stream->input.length > 0;
        if (!waiting && !stream_exchange(stream, deadline)) break;
        collect_lines(connection);
    }
    return line;
}

/* A server that is about to hang up says why, which explains more than the hanging up will. */
static void note_farewell(Connection *connection, const cJSON *message) {
    const char *method = member_text(message, "method");
    const cJSON *params = json_member(message, "params"), *to = json_member(params, "to");
    if (strcmp(method, "world_closed") == 0 && to) {
        stream_fail(&connection->stream, "the world has moved to world \"%s\" at %s",
                    member_text(to, "world"), member_text(to, "url"));
    } else if (strcmp(method, "world_closed") == 0) {
        stream_fail(&connection->stream, "the world has been %s", member_text(params, "reason"));
    } else if (strcmp(method, "closing") == 0) {
        stream_fail(&connection->stream, "%s", member_text(params, "message"));
    }
}

void connection_copy_source(const Connection *connection, const cJSON *value, Buffer *json) {
    json_compact(json, json_source(connection->last_message, value));
}

cJSON *connection_receive_json(Connection *connection, int timeout_ms) {
    size_t length;
    const char *text = connection_receive(connection, timeout_ms, &length);
    if (text == NULL) return NULL;
    JsonFault fault;
    connection->last_message = (JsonSlice){text, length};
    cJSON *message = json_parse(text, length, JSON_TRUSTED, &fault);
    if (cJSON_IsObject(message)) {
        note_farewell(connection, message);
        return message;
    }
    cJSON_Delete(message);
    connection->lines_used = connection->lines_searched = connection->lines.length;
    connection->stream.fault[0] = '\0';
    stream_fail(&connection->stream, "not a Switchback server's answer: %.80s", text);
    return NULL;
}

/* A hello that names no world would leave the one that the user chose. */
static void put_hello_params(Buffer *request, const char *world, const char *params) {
    JsonFault fault;
    cJSON *given = json_parse(params, strlen(params), JSON_STRICT, &fault);
    json_key(request, "params");
    if (cJSON_IsObject(given) && json_member(given, "world") == NULL) {
        json_raw(request, "{");
        json_put_string(request, "world", world);
        if (given->child) json_raw(request, ",");
        params = strchr(params, '{') + 1;
    }
    buffer_append_text(request, params);
    cJSON_Delete(given);
}

void connection_send_request(Connection *connection, const char *method, const char *params) {
    Buffer request = {0};
    buffer_append_text(&request, "{\"id\":1,\"method\":");
    json_string(&request, method);
    if (connection->world && strcmp(method, "hello") == 0) {
        put_hello_params(&request, connection->world, params ? params : "{}");
    } else if (params) {
        buffer_printf(&request, ",\"params\":%s", params);
    }
    buffer_append_text(&request, "}");
    connection_send(connection, request.bytes, request.length);
    buffer_free(&request);
}

cJSON *connection_request(Connection *connection, const char *method, const char *params) {
    connection_send_request(connection, method, params);
    for (;;) {
        cJSON *message = connection_receive_json(connection, WAIT_FOREVER);
        if (message ? json_member(message, "method") == NULL : !connection_has_more(connection)) {
            return message;
        }
        cJSON_Delete(message);
    }
}

void describe_refusal(Buffer *text, const cJSON *error) {
    const cJSON *data = json_member(error, "data");
    const char *path = member_text(data, "path");
    buffer_printf(text, "%s (%s%s%s)", member_text(error, "message"), member_text(data, "reason"),
                  *path ? " at " : "", path);
}

cJSON *connection_call(Connection *connection, const char *method, const char *params) {
    cJSON *reply = connection_request(connection, method, params);
    cJSON *result = cJSON_DetachItemFromObjectCaseSensitive(reply, "result");
    if (reply == NULL) {
        report("%s: %s", connection->url, connection_fault(connection));
    } else if (result == NULL) {
        Buffer cause = {0};
        describe_refusal(&cause, json_member(reply, "error"));
        report("%s: %s", method, cause.bytes);
        buffer_free(&cause);
    }
    cJSON_Delete(reply);
    return result;
}
