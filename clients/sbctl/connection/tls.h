/* The client's side of TLS 1.2 or later, with mbedtls 2.28 or 3.6. Faults go to the stream. */
#pragma once

#include "clients/sbctl/connection/stream.h"

/* Sets `stream->tls`, even if it fails. The certificate must be valid for `host`. */
bool tls_begin(Stream *stream, const char *host, const char *ca_file);
/* 0 once the handshake has ended, well or badly; else what poll() should wait for. */
short tls_shake_hands(Stream *stream);
/* Each returns the bytes moved: 0 if the socket is not ready, or after a fault. */
size_t tls_read(Stream *stream, char *bytes, size_t length);
size_t tls_write(Stream *stream, const char *bytes, size_t length);
void tls_end(Tls *tls);
