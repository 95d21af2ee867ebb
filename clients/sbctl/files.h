/* Reading whole files. "-" is standard input. Failures are reported here. */
#pragma once

#include <stdbool.h>

#include "core/base/buffer.h"

/* What messages call the file. */
const char *file_label(const char *path);
/* Fills an empty buffer, which the caller frees either way. A NUL follows, outside `length`. */
bool file_read(const char *path, size_t max_bytes, Buffer *bytes);
/* The same, then decode_text. */
bool file_read_text(const char *path, size_t max_bytes, Buffer *text);
