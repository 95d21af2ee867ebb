/* Whether clients need a token, and the secret that signs it. */
#pragma once

#include "protocol/token/token.h"
#include "server/options.h"

/* Nothing in it changes once the server is running, so every thread may then read it. */
typedef struct {
    bool needs_token; /* else every client is an admin */
    bool own_secret;  /* none was given, so the server makes one */
    Secret secret;
} Gate;

/* Reads --secret-file, if it is given. */
bool gate_init(Gate *gate, const Options *options, bool on_loopback, RailError *error);

/* Reads or makes the server's own secret, if it needs one. `folder` is the data folder, which this
 * process must have locked, or NULL to keep the secret in memory. */
bool gate_settle_secret(Gate *gate, const char *folder, RailError *error);

enum { FIRST_TOKEN_MINUTES = 60 };

/* A short-lived admin token, with which an operator first gets in. */
void gate_first_token(const Gate *gate, Buffer *token);
