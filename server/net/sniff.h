/* Tells what a client speaks from its first bytes. */
#pragma once

#include <stddef.h>

typedef enum { SNIFF_NEED_MORE, SNIFF_TLS, SNIFF_HTTP, SNIFF_LINES } Sniffed;

/* Decides within 32 bytes, and by the end of the first line. */
Sniffed sniff(const char *bytes, size_t length);
