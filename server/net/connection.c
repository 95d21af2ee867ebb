#include "server/net/connection.h"

#include <math.h>
#include <netinet/tcp.h>

#include "core/base/memory.h"
#include "server/log.h"

/* The most that is read ahead of the transport, and the most output gathered for one write. */
#define RUN_BYTES (128 * KIB)
/* Closing with input unread resets the connection, which can lose the last output on its way. So
 * the client gets this long to close first. */
#define LINGER (2 * SECOND)
#define LINGER_AT_SHUTDOWN (100 * MILLISECOND)
#define SURPLUS_LIFETIME (2 * SECOND)

typedef struct {
    uv_write_t request;
    char bytes[];
} QueuedWrite;

static uv_stream_t *stream_of(Connection *connection) {
    return (uv_stream_t *)&connection->socket;
}

void connection_mark(Connection *connection) {
    if (connection->pending || connection->phase == CONNECTION_CLOSED) return;
    connection->pending = true;
    connection->net->pending_count++;
    TAILQ_INSERT_TAIL(&connection->net->pending, connection, in_pending);
}

void connection_unmark(Connection *connection) {
    if (!connection->pending) return;
    connection->pending = false;
    connection->net->pending_count--;
    TAILQ_REMOVE(&connection->net->pending, connection, in_pending);
}

void connection_set_transport(Connection *connection, const Transport *transport, void *state) {
    atomic_size_t *clients = connection->net->relay->counters.clients;
    const Transport *old = connection->transport;
    if (old != NULL) clients[old->kind]--;
    if (old != NULL && old->free_state != NULL) old->free_state(connection);
    if (transport != NULL) clients[transport->kind]++;
    connection->transport = transport;
    connection->state = state;
}

/* Closing */

static void on_closed(uv_handle_t *handle) {
    Connection *connection = handle->data;
    connection_set_transport(connection, NULL, NULL);
    tls_destroy(connection->tls);
    buffer_free(&connection->input);
    buffer_free(&connection->output);
    buffer_free(&connection->sealed);
    free(connection);
}

void connection_close(Connection *connection) {
    if (connection->phase == CONNECTION_CLOSED) return;
    log_debug("%s closed", connection->name.text);
    connection->phase = CONNECTION_CLOSED;
    conversation_close(connection);
    connection_unmark(connection);
    TAILQ_REMOVE(&connection->net->all, connection, in_all);
    connection->net->count--;
    uv_close((uv_handle_t *)&connection->socket, on_closed);
}

void connection_drop(Connection *connection, const char *why) {
    if (connection->phase == CONNECTION_CLOSED) return;
    /* Anyone can be a stranger, and must not be able to fill the log. */
    bool known = !connection_is_stranger(connection) && connection->link != NULL;
    log_write(known ? LOG_INFO : LOG_DEBUG, "dropped %s: %s", connection->name.text, why);
    connection->net->relay->counters.dropped++;
    connection_close(connection);
}

void connection_end(Connection *connection) {
    if (connection->phase != CONNECTION_OPEN) return;
    connection->phase = CONNECTION_ENDING;
    connection->deadline = NEVER;
    conversation_close(connection);
    connection_mark(connection);
}

static void on_shut_down(uv_shutdown_t *request, int status) {
    Connection *connection = request->handle->data;
    if (status < 0) connection_close(connection);
    Nanos linger = net_is_closing(connection->net) ? LINGER_AT_SHUTDOWN : LINGER;
    connection->deadline = steady_now() + linger;
    connection_mark(connection);
}

/* Writing */

size_t connection_unsent(const Connection *connection) {
    return connection->output.length + connection->sealed.length +
           uv_stream_get_write_queue_size((const uv_stream_t *)&connection->socket);
}

static void on_written(uv_write_t *request, int status) {
    Connection *connection = request->handle->data;
    free(request);
    connection->progress_at = steady_now();
    if (status < 0) connection_close(connection);
    connection_mark(connection);
}

static void queue_write(Connection *connection, const char *bytes, size_t length) {
    if (uv_stream_get_write_queue_size(stream_of(connection)) == 0) {
        connection->progress_at = steady_now();
    }
    QueuedWrite *queued = memory_resize(NULL, 1, sizeof *queued + length);
    uv_buf_t copy = {.base = memcpy(queued->bytes, bytes, length), .len = length};
    if (uv_write(&queued->request, stream_of(connection), &copy, 1, on_written) == 0) return;
    free(queued);
    connection_close(connection);
}

