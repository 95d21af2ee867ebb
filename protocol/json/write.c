#include "protocol/json/write.h"

/* Writes the character that starts `bytes`, and returns how many bytes it took. */
static size_t write_character(Buffer *out, const char *bytes, size_t available) {
    size_t length = utf8_sequence_length(bytes, available);
    if (length == 0) {
        json_raw(out, "\xef\xbf\xbd");
        return 1;
    }
    int control = utf8_control_code(bytes);
    if (control >= 0) {
        buffer_printf(out, "\\u%04x", (unsigned)control);
    } else {
        buffer_append(out, bytes, length);
    }
    return length;
}

static bool is_plain(char byte) {
    return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
}

void json_string_bytes(Buffer *out, const char *bytes, size_t length) {
    /* Most strings are short and plain, and this loop is all that they need. */
    char *room = buffer_room(out, length + 2);
    size_t at = 0;
    room[0] = '"';
    for (; at < length && is_plain(bytes[at]); at++) room[at + 1] = bytes[at];
    room[at + 1] = '"';
    out->length += at + 1 + (at == length);
    if (at == length) return;
    while (at < length) {
        size_t start = at;
        while (at < length && is_plain(bytes[at])) at++;
        buffer_append(out, bytes + start, at - start);
        if (at == length) break;
        if (bytes[at] == '"' || bytes[at] == '\\') json_raw(out, "\\");
        at += write_character(out, bytes + at, length - at);
    }
    json_raw(out, "\"");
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
