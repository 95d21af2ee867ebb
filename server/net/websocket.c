/* WebSocket: one JSON message a frame. wslay does the framing, and routes.c the handshake. */
#include <wslay/wslay.h>

#include "core/base/memory.h"
#include "server/net/connection.h"

typedef struct {
    wslay_event_context_ptr context;
    uint64_t frame_left;  /* bytes that wslay has yet to be given */
    size_t message_bytes; /* that wslay holds */
    bool message_ended;
} WebSocket;

/* The size of the frame that starts `unread`, header and all, or 0 if more must come first. wslay
 * 1.1.1 skips two bytes of every piece of a close frame when it checks the reason's UTF-8, so that
 * frame must come whole. */
static uint64_t next_frame_size(JsonSlice unread) {
    enum { OPCODE_BITS = 0x0f, MASK_BIT = 0x80, MASK_BYTES = 4, LONGEST_SHORT = 125 };
    const uint8_t *bytes = (const uint8_t *)unread.bytes;
    if (unread.length < 2) return 0;
    uint64_t payload = bytes[1] & ~MASK_BIT;
    size_t header = payload <= LONGEST_SHORT ? 2 : payload == LONGEST_SHORT + 1 ? 4 : 10;
    if (unread.length < header) return 0;
    if (header > 2) payload = 0;
    for (size_t i = 2; i < header; i++) payload = payload << 8 | bytes[i];
    uint64_t size = header + (bytes[1] & MASK_BIT ? MASK_BYTES : 0) + (payload & INT64_MAX);
    bool is_close = (bytes[0] & OPCODE_BITS) == WSLAY_CONNECTION_CLOSE && header == 2;
    return is_close && unread.length < size ? 0 : size;
}

static size_t bytes_ready(Connection *connection) {
    WebSocket *socket = connection->state;
    JsonSlice unread = connection_unread(connection);
    if (socket->frame_left == 0) socket->frame_left = next_frame_size(unread);
    return socket->frame_left < unread.length ? (size_t)socket->frame_left : unread.length;
}

/* wslay reads ahead and cannot be paused. So it gets no more than the frame that it is in, and
 * nothing after a message until take has looked at the limits again. */
static ssize_t give_input(wslay_event_context_ptr context, uint8_t *bytes, size_t room, int flags,
                          void *data) {
    (void)flags;
    Connection *connection = data;
    WebSocket *socket = connection->state;
    size_t length = socket->message_ended ? 0 : bytes_ready(connection);
    if (length > room) length = room;
    if (length == 0) {
        wslay_event_set_error(context, WSLAY_ERR_WOULDBLOCK);
        return -1;
    }
    socket->frame_left -= length;
    memcpy(bytes, connection_unread(connection).bytes, length);
    connection_consume(connection, length);
    return (ssize_t)length;
}

static ssize_t take_output(wslay_event_context_ptr context, const uint8_t *bytes, size_t length,
                           int flags, void *data) {
    (void)context, (void)flags;
    connection_send(data, (const char *)bytes, length);
    return (ssize_t)length;
}

static void on_frame(wslay_event_context_ptr context,
                     const struct wslay_event_on_frame_recv_start_arg *frame, void *data) {
    (void)context;
    Connection *connection = data;
    WebSocket *socket = connection->state;
    /* wslay keeps each fragment in a block of its own. */
    if (!wslay_is_ctrl_frame(frame->opcode)) socket->message_bytes += 64;
}

static void on_chunk(wslay_event_context_ptr context,
                     const struct wslay_event_on_frame_recv_chunk_arg *chunk, void *data) {
    (void)context;
    WebSocket *socket = ((Connection *)data)->state;
    socket->message_bytes += chunk->data_length;
}

static void on_message(wslay_event_context_ptr context,
                       const struct wslay_event_on_msg_recv_arg *message, void *data) {
    (void)context;
    Connection *connection = data;
    WebSocket *socket = connection->state;
    socket->message_ended = true;
    if (wslay_is_ctrl_frame(message->opcode)) {
        socket->message_bytes -= message->msg_length;
        return;
    }
    socket->message_bytes = 0;
    conversation_post(connection, message->msg_length > 0 ? (const char *)message->msg : "",
                      message->msg_length);
}

/* Moves all that wslay has queued to the connection, where the limits on output apply. */
static void flush(Connection *connection) {
    wslay_event_context_ptr context = ((WebSocket *)connection->state)->context;
    while (wslay_event_want_write(context)) {
        if (wslay_event_send(context) != 0) {
            connection_close(connection);
            return;
        }
    }
    if (wslay_event_get_close_sent(context)) connection_end(connection);
}

static TakeResult take(Connection *connection) {
    WebSocket *socket = connection->state;
    if (bytes_ready(connection) == 0) return TAKE_NEEDS_INPUT;
    if (conversation_must_wait(connection)) return TAKE_MUST_WAIT;
    socket->message_ended = false;
    wslay_event_config_set_max_recv_msg_length(socket->context,
                                               conversation_message_limit(connection));
    if (wslay_event_recv(socket->context) != 0) connection_close(connection);
    flush(connection);
    if (!wslay_event_want_read(socket->context)) connection_end(connection);
    return TAKE_AGAIN;
}

static void send_frame(Connection *connection, uint8_t opcode, const char *bytes, size_t length) {
    struct wslay_event_msg message = {opcode, (const uint8_t *)bytes, length};
    wslay_event_queue_msg(((WebSocket *)connection->state)->context, &message);
    flush(connection);
}

static void send_lines(Connection *connection, const char *lines, size_t length) {
    for (const char *end = lines + length, *newline; lines < end; lines = newline + 1) {
        newline = memchr(lines, '\n', (size_t)(end - lines));
        send_frame(connection, WSLAY_TEXT_FRAME, lines, (size_t)(newline - lines));
    }
}

static void ping(Connection *connection) {
    send_frame(connection, WSLAY_PING, "", 0);
}

static void say_goodbye(Connection *connection, const Goodbye *goodbye) {
    wslay_event_queue_close(((WebSocket *)connection->state)->context, goodbye->websocket_code,
                            (const uint8_t *)goodbye->reason, strlen(goodbye->reason));
    flush(connection);
}

static size_t bytes_held(const Connection *connection) {
    return ((const WebSocket *)connection->state)->message_bytes;
}

static void free_state(Connection *connection) {
    wslay_event_context_free(((WebSocket *)connection->state)->context);
    free(connection->state);
}

void websocket_start(Connection *connection, const Greeting *greeting) {
    static const struct wslay_event_callbacks callbacks = {
        .recv_callback = give_input,
        .send_callback = take_output,
        .on_frame_recv_start_callback = on_frame,
        .on_frame_recv_chunk_callback = on_chunk,
        .on_msg_recv_callback = on_message,
    };
    static const Transport transport = {.kind = CLIENT_WEBSOCKET,
                                        .take = take,
                                        .send = send_lines,
                                        .say_goodbye = say_goodbye,
                                        .ping = ping,
                                        .bytes_held = bytes_held,
                                        .free_state = free_state};
    WebSocket *socket = memory_new(1, sizeof *socket);
    if (wslay_event_context_server_init(&socket->context, &callbacks, connection) != 0) abort();
    connection_set_transport(connection, &transport, socket);
    conversation_open(connection, greeting);
}
