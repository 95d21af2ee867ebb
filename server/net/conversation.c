/* A connection's dealings with a tick thread, and the limits of size and time on them. */
#include "core/base/memory.h"
#include "protocol/json/write.h"
#include "server/log.h"
#include "server/net/parsing.h"

static const Goodbye goodbyes[] = {
    [FAREWELL_SHUTDOWN] = {"shutdown", "the server is stopping", 1001},
    [FAREWELL_EXPIRED] = {"expired", "the token has expired", 1008},
    [FAREWELL_NO_TOKEN] = {"unauthorized", "no valid token was given in time", 1008},
    [FAREWELL_TOO_SLOW] = {"too_slow", "the client has fallen too far behind", 1008},
    [FAREWELL_FULL] = {"full", "the limit on connections is reached", 1013},
    [FAREWELL_STORAGE] = {"storage", "a write failed; connect again and read the state", 1013},
};

/* To a tick thread */

static void post(Connection *connection, Mail mail) {
    mail.link = connection->link;
    ARRAY_PUSH(&connection->net->outbox, mail);
}

void conversation_open(Connection *connection, const Greeting *greeting) {
    connection->link = memory_new(1, sizeof *connection->link);
    connection->link->greeting = *greeting;
    connection->link->connection = connection;
    post(connection, (Mail){.kind = MAIL_OPENED});
    if (greeting->has_claims) connection->expires = greeting->claims.expires;
    if (!connection_is_stranger(connection)) connection->deadline = NEVER;
}

void conversation_close(Connection *connection) {
    if (connection->link == NULL) return;
    parsing_cancel(connection);
    post(connection, (Mail){.kind = MAIL_CLOSED});
    connection->link->connection = NULL;
    connection->link = NULL;
}

bool conversation_must_wait(const Connection *connection) {
    /* A stranger's next message may be a large one that its `hello` will entitle it to. */
    uint32_t most = connection_is_stranger(connection) ? 1 : IN_FLIGHT_LIMIT;
    return connection->parse != NULL || connection->in_flight >= most ||
           connection->in_flight_cost >= IN_FLIGHT_BYTES_LIMIT ||
           connection_unsent(connection) >= UNSENT_BYTES_TO_WAIT;
}

size_t conversation_message_limit(const Connection *connection) {
    return connection_is_stranger(connection) ? STRANGER_MESSAGE_BYTES_LIMIT : MESSAGE_BYTES_LIMIT;
}

void conversation_post(Connection *connection, const char *bytes, size_t length) {
    if (connection->link == NULL) return;
    connection->in_flight++;
    parsing_take(connection, bytes, length);
}

void conversation_ask_for_metrics(Connection *connection) {
    connection->in_flight++;
    post(connection, (Mail){.kind = MAIL_METRICS});
}

/* To the client */

static void send_and_free(Connection *connection, Buffer *message) {
    buffer_append_text(message, "\n");
    connection->transport->send(connection, message->bytes, message->length);
    buffer_free(message);
}

void conversation_refuse(Connection *connection, const RailError *error) {
    Buffer reply = {0};
    reply_error(&reply, NULL, error);
    send_and_free(connection, &reply);
}

static void send_closing(Connection *connection, const Goodbye *goodbye) {
    Buffer notice = {0};
    json_raw(&notice, "{\"jsonrpc\":\"2.0\",\"method\":\"closing\",\"params\":{");
    json_put_string(&notice, "reason", goodbye->reason);
    json_put_string(&notice, "message", goodbye->message);
    json_raw(&notice, "}}");
    send_and_free(connection, &notice);
}

void connection_dismiss(Connection *connection, Farewell farewell) {
    if (connection->phase != CONNECTION_OPEN) return;
    const Transport *transport = connection->transport;
    const Goodbye *goodbye = &goodbyes[farewell];
    log_write(farewell == FAREWELL_TOO_SLOW ? LOG_INFO : LOG_DEBUG, "ending %s: %s",
              connection->name.text, goodbye->message);
    if (transport->kind == CLIENT_TCP || transport->kind == CLIENT_WEBSOCKET) {
        if (farewell != FAREWELL_SHUTDOWN) connection->net->relay->counters.dropped++;
        send_closing(connection, goodbye);
    }
    if (transport->say_goodbye != NULL) transport->say_goodbye(connection, goodbye);
    connection_end(connection);
}

/* One reply may be of any size, as the state of a large world is. */
static bool is_too_far_behind(Connection *connection, size_t arriving) {
    size_t unsent = connection_unsent(connection);
    if (connection->largest_delivery > unsent) connection->largest_delivery = unsent;
    if (arriving > connection->largest_delivery) connection->largest_delivery = arriving;
    return unsent + arriving - connection->largest_delivery > UNSENT_BYTES_LIMIT;
}

void connection_deliver(Connection *connection, const Delivery *delivery, const char *output) {
    if (is_too_far_behind(connection, delivery->length)) {
        connection_drop(connection, "its unsent output passed the limit of 64 MiB");
        return;
    }
    connection->in_flight -= delivery->answered;
    connection->in_flight_cost -= delivery->answered_cost;
    if (delivery->expires != 0) {
        connection->expires = delivery->expires;
        connection->deadline = NEVER;
    }
    if (delivery->length > 0 || delivery->answered > 0) {
        connection->transport->send(connection, output, delivery->length);
    }
    if (delivery->farewell != FAREWELL_NONE) connection_dismiss(connection, delivery->farewell);
    /* Now, since a tick thread goes on as soon as these bytes are no longer in transit. */
    delivery->link->unsent = connection_unsent(connection);
    connection_mark(connection);
}

/* Time and memory */

static bool has_stalled(Connection *connection, Nanos now, Nanos patience) {
    size_t queued = uv_stream_get_write_queue_size((uv_stream_t *)&connection->socket);
    if (queued < connection->last_queue_size) {
        connection->progress_at = now;
        connection_mark(connection);
    }
    connection->last_queue_size = queued;
    return queued > 0 && now - connection->progress_at > patience;
}

static void check_pulse(Connection *connection, Nanos now, Nanos patience) {
    if (connection->transport->ping == NULL || !connection->reading) return;
    bool awaits_pong = connection->pinged_at > connection->heard_at;
    /* A ping waits its turn behind unsent output, which has_stalled watches over. */
    if (awaits_pong && connection->last_queue_size > 0) connection->pinged_at = now;
    if (awaits_pong && now - connection->pinged_at > patience) {
        connection_drop(connection, "it answered no ping");
    } else if (!awaits_pong && now - connection->heard_at > patience / 2) {
        connection->pinged_at = now;
        connection->transport->ping(connection);
    }
}

void connection_check_timeouts(Connection *connection, Nanos now, double date) {
    Nanos patience = connection->net->options->stall_seconds * SECOND;
    if (has_stalled(connection, now, patience)) {
        connection_drop(connection, "it stopped taking its output");
    } else if (connection->phase == CONNECTION_ENDING) {
        if (now >= connection->deadline) connection_close(connection);
    } else if (now >= connection->deadline && connection->in_flight == 0) {
        connection_dismiss(connection, FAREWELL_NO_TOKEN);
    } else if (connection_has_expired(connection, date)) {
        connection_dismiss(connection, FAREWELL_EXPIRED);
    } else {
        check_pulse(connection, now, patience);
    }
}

size_t connection_bytes_held(const Connection *connection) {
    const Transport *transport = connection->transport;
    return connection->input.length + connection->unparsed_bytes + connection->in_flight_cost +
           connection_unsent(connection) +
           (transport->bytes_held != NULL ? transport->bytes_held(connection) : 0);
}
