#include "core/base/error.h"

#include <stdarg.h>
#include <stdio.h>

void rail_describe(RailError *error, RailReason reason, const char *path, const char *format, ...) {
    error->reason = reason;
    error->train[0] = '\0';
    error->why.cause = 0;
    snprintf(error->path, sizeof error->path, "%s", path ? path : "");
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}
