#include "server/net/net.h"

#include <sys/resource.h>

#include "server/log.h"
#include "server/net/parsing.h"

enum {
    BACKLOG = 4096,
    /* Connections let in past the limit, to be told so or to ask for /healthz. */
    SURPLUS_CONNECTIONS = 16,
    /* Descriptors that clients may not use up, so that storage can still open its files. */
    RESERVED_DESCRIPTORS = 32,
    SWEEP_MILLISECONDS = 100,
};

/* In each turn of the loop, so that a crowd of newcomers cannot starve those already in. */
#define HANDSHAKE_TIME (5 * MILLISECOND)
#define TIME_TO_SAY_GOODBYE (3 * SECOND)

/* Accepting */

static uint32_t connections_that_fit(uint32_t wanted) {
    const rlim_t overhead = SURPLUS_CONNECTIONS + RESERVED_DESCRIPTORS;
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return wanted;
    if (limit.rlim_cur < wanted + overhead) {
        limit.rlim_cur = limit.rlim_max < wanted + overhead ? limit.rlim_max : wanted + overhead;
        if (setrlimit(RLIMIT_NOFILE, &limit) != 0) getrlimit(RLIMIT_NOFILE, &limit);
    }
    if (limit.rlim_cur >= wanted + overhead) return wanted;
    uint32_t fit = limit.rlim_cur > overhead ? (uint32_t)(limit.rlim_cur - overhead) : 1;
    log_warn("the limit of %ju open files leaves room for %u connections, not %u",
             (uintmax_t)limit.rlim_cur, fit, wanted);
    return fit;
}

static void warn_full(Net *net, const char *cause) {
    Nanos now = steady_now();
    if (net->warned_full_at != 0 && now - net->warned_full_at < 10 * SECOND) return;
    net->warned_full_at = now;
    log_warn("turning clients away with %u connections open: %s", net->count, cause);
}

/* Strangers must not be able to keep players out by sitting in every place. */
static void evict_oldest_stranger(Net *net) {
    Connection *connection;
    TAILQ_FOREACH(connection, &net->all, in_all) {
        if (connection_is_stranger(connection) && connection->in_flight == 0) {
            connection_drop(connection, "its place was needed");
            return;
        }
    }
}

static void on_connection(uv_stream_t *listener, int status) {
    Net *net = listener->data;
    if (status < 0) {
        warn_full(net, uv_strerror(status));
        return;
    }
    if (net->count >= net->capacity && net->gate->needs_token) evict_oldest_stranger(net);
    bool surplus = net->count >= net->capacity;
    if (surplus) warn_full(net, "that is the limit");
    Connection *connection = connection_accept(net, surplus);
    if (net->count > net->capacity + SURPLUS_CONNECTIONS) connection_drop(connection, "no room");
}

/* Each turn of the loop */

static void stay_awake(uv_idle_t *handle) {
    (void)handle;
}

static void serve_pending(Net *net) {
    Nanos handshake_time = 0;
    for (uint32_t turns = net->pending_count; turns > 0 && net->pending_count > 0; turns--) {
        Connection *connection = TAILQ_FIRST(&net->pending);
        connection_unmark(connection);
        if (!connection_is_shaking_hands(connection)) {
            connection_serve(connection);
        } else if (handshake_time < HANDSHAKE_TIME) {
            Nanos started = steady_now();
            connection_serve(connection);
            handshake_time += steady_now() - started;
        } else {
            connection_mark(connection);
        }
    }
}

static void close_own_handles(Net *net) {
    uv_close((uv_handle_t *)&net->before_poll, NULL);
    uv_close((uv_handle_t *)&net->keep_awake, NULL);
    uv_close((uv_handle_t *)&net->sweep, NULL);
}

/* Callbacks only note what happened. The work is done here, once, however much happened. */
static void before_poll(uv_prepare_t *handle) {
    Net *net = handle->data;
    serve_pending(net);
    parsing_advance(net);
    relay_post(net->relay, &net->outbox);
    if (net->pending_count > 0) {
        uv_idle_start(&net->keep_awake, stay_awake);
    } else {
        uv_idle_stop(&net->keep_awake);
    }
    if (net_is_closing(net) && net->count == 0) close_own_handles(net);
}

