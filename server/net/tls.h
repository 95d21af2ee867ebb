/* The server's side of TLS 1.2 and later, from one buffer to another. I/O thread only. */
#pragma once

#include "core/base/buffer.h"
#include "core/base/error.h"

/* A certificate and its key. Each Tls keeps the one that it began with alive. */
typedef struct TlsIdentity TlsIdentity;
typedef struct Tls Tls;

/* NULL, with an error that names the file at fault. */
TlsIdentity *tls_identity_load(const char *cert_path, const char *key_path, RailError *error);
void tls_identity_release(TlsIdentity *identity);

/* Whatever must go to the client is appended to `sealed_output`, which outlives the Tls. */
Tls *tls_create(TlsIdentity *identity, Buffer *sealed_output);
void tls_destroy(Tls *tls);

bool tls_is_established(const Tls *tls);

/* Keeps bytes from the client for tls_open. */
void tls_feed(Tls *tls, const char *bytes, size_t length);

typedef enum { TLS_OPEN, TLS_ENDED, TLS_FAILED } TlsStatus;

/* Advances the handshake, and appends to `plain` all that can be decrypted. */
TlsStatus tls_open(Tls *tls, Buffer *plain, RailError *error);
/* Does nothing before the handshake is over or after a failure. */
void tls_seal(Tls *tls, const char *bytes, size_t length);
void tls_end(Tls *tls);
