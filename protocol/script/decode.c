#include "protocol/script/decode.h"

enum { BYTE_ORDER_MARK = 0xfeff, LAST_POINT = 0x10ffff };

typedef struct {
    const char *name;
    size_t unit_bytes;
    bool big_endian;
} Encoding;

static bool is_scalar(uint32_t point) {
    return point <= LAST_POINT && (point < 0xd800 || point > 0xdfff);
}

size_t decode_utf8(const char *bytes, size_t length, uint32_t *point) {
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    uint32_t first = (uint8_t)bytes[0];
    *point = first;
    if (first < 0x80) return 1;
    size_t more = (size_t)(first >= 0xc0) + (first >= 0xe0) + (first >= 0xf0);
    if (more == 0 || first >= 0xf8 || more >= length) return 0;
    *point &= 0x3fU >> more;
    for (size_t i = 1; i <= more; i++) {
        if (((uint8_t)bytes[i] & 0xc0) != 0x80) return 0;
        *point = *point << 6 | ((uint8_t)bytes[i] & 0x3f);
    }
    return *point >= least[more] && is_scalar(*point) ? more + 1 : 0;
}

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
    if (is_scalar(*point)) return encoding->unit_bytes;
    if (encoding->unit_bytes != 2 || *point >= 0xdc00 || length < 4) return 0;
    uint32_t low = read_unit(bytes + 2, encoding);
    if (low < 0xdc00 || low > 0xdfff) return 0;
    *point = 0x10000 + ((*point - 0xd800) << 10 | (low - 0xdc00));
    return 4;
}

static void append_utf8(Buffer *text, uint32_t point) {
    static const uint8_t lead[] = {0, 0xc0, 0xe0, 0xf0};
    size_t more = (size_t)(point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
    char *bytes = buffer_room(text, 4);
    for (size_t i = more; i > 0; i--, point >>= 6) bytes[i] = (char)(0x80 | (point & 0x3f));
    bytes[0] = (char)(lead[more] | point);
    text->length += more + 1;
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
        append_utf8(plain, point == '\r' ? '\n' : point);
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
