#include "clients/sbctl/report.h"

#include <stdarg.h>
#include <stdio.h>

#include "protocol/script/decode.h"

enum { MAX_MESSAGE_BYTES = 2048 };

static bool is_printable(uint32_t point) {
    bool control = point < 0x20 || (point >= 0x7f && point < 0xa0);
    bool reorders = (point >= 0x2028 && point <= 0x202e) || (point >= 0x2066 && point <= 0x2069);
    return !control && !reorders;
}

void append_printable(Buffer *output, const char *text) {
    for (const char *end = text + strlen(text); text < end;) {
        uint32_t point;
        size_t size = decode_utf8(text, (size_t)(end - text), &point);
        if (size == 0) {
            buffer_append_text(output, "\xef\xbf\xbd");
        } else if (is_printable(point)) {
            buffer_append(output, text, size);
        } else {
            buffer_printf(output, "\\u%04x", point);
        }
        text += size ? size : 1;
    }
    *buffer_room(output, 1) = '\0';
}

void print_printable(const char *text) {
    Buffer line = {0};
    append_printable(&line, text);
    puts(line.bytes);
    buffer_free(&line);
}

static void print_line(const char *source, uint32_t line, const char *message) {
    Buffer text = {0};
    append_printable(&text, source);
    if (line > 0) buffer_printf(&text, ":%u", line);
    buffer_append_text(&text, ": ");
    append_printable(&text, message);
    fprintf(stderr, "%s\n", text.bytes);
    buffer_free(&text);
}

void report(const char *format, ...) {
    char message[MAX_MESSAGE_BYTES];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    print_line("sbctl", 0, message);
}

void report_at(const char *file, uint32_t line, const char *format, ...) {
    char message[MAX_MESSAGE_BYTES];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    print_line(file, line, message);
}
