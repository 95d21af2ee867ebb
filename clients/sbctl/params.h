/* A method's parameters, as the command line gives them. */
#pragma once

#include <stdbool.h>

#include "core/base/buffer.h"

/* `operand` is JSON, or "-" for standard input. Appends it on one line, since a line break would
 * end the request. A mistake is reported here. */
bool params_read(const char *operand, Buffer *params);
