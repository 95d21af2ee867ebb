#include "protocol/json/write.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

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

/* Writes the last `count` digits of `value`, two at a time. */
static char *format_digits(char *cursor, uint64_t value, int count) {
    static const char pairs[] = "00010203040506070809101112131415161718192021222324"
                                "25262728293031323334353637383940414243444546474849"
                                "50515253545556575859606162636465666768697071727374"
                                "75767778798081828384858687888990919293949596979899";
    int left = count;
    for (; left >= 2; left -= 2, value /= 100)
        memcpy(cursor + left - 2, pairs + value % 100 * 2, 2);
    if (left == 1) *cursor = (char)('0' + value % 10);
    return cursor + count;
}

static char *format_integer(char *cursor, uint64_t value) {
    int count = 1;
    for (uint64_t power = 10; count < 20 && value >= power; power *= 10) count++;
    return format_digits(cursor, value, count);
}

void json_integer(Buffer *out, uint64_t value) {
    char *start = buffer_room(out, JSON_NUMBER_BYTES);
    out->length += (size_t)(format_integer(start, value) - start);
}

char *json_format_fixed(char *cursor, double value, int decimals) {
    static const int64_t scales[JSON_MAX_DECIMALS + 1] = {
        1, 10, 100, 1000, 10000, 100000, 1000000, 10000000, 100000000, 1000000000};
    double size = fabs(value);
    if (!(size < 1e18)) {
        return cursor + snprintf(cursor, JSON_NUMBER_BYTES, "%.17g", isfinite(value) ? value : 0);
    }
    /* The two parts are scaled apart, so that a large number keeps its decimals. */
    int64_t whole = (int64_t)size;
    /* NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative */
    int64_t fraction = (int64_t)((size - (double)whole) * (double)scales[decimals] + 0.5);
    if (fraction == scales[decimals]) whole++, fraction = 0;
    if (value < 0 && (whole | fraction) != 0) *cursor++ = '-';
    cursor = format_integer(cursor, (uint64_t)whole);
    if (fraction == 0) return cursor;
    *cursor++ = '.';
    cursor = format_digits(cursor, (uint64_t)fraction, decimals);
    while (cursor[-1] == '0') cursor--;
    return cursor;
}

/* "000" to "999", and spare bytes so that any part of an entry can be copied as one word. */
/* clang-format off */
#define TEN(p) p "0" p "1" p "2" p "3" p "4" p "5" p "6" p "7" p "8" p "9"
#define HUNDRED(p) TEN(p "0") TEN(p "1") TEN(p "2") TEN(p "3") TEN(p "4") \
                   TEN(p "5") TEN(p "6") TEN(p "7") TEN(p "8") TEN(p "9")
static const char triples[] = HUNDRED("0") HUNDRED("1") HUNDRED("2") HUNDRED("3") HUNDRED("4")
                              HUNDRED("5") HUNDRED("6") HUNDRED("7") HUNDRED("8") HUNDRED("9") "  ";
/* clang-format on */

/* Writes the digits of a number below 1,000, less the first `skipped`. */
static char *format_triple(char *cursor, uint32_t value, uint32_t skipped) {
    memcpy(cursor, triples + 3 * value + skipped, 4);
    return cursor + 3 - skipped;
}

static char *format_leading_triple(char *cursor, uint32_t value) {
    return format_triple(cursor, value, (uint32_t)(value < 100) + (value < 10));
}

char *json_format_thousandths(char *cursor, double value) {
    if (!(fabs(value) < 999999)) return json_format_fixed(cursor, value, 3);
    /* NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative */
    uint32_t scaled = (uint32_t)(fabs(value) * 1000 + 0.5);
    uint32_t whole = scaled / 1000, fraction = scaled % 1000;
    *cursor = '-';
    cursor += value < 0 && scaled != 0;
    if (whole >= 1000) {
        cursor = format_triple(format_leading_triple(cursor, whole / 1000), whole % 1000, 0);
    } else {
        cursor = format_leading_triple(cursor, whole);
    }
    if (fraction == 0) return cursor;
    *cursor = '.';
    return format_triple(cursor + 1, fraction, 0) - (fraction % 10 == 0) - (fraction % 100 == 0);
}

void json_fixed(Buffer *out, double value, int decimals) {
    char *start = buffer_room(out, JSON_NUMBER_BYTES);
    char *end = decimals == 3 ? json_format_thousandths(start, value)
                              : json_format_fixed(start, value, decimals);
    out->length += (size_t)(end - start);
}

void json_exact(Buffer *out, double value) {
    char digits[JSON_NUMBER_BYTES] = "0";
    for (int precision = 15; precision <= 17 && isfinite(value); precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        if (strtod(digits, NULL) == value) break;
    }
    json_raw(out, digits);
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
