/* The Origin and Host checks, which keep other people's web pages away from the server. */
#pragma once

#include "server/options.h"

/* The origin as a browser would send it, for the caller to free, or NULL if `text` is not one. */
char *origin_normalize(const char *text, size_t length);

/* Whether the page is on loopback, is the server's own, or is listed. `host` may be NULL. */
bool origin_is_welcome(const char *origin, const char *host, const TextList *allowed);

/* `host` is a Host header: a name or address, with or without a port. Nothing is looked up. */
bool host_is_loopback(const char *host);
