/* The key that signs tokens. */
#pragma once

#include "core/base/error.h"

#include <stddef.h>

enum {
    MAX_SECRET_BYTES = 4096,
    /* RFC 7518 wants a key as long as the hash. A shorter one can be guessed from any one token. */
    SAFE_SECRET_BYTES = 32,
};

typedef struct {
    unsigned char bytes[MAX_SECRET_BYTES];
    size_t length;
} Secret;

/* Takes the file's bytes, less a final newline (LF or CRLF). The error names the file. */
bool secret_read(Secret *secret, const char *path, RailError *error);
