#include "protocol/script/decode.h"

enum { BYTE_ORDER_MARK = 0xfeff };

typedef struct {
    const char *name;
    size_t unit_bytes;
    bool big_endian;
} Encoding;

static uint32_t read_unit(const char *bytes, const Encoding *encoding) {
    uint32_t unit = 0;
    for (size_t i = 0; i < encoding->unit_bytes; i++) {
        unit = unit << 8 | (uint8_t)bytes[encoding->big_endian ? i : encoding->unit_bytes - 1 - i];
    }
    return unit;
}

/* Without a mark, the zero bytes of a first ASCII character give the encoding away. */
static const Encoding *detect(const Buffer *text) {
    static const Encoding utf8 = {"UTF-8", 1, false};
    static const Encoding wide[] = {
        {"UTF-32", 4, false}, {"UTF-32", 4, true}, {"UTF-16", 2, false}, {"UTF-16", 2, true}};
    for (size_t i = 0; i < sizeof wide / sizeof *wide; i++) {
        if (text->length < wide[i].unit_bytes) continue;
        uint32_t first = read_unit(text->bytes, &wide[i]);
        if (first == BYTE_ORDER_MARK || (first > 0 && first < 0x80)) return &wide[i];
    }
    return &utf8;
}

/* The number of bytes that the character takes, or 0 if it is malformed. */
static size_t read_point(const char *bytes, size_t length, const Encoding *encoding,
                         uint32_t *point) {
    if (encoding->unit_bytes == 1) return decode_utf8(bytes, length, point);
    if (length < encoding->unit_bytes) return 0;
    *point = read_unit(bytes, encoding);
    if (is_character(*point)) return encoding->unit_bytes;
    if (encoding->unit_bytes != 2 || length < 4) return 0;
    *point = join_surrogates(*point, read_unit(bytes + 2, encoding));
    return *point != 0 ? 4 : 0;
}

static bool transcode(const Buffer *text, Buffer *plain, uint32_t *line, RailError *error) {
    const Encoding *encoding = detect(text);
    uint32_t point = 0, previous = '\n';
    for (size_t at = 0, size; at < text->length; at += size, previous = point) {
        size = read_point(text->bytes + at, text->length - at, encoding, &point);
        if (size == 0) {
            return rail_fail(error, RAIL_PARSE_ERROR, "",
                             "the text is not valid %s; save the file as UTF-8", encoding->name);
        }
        if (point == 0) {
            return rail_fail(error, RAIL_PARSE_ERROR, "", "a zero byte: this is not a text file");
        }
        /* Files that were joined with `cat` have a mark at the start of each. */
        bool is_mark =
            point == BYTE_ORDER_MARK && (previous == '\n' || previous == '\r' || previous == point);
        if (is_mark || (point == '\n' && previous == '\r')) continue;
        utf8_append(plain, point == '\r' ? '\n' : point);
        *line += point == '\r' || point == '\n';
    }
    return true;
}

bool decode_text(Buffer *text, uint32_t *line, RailError *error) {
    Buffer plain = {0};
    buffer_room(&plain, text->length + 4);
    *line = 1;
    bool decoded = transcode(text, &plain, line, error);
    *buffer_room(&plain, 1) = '\0';
    buffer_free(decoded ? text : &plain);
    if (decoded) *text = plain;
    return decoded;
}
