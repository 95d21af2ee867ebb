#include "protocol/json/write.h"

/* Writes the character that starts `bytes`, and says how many bytes it took. */
static char *format_character(char *cursor, const char *bytes, size_t available, size_t *taken) {
    static const char hex[] = "0123456789abcdef";
    size_t length = utf8_sequence_length(bytes, available);
    *taken = length > 0 ? length : 1;
    if (length == 0) return json_format_raw(cursor, "\xef\xbf\xbd");
    int control = utf8_control_code(bytes);
    if (control >= 0) {
        cursor = json_format_raw(cursor, "\\u00");
        *cursor++ = hex[control / 16];
        *cursor++ = hex[control % 16];
        return cursor;
    }
    return (char *)memcpy(cursor, bytes, length) + length;
}

char *json_format_string(char *cursor, const char *bytes, size_t length) {
    *cursor++ = '"';
    for (size_t at = 0, taken; at < length; at += taken) {
        taken = 1;
        if (byte_is_plain(bytes[at])) {
            *cursor++ = bytes[at];
        } else {
            if (bytes[at] == '"' || bytes[at] == '\\') *cursor++ = '\\';
            cursor = format_character(cursor, bytes + at, length - at, &taken);
        }
    }
    return json_format_raw(cursor, "\"");
}

void json_string_bytes(Buffer *out, const char *bytes, size_t length) {
    size_t room = length + 2;
    for (size_t at = 0; at < length; at++)
        room += byte_is_plain(bytes[at]) ? 0 : JSON_ESCAPE_BYTES - 1;
    json_end_at(out, json_format_string(buffer_room(out, room), bytes, length));
}

void json_string(Buffer *out, const char *text) {
    json_string_bytes(out, text, strlen(text));
}

void json_name(Buffer *out, const char *name) {
    json_item(out);
    json_string(out, name);
    json_raw(out, ":");
}

void json_bool(Buffer *out, bool value) {
    json_raw(out, value ? "true" : "false");
}

/* Returns how many bytes it took. */
static size_t write_character(Buffer *out, const char *bytes, size_t available) {
    size_t taken;
    json_end_at(out,
                format_character(buffer_room(out, JSON_ESCAPE_BYTES), bytes, available, &taken));
    return taken;
}

/* Copies the escape at that offset, and returns how many bytes it took. */
static size_t compact_escape(Buffer *out, JsonSlice text, size_t at) {
    const uint32_t first_past_controls = 0xa0;
    uint32_t point;
    size_t length = json_read_escape(text, at, &point);
    if (length > 0 && point >= first_past_controls && is_character(point)) {
        utf8_append(out, point);
        return length;
    }
    buffer_append(out, text.bytes + at, 2);
    return 2;
}

void json_compact(Buffer *out, JsonSlice text) {
    for (size_t at = json_skip_space(text, 0); at < text.length; at = json_skip_space(text, at)) {
        size_t end = text.bytes[at] == '"' ? json_skip_value(text, at) : at + 1;
        while (at < end) {
            at += text.bytes[at] == '\\' ? compact_escape(out, text, at)
                                         : write_character(out, text.bytes + at, end - at);
        }
    }
}