/* Copies only what the socket will not take at once. */
static void write_to_socket(Connection *connection, const char *bytes, size_t length) {
    if (length == 0 || connection->phase == CONNECTION_CLOSED) return;
    connection->net->relay->counters.bytes_sent += length;
    uv_buf_t whole = {.base = (char *)bytes, .len = length};
    int written = uv_try_write(stream_of(connection), &whole, 1);
    if (written == UV_EAGAIN) written = 0;
    if (written < 0) {
        connection_close(connection);
    } else if ((size_t)written < length) {
        queue_write(connection, bytes + written, length - (size_t)written);
    }
}

/* An idle connection keeps no large buffer. */
static void empty_buffer(Buffer *buffer) {
    if (buffer->capacity > 4 * KIB) buffer_free(buffer);
    buffer->length = 0;
}

static void write_through(Connection *connection, const char *bytes, size_t length) {
    if (connection->tls == NULL) {
        write_to_socket(connection, bytes, length);
        return;
    }
    tls_seal(connection->tls, bytes, length);
    write_to_socket(connection, connection->sealed.bytes, connection->sealed.length);
    empty_buffer(&connection->sealed);
}

static void flush(Connection *connection) {
    write_through(connection, connection->output.bytes, connection->output.length);
    empty_buffer(&connection->output);
}

void connection_send(Connection *connection, const char *bytes, size_t length) {
    if (connection->phase != CONNECTION_OPEN) return;
    if (connection->output.length + length > RUN_BYTES) flush(connection);
    if (length > RUN_BYTES) {
        write_through(connection, bytes, length);
    } else {
        buffer_append(&connection->output, bytes, length);
    }
    connection_mark(connection);
}

static void finish_ending(Connection *connection) {
    if (connection->output_ended) {
        bool all_sent = connection->deadline != NEVER;
        if (all_sent && connection->input_ended) connection_close(connection);
        return;
    }
    connection->output_ended = true;
    if (connection->tls != NULL) tls_end(connection->tls);
    flush(connection);
    if (connection->phase == CONNECTION_CLOSED) return;
    if (uv_shutdown(&connection->shutdown, stream_of(connection), on_shut_down) != 0) {
        connection_close(connection);
    }
}

/* Reading */

static void lend_read_space(uv_handle_t *handle, size_t suggested, uv_buf_t *space) {
    (void)suggested;
    Net *net = ((Connection *)handle->data)->net;
    *space = uv_buf_init(net->read_space, sizeof net->read_space);
}

static void on_read(uv_stream_t *stream, ssize_t length, const uv_buf_t *space);

static void set_reading(Connection *connection, bool wanted) {
    if (connection->reading == wanted || connection->phase == CONNECTION_CLOSED) return;
    connection->reading = wanted;
    connection->heard_at = steady_now(); /* while nobody listens, silence means nothing */
    if (!wanted) {
        uv_read_stop(stream_of(connection));
    } else if (uv_read_start(stream_of(connection), lend_read_space, on_read) != 0) {
        connection_close(connection);
    }
}

static void keep_input(Connection *connection, const char *bytes, size_t length) {
    connection->net->relay->counters.bytes_received += length;
    connection->heard_at = steady_now();
    if ((connection->fresh += length) >= RUN_BYTES) set_reading(connection, false);
    if (connection->phase != CONNECTION_OPEN) return;
    if (connection_is_stranger(connection)) connection->stranger_bytes += length;
    if (connection->tls != NULL) {
        tls_feed(connection->tls, bytes, length);
    } else {
        buffer_append(&connection->input, bytes, length);
    }
}

static void on_read(uv_stream_t *stream, ssize_t length, const uv_buf_t *space) {
    Connection *connection = stream->data;
    if (length > 0) {
        keep_input(connection, space->base, (size_t)length);
    } else if (length == UV_EOF) {
        connection->input_ended = true;
    } else if (length < 0) {
        connection_close(connection);
    }
    connection_mark(connection);
}

