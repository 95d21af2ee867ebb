#include "server/log.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>

#include "protocol/json/write.h"

const char *const log_level_names[] = {"error", "warn", "info", "debug", NULL};
const char *const log_format_names[] = {"text", "json", NULL};

static LogLevel log_level = LOG_INFO;
static LogFormat log_format = LOG_TEXT;

void log_configure(LogLevel most_detailed, LogFormat format) {
    log_level = most_detailed;
    log_format = format;
}

static void append_time(Buffer *line) {
    struct timespec now;
    struct tm utc;
    char seconds[32];
    clock_gettime(CLOCK_REALTIME, &now);
    strftime(seconds, sizeof seconds, "%Y-%m-%dT%H:%M:%S", gmtime_r(&now.tv_sec, &utc));
    buffer_printf(line, "%s.%03ldZ", seconds, now.tv_nsec / 1000000);
}

void log_append_printable(Buffer *line, const char *text) {
    for (size_t left = strlen(text), length; left > 0; text += length, left -= length) {
        length = utf8_sequence_length(text, left);
        if (length == 0 || utf8_control_code(text) >= 0) {
            buffer_printf(line, "\\x%02x", (unsigned char)*text);
            length = 1;
        } else {
            buffer_append(line, text, length);
        }
    }
}

static void append_entry(Buffer *line, LogLevel level, const char *message) {
    if (log_format == LOG_JSON) {
        json_raw(line, "{\"time\":\"");
        append_time(line);
        json_raw(line, "\"");
        json_put_string(line, "level", log_level_names[level]);
        json_put_string(line, "message", message);
        json_raw(line, "}");
    } else {
        append_time(line);
        buffer_printf(line, " %-5s ", log_level_names[level]);
        log_append_printable(line, message);
    }
    buffer_append_text(line, "\n");
}

void log_out_of_memory(size_t bytes) {
    /* The entry fits in this room, so the buffer never grows. */
    char message[128], room[1024];
    Buffer line = {.bytes = room, .capacity = sizeof room};
    snprintf(message, sizeof message,
             "out of memory: %zu more bytes could not be had, so the server ends", bytes);
    append_entry(&line, LOG_ERROR, message);
    fwrite(line.bytes, 1, line.length, stderr);
}

void log_write(LogLevel level, const char *format, ...) {
    if (level > log_level) return;
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    Buffer line = {0};
    append_entry(&line, level, message);
    fwrite(line.bytes, 1, line.length, stderr);
    buffer_free(&line);
}
