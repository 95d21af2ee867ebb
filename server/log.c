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

static void append_printable(Buffer *line, const char *text) {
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

void log_write(LogLevel level, const char *format, ...) {
    if (level > log_level) return;
    char message[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);

    Buffer line = {0};
    if (log_format == LOG_JSON) {
        json_raw(&line, "{\"time\":\"");
        append_time(&line);
        json_raw(&line, "\"");
        json_put_string(&line, "level", log_level_names[level]);
        json_put_string(&line, "message", message);
        json_raw(&line, "}");
    } else {
        append_time(&line);
        buffer_printf(&line, " %-5s ", log_level_names[level]);
        append_printable(&line, message);
    }
    buffer_append_text(&line, "\n");
    fwrite(line.bytes, 1, line.length, stderr);
    buffer_free(&line);
}
