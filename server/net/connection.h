/* One client's socket. connection.c moves its bytes, through TLS if need be; a Transport turns them
 * into messages; and conversation.c carries those to a tick thread and back. */
#pragma once

#include "server/net/net.h"

typedef enum {
    TAKE_AGAIN,       /* it made progress */
    TAKE_NEEDS_INPUT, /* it has used all that it can */
    TAKE_LATER,       /* in the loop's next turn */
    TAKE_MUST_WAIT,   /* for a reply, or for output to drain */
} TakeResult;

typedef struct {
    const char *reason, *message;
    uint16_t websocket_code;
} Goodbye;

/* Only `take` is required. */
typedef struct {
    ClientKind kind;
    TakeResult (*take)(Connection *connection);
    /* Sends newline-ended messages from a tick thread. There may be none. */
    void (*send)(Connection *connection, const char *lines, size_t length);
    void (*say_goodbye)(Connection *connection, const Goodbye *goodbye);
    void (*ping)(Connection *connection);
    /* Bytes of an unfinished message that it has moved out of `input`. */
    size_t (*bytes_held)(const Connection *connection);
    void (*free_state)(Connection *connection);
} Transport;

typedef enum {
    CONNECTION_OPEN,
    CONNECTION_ENDING, /* sending the last of its output, and ignoring input */
    CONNECTION_CLOSED, /* it is freed when this turn of the loop ends */
} ConnectionPhase;

struct Connection {
    uv_tcp_t socket;
    uv_shutdown_t shutdown;
    Net *net;
    TAILQ_ENTRY(Connection) in_all, in_pending;
    AddressText name;
    ConnectionPhase phase;
    bool pending, reading;
    bool surplus; /* it came when the server was full */

    Tls *tls;
    const Transport *transport;
    void *state; /* the transport's */

    Buffer input;    /* decrypted */
    size_t taken;    /* how much of it is used up */
    size_t searched; /* how much of the rest is known not to end a line or head */
    size_t fresh;    /* bytes read since it was last served */
    bool input_ended;
    Buffer output, sealed; /* not yet given to the socket: before and after encryption */
    bool output_ended;
    size_t last_queue_size;

    Link *link;
    uint32_t in_flight;
    size_t in_flight_cost;
    Parse *parse; /* its last message, if that is in flight but not yet parsed */
    size_t unparsed_bytes;
    size_t largest_delivery; /* since output last ran dry; it does not count against the limit */
    double expires;          /* of its token: 0 while it has none, infinite if it needs none */
    size_t stranger_bytes;

    Nanos deadline; /* for the handshake, request or goodbye that is under way */
    Nanos heard_at, pinged_at, progress_at;
};

/* connection.c */

/* Never NULL, though the connection may be closed already. */
Connection *connection_accept(Net *net, bool surplus);
/* Puts it on, or takes it off, the list of those to be served. */
void connection_mark(Connection *connection);
void connection_unmark(Connection *connection);
/* Takes what input it can, and writes what output there is. */
void connection_serve(Connection *connection);

/* Frees the state of the transport before. */
void connection_set_transport(Connection *connection, const Transport *transport, void *state);
void connection_send(Connection *connection, const char *bytes, size_t length);
size_t connection_unsent(const Connection *connection);

/* Closes it once its output is sent. */
void connection_end(Connection *connection);
/* Closes it now. */
void connection_close(Connection *connection);
/* The same, logged and counted, for a client that broke a limit. */
void connection_drop(Connection *connection, const char *why);

static inline JsonSlice connection_unread(const Connection *connection) {
    size_t length = connection->input.length - connection->taken;
    return (JsonSlice){length > 0 ? connection->input.bytes + connection->taken : "", length};
}

static inline void connection_consume(Connection *connection, size_t length) {
    connection->taken += length;
    connection->searched = 0;
}

static inline bool connection_is_shaking_hands(const Connection *connection) {
    return connection->tls != NULL && !tls_is_established(connection->tls);
}

static inline bool connection_is_stranger(const Connection *connection) {
    return connection->expires == 0;
}

static inline bool connection_has_expired(const Connection *connection, double date) {
    return !connection_is_stranger(connection) && date >= connection->expires;
}

static inline JsonSlice without_byte_order_mark(JsonSlice text) {
    bool marked = text.length >= 3 && memcmp(text.bytes, "\xef\xbb\xbf", 3) == 0;
    return marked ? (JsonSlice){text.bytes + 3, text.length - 3} : text;
}

/* conversation.c */

/* Begins a session with a tick thread, for conversation_post. */
void conversation_open(Connection *connection, const Greeting *greeting);
/* Does nothing if there is none. What was posted may still be run, but is not answered. */
void conversation_close(Connection *connection);
bool conversation_must_wait(const Connection *connection);
size_t conversation_message_limit(const Connection *connection);
void conversation_post(Connection *connection, const char *bytes, size_t length);
void conversation_ask_for_metrics(Connection *connection);
/* Sends an error for a message that was never read. Nothing may be in flight. */
void conversation_refuse(Connection *connection, const RailError *error);

void connection_deliver(Connection *connection, const Delivery *delivery, const char *output);
/* Tells the client why, and ends the connection. */
void connection_dismiss(Connection *connection, Farewell farewell);
void connection_check_timeouts(Connection *connection, Nanos now, double date);
size_t connection_bytes_held(const Connection *connection);

/* The transports. Each of these makes its transport the connection's. */

void sniffer_start(Connection *connection);
void lines_start(Connection *connection);
void http_start(Connection *connection);
void websocket_start(Connection *connection, const Greeting *greeting);
