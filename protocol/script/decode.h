/* Text files as editors really save them. */
#pragma once

#include "core/base/error.h"
#include "core/base/utf8.h"

/* Rewrites `text` as UTF-8 with no byte order mark, with LF for CRLF and CR, and with a NUL after
 * it, outside `length`. It may be UTF-8, or UTF-16 or UTF-32 of either byte order, with or without
 * a mark. For anything else, `*line` is where the fault lies, counted from 1. */
bool decode_text(Buffer *text, uint32_t *line, RailError *error);