static void decrypt(Connection *connection) {
    RailError error;
    TlsStatus status = tls_open(connection->tls, &connection->input, &error);
    if (status == TLS_ENDED) connection->input_ended = true;
    if (status != TLS_FAILED) return;
    log_debug("%s: %s", connection->name.text, error.message);
    connection_end(connection);
}

static void discard_taken(Connection *connection) {
    JsonSlice unread = connection_unread(connection);
    if (unread.length == 0) {
        empty_buffer(&connection->input);
    } else if (connection->taken > 0) {
        memmove(connection->input.bytes, unread.bytes, unread.length);
        connection->input.length = unread.length;
    }
    connection->taken = 0;
}

static TakeResult take_input(Connection *connection) {
    if (connection->tls != NULL) decrypt(connection);
    if (connection_has_expired(connection, seconds_since_1970())) {
        connection_dismiss(connection, FAREWELL_EXPIRED);
    }
    TakeResult result = TAKE_AGAIN;
    while (result == TAKE_AGAIN && connection->phase == CONNECTION_OPEN) {
        result = connection->transport->take(connection);
    }
    discard_taken(connection);
    if (result == TAKE_NEEDS_INPUT && connection->input_ended && connection->in_flight == 0) {
        connection_end(connection);
    }
    if (connection_is_stranger(connection) &&
        connection->stranger_bytes > STRANGER_TOTAL_BYTES_LIMIT) {
        connection_dismiss(connection, FAREWELL_NO_TOKEN);
    }
    return result;
}

void connection_serve(Connection *connection) {
    TakeResult result = TAKE_NEEDS_INPUT;
    if (connection->phase == CONNECTION_OPEN) result = take_input(connection);
    bool full = result == TAKE_MUST_WAIT && connection->input.length >= RUN_BYTES;
    connection_unmark(connection); /* what it has just sent is flushed here */
    if (result == TAKE_LATER) connection_mark(connection);
    flush(connection);
    if (connection->phase == CONNECTION_ENDING) finish_ending(connection);
    if (result == TAKE_MUST_WAIT && connection->in_flight == 0 &&
        connection_unsent(connection) == 0) {
        connection_mark(connection); /* it waited for output that went at once */
    }
    if (connection->link != NULL) connection->link->unsent = connection_unsent(connection);
    connection->fresh = 0;
    set_reading(connection, !connection->input_ended && !full);
}

/* Opening */

/* The kernel probes a silent peer, and gives up on one that acknowledges nothing. */
static void watch_for_death(Connection *connection) {
    unsigned seconds = connection->net->options->stall_seconds, milliseconds = 2000 * seconds;
    uv_os_fd_t descriptor;
    uv_tcp_keepalive(&connection->socket, 1, seconds);
    if (uv_fileno((uv_handle_t *)&connection->socket, &descriptor) == 0) {
        setsockopt(descriptor, IPPROTO_TCP, TCP_USER_TIMEOUT, &milliseconds, sizeof milliseconds);
    }
}

static Nanos first_deadline(const Connection *connection) {
    const Net *net = connection->net;
    if (connection->surplus) return steady_now() + SURPLUS_LIFETIME;
    /* Plain TCP with no token has no handshake, and someone may be thinking what to type. */
    if (!net->gate->needs_token && net->identity == NULL) return NEVER;
    return steady_now() + net->options->handshake_seconds * SECOND;
}

Connection *connection_accept(Net *net, bool surplus) {
    Connection *connection = memory_new(1, sizeof *connection);
    connection->net = net;
    connection->surplus = surplus;
    connection->expires = net->gate->needs_token ? 0 : INFINITY;
    connection->deadline = first_deadline(connection);
    TAILQ_INSERT_TAIL(&net->all, connection, in_all);
    net->count++;
    net->relay->counters.accepted++;
    sniffer_start(connection);

    uv_tcp_init(net->listener.loop, &connection->socket);
    connection->socket.data = connection;
    Address peer;
    int size = sizeof peer;
    if (uv_accept((uv_stream_t *)&net->listener, stream_of(connection)) != 0 ||
        uv_tcp_getpeername(&connection->socket, &peer.any, &size) != 0) {
        connection_close(connection);
        return connection;
    }
    connection->name = address_text(&peer);
    log_debug("%s connected", connection->name.text);
    uv_tcp_nodelay(&connection->socket, 1);
    watch_for_death(connection);
    set_reading(connection, true);
    return connection;
}
