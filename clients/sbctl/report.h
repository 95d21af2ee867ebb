/* Messages for a person. Whatever a file or a server put in them cannot drive the terminal. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "core/base/buffer.h"

/* Prints "sbctl: MESSAGE" as one line on stderr. */
void report(const char *format, ...) __attribute__((format(printf, 1, 2)));
/* Prints "FILE:LINE: MESSAGE", or "FILE: MESSAGE" if `line` is 0. */
void report_at(const char *file, uint32_t line, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Reports and is false, for `return report_failure(format, ...)`. */
#define report_failure(...) (report(__VA_ARGS__), false)

/* Appends `text`, with control characters and those that reorder a line as \uXXXX, and malformed
 * bytes as U+FFFD. JSON on one line keeps its meaning. Leaves a NUL outside `length`. */
void append_printable(Buffer *output, const char *text);
/* Prints the same as one line on stdout. */
void print_printable(const char *text);
