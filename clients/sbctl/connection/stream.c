#include "clients/sbctl/connection/stream.h"

#include <errno.h>
#include <math.h>
#include <netdb.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "clients/sbctl/connection/tls.h"

enum { READ_BYTES = 1 << 16 };
/* With these, a server that vanished is noticed in about a minute. */
enum { KEEPALIVE_IDLE_SECONDS = 20, KEEPALIVE_INTERVAL_SECONDS = 5 };

void stream_fail(Stream *stream, const char *format, ...) {
    if (stream->fault[0]) return;
    va_list values;
    va_start(values, format);
    vsnprintf(stream->fault, sizeof stream->fault, format, values);
    va_end(values);
}

static bool wait_for(int socket, short events, double deadline) {
    double left_ms = ceil((deadline - monotonic_seconds()) * 1000);
    struct pollfd watched = {.fd = socket, .events = events};
    return left_ms > 0 && poll(&watched, 1, left_ms < 1e9 ? (int)left_ms : -1) > 0;
}

static void set_option(int socket, int level, int name, int value) {
    setsockopt(socket, level, name, &value, sizeof value);
}

/* 0, or an errno. */
static int try_address(Stream *stream, const struct addrinfo *candidate) {
    if (stream->socket >= 0) close(stream->socket);
    stream->socket = socket(candidate->ai_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (stream->socket < 0) return errno;
    set_option(stream->socket, IPPROTO_TCP, TCP_NODELAY, 1);
    set_option(stream->socket, SOL_SOCKET, SO_KEEPALIVE, 1);
    set_option(stream->socket, IPPROTO_TCP, TCP_KEEPIDLE, KEEPALIVE_IDLE_SECONDS);
    set_option(stream->socket, IPPROTO_TCP, TCP_KEEPINTVL, KEEPALIVE_INTERVAL_SECONDS);
    if (connect(stream->socket, candidate->ai_addr, candidate->ai_addrlen) == 0) return 0;
    if (errno != EINPROGRESS) return errno;
    if (!wait_for(stream->socket, POLLOUT, monotonic_seconds() + HANDSHAKE_SECONDS)) {
        return ETIMEDOUT;
    }
    int fault = 0;
    socklen_t size = sizeof fault;
    return getsockopt(stream->socket, SOL_SOCKET, SO_ERROR, &fault, &size) == 0 ? fault : errno;
}

static bool connect_socket(Stream *stream, const Address *address) {
    struct addrinfo hints = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *found;
    int code = getaddrinfo(address->host, address->port, &hints, &found);
    if (code != 0) {
        stream_fail(stream, "cannot find the host: %s", gai_strerror(code));
        return false;
    }
    int fault = EHOSTUNREACH;
    for (struct addrinfo *next = found; next && fault; next = next->ai_next) {
        fault = try_address(stream, next);
    }
    freeaddrinfo(found);
    if (fault) {
        stream_fail(stream, "cannot connect: %s%s", strerror(fault),
                    fault == ECONNREFUSED ? " (is the server running?)" : "");
    }
    return fault == 0;
}

bool stream_open(Stream *stream, const Address *address, const char *ca_file) {
    *stream = (Stream){.socket = -1};
    if (!connect_socket(stream, address)) return false;
    if (!address->secure) return true;
    if (!tls_begin(stream, address->host, ca_file)) return false;
    double deadline = monotonic_seconds() + HANDSHAKE_SECONDS;
    for (short events; stream->fault[0] == '\0' && (events = tls_shake_hands(stream));) {
        if (!wait_for(stream->socket, events, deadline)) {
            stream_fail(stream, "the TLS handshake got no answer (does the server use TLS?)");
        }
    }
    return stream->fault[0] == '\0';
}

void stream_close(Stream *stream) {
    tls_end(stream->tls);
    if (stream->socket >= 0) close(stream->socket);
    buffer_free(&stream->input);
    buffer_free(&stream->output);
}

/* A failure is left for the next read to find, so that the server's last words are not lost. */
static size_t write_some(Stream *stream, const char *bytes, size_t length) {
    if (stream->tls) return tls_write(stream, bytes, length);
    ssize_t sent = send(stream->socket, bytes, length, MSG_NOSIGNAL);
    return sent > 0 ? (size_t)sent : 0;
}

static size_t read_some(Stream *stream, char *bytes, size_t length) {
    if (stream->tls) return tls_read(stream, bytes, length);
    ssize_t got = recv(stream->socket, bytes, length, 0);
    if (got == 0) stream_fail(stream, "the server closed the connection");
    if (got < 0 && errno != EAGAIN) stream_fail(stream, "connection lost: %s", strerror(errno));
    return got > 0 ? (size_t)got : 0;
}

static void flush(Stream *stream) {
    Buffer *output = &stream->output;
    while (stream->output_sent < output->length) {
        size_t at = stream->output_sent;
        size_t sent = write_some(stream, output->bytes + at, output->length - at);
        if (sent == 0) return;
        stream->output_sent += sent;
    }
    stream->output_sent = output->length = 0;
}

short stream_events(const Stream *stream) {
    return stream->output.length > 0 ? POLLIN | POLLOUT : POLLIN;
}

bool stream_exchange(Stream *stream, double deadline) {
    while (stream->fault[0] == '\0') {
        flush(stream);
        size_t got = read_some(stream, buffer_room(&stream->input, READ_BYTES), READ_BYTES);
        stream->input.length += got;
        if (got > 0) return true;
        if (stream->fault[0] || !wait_for(stream->socket, stream_events(stream), deadline)) break;
    }
    return false;
}
