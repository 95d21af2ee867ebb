/* Bytes to and from a socket that never blocks, in plain or through TLS. */
#pragma once

#include "clients/sbctl/clock.h"
#include "clients/sbctl/connection/address.h"
#include "core/base/buffer.h"

typedef struct Tls Tls;

typedef struct {
    int socket;
    Tls *tls; /* NULL in plain */
    Buffer input, output;
    size_t output_sent;
    char fault[640]; /* the first thing that went wrong; empty until then */
} Stream;

/* Close the stream either way. With no `ca_file`, the system's authorities are trusted. */
bool stream_open(Stream *stream, const Address *address, const char *ca_file);
void stream_close(Stream *stream);

/* Sends `output` and waits until `input` has grown. False at the deadline, on a signal, or once
 * there is a fault. */
bool stream_exchange(Stream *stream, double deadline);
/* What poll() should wait for. */
short stream_events(const Stream *stream);
void stream_fail(Stream *stream, const char *format, ...) __attribute__((format(printf, 2, 3)));

#define HANDSHAKE_SECONDS 10.0