/* True if it had to close a connection. */
static bool bound_memory(Net *net) {
    size_t total = 0, most = 0;
    Connection *connection, *greediest = NULL;
    TAILQ_FOREACH(connection, &net->all, in_all) {
        size_t held = connection_bytes_held(connection);
        total += held;
        if (held <= most) continue;
        most = held;
        greediest = connection;
    }
    net->relay->counters.bytes_buffered = total;
    if (total <= BUFFERED_BYTES_LIMIT || greediest == NULL) return false;
    connection_drop(greediest, "it held the most when buffers ran out");
    return true;
}

static void on_sweep(uv_timer_t *timer) {
    Net *net = timer->data;
    Nanos now = steady_now();
    double date = seconds_since_1970();
    for (Connection *each = TAILQ_FIRST(&net->all), *next; each != NULL; each = next) {
        next = TAILQ_NEXT(each, in_all);
        if (now >= net->close_all_at) {
            connection_close(each);
        } else {
            connection_check_timeouts(each, now, date);
        }
    }
    if (bound_memory(net)) uv_timer_start(timer, on_sweep, 1, SWEEP_MILLISECONDS);
}

static void deliver_batch(const Batch *batch) {
    size_t offset = 0;
    ARRAY_EACH (const Delivery, delivery, &batch->deliveries) {
        Connection *connection = delivery->link->connection;
        if (connection != NULL) {
            connection_deliver(connection, delivery,
                               delivery->length > 0 ? batch->output.bytes + offset : "");
        }
        offset += delivery->length;
        if (delivery->released) free(delivery->link);
    }
}

void net_deliver(Net *net) {
    for (Batch *batch = relay_collect(net->relay), *next; batch != NULL; batch = next) {
        next = batch->next;
        deliver_batch(batch);
        relay_recycle(net->relay, batch);
    }
}

/* Starting and stopping */

void net_init(Net *net, uv_loop_t *loop) {
    TAILQ_INIT(&net->all);
    TAILQ_INIT(&net->pending);
    TAILQ_INIT(&net->parse_queue);
    net->close_all_at = net->parse_stalled_at = NEVER;
    uv_tcp_init(loop, &net->listener);
    uv_prepare_init(loop, &net->before_poll);
    uv_idle_init(loop, &net->keep_awake);
    uv_timer_init(loop, &net->sweep);
    net->listener.data = net->before_poll.data = net->sweep.data = net;
    uv_prepare_start(&net->before_poll, before_poll);
    uv_timer_start(&net->sweep, on_sweep, SWEEP_MILLISECONDS, SWEEP_MILLISECONDS);
}

bool net_listen(Net *net, RailError *error) {
    net->capacity = connections_that_fit(net->options->max_connections);
    int status = uv_tcp_bind(&net->listener, &net->address.any, 0), size = sizeof net->address;
    if (status == 0) status = uv_listen((uv_stream_t *)&net->listener, BACKLOG, on_connection);
    if (status == 0) status = uv_tcp_getsockname(&net->listener, &net->address.any, &size);
    if (status == 0) return true;
    return rail_fail(error, RAIL_UNAVAILABLE, "", "cannot listen on %s: %s%s",
                     address_text(&net->address).text, uv_strerror(status),
                     status == UV_EADDRINUSE ? "; choose another port with --listen" : "");
}

bool net_load_certificate(Net *net, RailError *error) {
    TlsIdentity *identity = tls_identity_load(net->options->tls_cert, net->options->tls_key, error);
    if (identity == NULL) return false;
    tls_identity_release(net->identity);
    net->identity = identity;
    return true;
}

void net_close(Net *net) {
    net->close_all_at = steady_now() + TIME_TO_SAY_GOODBYE;
    uv_close((uv_handle_t *)&net->listener, NULL);
    for (Connection *each = TAILQ_FIRST(&net->all), *next; each != NULL; each = next) {
        next = TAILQ_NEXT(each, in_all);
        connection_dismiss(each, FAREWELL_SHUTDOWN);
    }
}

void net_free(Net *net) {
    tls_identity_release(net->identity);
    ARRAY_FREE(&net->outbox);
}
