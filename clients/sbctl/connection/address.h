/* The parts of a server's URL. */
#pragma once

#include <stdbool.h>

#include "core/base/buffer.h"

typedef struct {
    bool secure, websocket;
    char host[256]; /* an IPv6 address has no brackets */
    char port[6];
    char authority[272]; /* as written, for the Host header */
    char path[1024];
} Address;

/* NULL, or what is wrong with the URL. With no scheme it is tcp://. */
const char *address_parse(const char *url, Address *address);
/* Appends the URL with nothing left to sbctl's own defaults. Leaves a NUL outside `length`. */
void address_spell_out(const Address *address, Buffer *url);
