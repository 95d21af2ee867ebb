/* Levelled logs on stderr, one line an entry. Any thread may log once log_configure has returned.
 */
#pragma once

#include "core/base/buffer.h"

typedef enum { LOG_ERROR, LOG_WARN, LOG_INFO, LOG_DEBUG } LogLevel;
typedef enum { LOG_TEXT, LOG_JSON } LogFormat;

/* In the order of the enums, and ended by NULL. */
extern const char *const log_level_names[];
extern const char *const log_format_names[];

void log_configure(LogLevel most_detailed, LogFormat format);

/* Escapes whatever could forge an entry or steer a terminal, so arguments may be clients' text. */
void log_write(LogLevel level, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* The same escaping, for other output. */
void log_append_printable(Buffer *line, const char *text);
/* For memory_on_exhaustion. */
void log_out_of_memory(size_t bytes);

#define log_error(...) log_write(LOG_ERROR, __VA_ARGS__)
#define log_warn(...) log_write(LOG_WARN, __VA_ARGS__)
#define log_info(...) log_write(LOG_INFO, __VA_ARGS__)
#define log_debug(...) log_write(LOG_DEBUG, __VA_ARGS__)
