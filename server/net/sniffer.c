/* The transport that a connection has until its first bytes show which one it wants. */
#include "server/log.h"
#include "server/net/connection.h"
#include "server/net/sniff.h"

static void start_tls(Connection *connection) {
    if (connection->net->identity == NULL || connection->tls != NULL) {
        log_debug("%s began TLS where none is served", connection->name.text);
        connection_close(connection);
        return;
    }
    JsonSlice unread = connection_unread(connection);
    connection->tls = tls_create(connection->net->identity, &connection->sealed);
    tls_feed(connection->tls, unread.bytes, unread.length);
    connection_consume(connection, unread.length);
}

/* Past TLS, a client that needs no token may stay silent, as one on plain TCP may. */
static void lift_deadline(Connection *connection) {
    if (connection->tls != NULL && tls_is_established(connection->tls) &&
        !connection_is_stranger(connection) && !connection->surplus) {
        connection->deadline = NEVER;
    }
}

static TakeResult take(Connection *connection) {
    lift_deadline(connection);
    JsonSlice unread = connection_unread(connection);
    Sniffed sniffed = sniff(unread.bytes, unread.length);
    if (sniffed == SNIFF_NEED_MORE && connection->input_ended && unread.length > 0) {
        sniffed = SNIFF_LINES;
    }
    switch (sniffed) {
    case SNIFF_NEED_MORE: return TAKE_NEEDS_INPUT;
    case SNIFF_TLS: start_tls(connection); return TAKE_LATER;
    case SNIFF_HTTP: http_start(connection); break;
    case SNIFF_LINES: lines_start(connection); break;
    }
    return TAKE_AGAIN;
}

void sniffer_start(Connection *connection) {
    static const Transport sniffer = {.kind = CLIENT_UNKNOWN, .take = take};
    connection_set_transport(connection, &sniffer, NULL);
}
