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

/* is_plain for eight bytes at once. Each term sets the top bit of some byte if any is of its kind.
 */
static bool are_plain(uint64_t word) {
    const uint64_t each = 0x0101010101010101;
    uint64_t control = word - ' ' * each, high = word | (word + each);
    uint64_t quote = (word ^ '"' * each) - each, backslash = (word ^ '\\' * each) - each;
    return ((control | high | quote | backslash) & 0x80 * each) == 0;
}

/* Copies four bytes from each end at a time. Going byte by byte, a branch on the length of each
 * name was mispredicted, and that took a twentieth of the time to stream a train. */
static bool copy_if_plain(char *room, const char *bytes, size_t length) {
    for (size_t at = 0; 2 * at < length; at += 4) {
        uint32_t front, back;
        memcpy(&front, bytes + at, 4);
        memcpy(&back, bytes + length - 4 - at, 4);
        if (!are_plain((uint64_t)front << 32 | back)) return false;
        memcpy(room + at, &front, 4);
        memcpy(room + length - 4 - at, &back, 4);
    }
    return true;
}

__attribute__((noinline)) static void write_escaped(Buffer *out, const char *bytes, size_t length) {
    json_raw(out, "\"");
    for (size_t at = 0; at < length;) {
        size_t start = at;
        while (at < length && is_plain(bytes[at])) at++;
        buffer_append(out, bytes + start, at - start);
        if (at == length) break;
        if (bytes[at] == '"' || bytes[at] == '\\') json_raw(out, "\\");
        at += write_character(out, bytes + at, length - at);
    }
    json_raw(out, "\"");
}

void json_string_bytes(Buffer *out, const char *bytes, size_t length) {
    char *room = buffer_room(out, length + 2);
    if (length >= 4 && copy_if_plain(room + 1, bytes, length)) {
        room[0] = room[length + 1] = '"';
        json_end_at(out, room + length + 2);
    } else {
        write_escaped(out, bytes, length);
    }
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
