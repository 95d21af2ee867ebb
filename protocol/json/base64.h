/* Bytes inside JSON. */
#pragma once

#include <stdbool.h>

#include "core/base/buffer.h"

/* Appends a whole JSON string. */
void base64_append_quoted(Buffer *json, const char *bytes, size_t length);
/* Appends the bytes. False, with nothing appended, if the text is not base64. */
bool base64_append_decoded(Buffer *bytes, const char *text);
