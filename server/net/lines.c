/* Plain TCP: one JSON message a line. */
#include "core/base/memory.h"
#include "server/net/connection.h"

typedef struct {
    bool begun;    /* past where a byte order mark may be */
    bool skipping; /* to the end of a line that was too long */
} Lines;

static bool is_space(char c) {
    return c == ' ' || c == '\t' || c == '\r';
}

static JsonSlice trim(const Lines *lines, JsonSlice line) {
    if (!lines->begun) line = without_byte_order_mark(line);
    while (line.length > 0 && is_space(line.bytes[line.length - 1])) line.length--;
    return line;
}

static TakeResult refuse_long_line(Connection *connection) {
    if (connection->in_flight > 0) return TAKE_MUST_WAIT; /* the refusal takes its turn */
    RailError error;
    rail_describe(&error, RAIL_LIMIT, "", "the message is over the limit of %s",
                  connection_is_stranger(connection) ? "64 KiB before a valid token" : "16 MiB");
    conversation_refuse(connection, &error);
    ((Lines *)connection->state)->skipping = true;
    return TAKE_AGAIN;
}

static TakeResult take(Connection *connection) {
    Lines *lines = connection->state;
    JsonSlice unread = connection_unread(connection);
    if (unread.length == 0) return TAKE_NEEDS_INPUT;
    if (conversation_must_wait(connection)) return TAKE_MUST_WAIT;

    const char *newline =
        memchr(unread.bytes + connection->searched, '\n', unread.length - connection->searched);
    JsonSlice line = {unread.bytes, newline ? (size_t)(newline - unread.bytes) : unread.length};
    connection->searched = line.length;
    if (!lines->skipping) {
        bool has_cr = line.length > 0 && line.bytes[line.length - 1] == '\r';
        if (line.length - has_cr > conversation_message_limit(connection)) {
            return refuse_long_line(connection);
        }
        if (newline == NULL && !connection->input_ended) return TAKE_NEEDS_INPUT;
        JsonSlice message = trim(lines, line);
        if (message.length > 0) conversation_post(connection, message.bytes, message.length);
    }
    lines->begun = true;
    lines->skipping &= newline == NULL;
    connection_consume(connection, line.length + (newline != NULL));
    return TAKE_AGAIN;
}

static void free_state(Connection *connection) {
    free(connection->state);
}

void lines_start(Connection *connection) {
    static const Transport transport = {
        .kind = CLIENT_TCP, .take = take, .send = connection_send, .free_state = free_state};
    connection_set_transport(connection, &transport, memory_new(1, sizeof(Lines)));

    RailError error;
    if (connection->net->identity != NULL && connection->tls == NULL) {
        rail_describe(&error, RAIL_UNAUTHORIZED, "", "this server needs TLS");
        conversation_refuse(connection, &error);
        connection_end(connection);
    } else if (connection->surplus) {
        rail_describe(&error, RAIL_LIMIT, "", "the limit of %u connections is reached",
                      connection->net->capacity);
        conversation_refuse(connection, &error);
        connection_dismiss(connection, FAREWELL_FULL);
    } else {
        conversation_open(connection, &(Greeting){.world = DEFAULT_WORLD, .streams = true});
    }
}
