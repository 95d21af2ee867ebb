#include "protocol/json/write.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The control character (C0, DEL or C1) that a well-formed sequence holds, or -1. */
static int control_code(const char *sequence) {
    unsigned char first = (unsigned char)sequence[0];
    if (first < ' ' || first == 0x7f) return first;
    return first == 0xc2 && (unsigned char)sequence[1] < 0xa0 ? (unsigned char)sequence[1] : -1;
}

/* Writes the character that starts `bytes`, and returns how many bytes it took. */
static size_t write_character(Buffer *out, const char *bytes, size_t available) {
    size_t length = utf8_sequence_length(bytes, available);
    if (length == 0) {
        json_raw(out, "\xef\xbf\xbd");
        return 1;
    }
    int control = control_code(bytes);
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

void json_fixed(Buffer *out, double value, int decimals) {
    char *start = buffer_room(out, JSON_NUMBER_BYTES);
    out->length += (size_t)(json_format_fixed(start, value, decimals) - start);
}

void json_exact(Buffer *out, double value) {
    char digits[JSON_NUMBER_BYTES] = "0";
    for (int precision = 15; precision <= 17 && isfinite(value); precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        if (strtod(digits, NULL) == value) break;
    }
    json_raw(out, digits);
}

void json_compact(Buffer *out, JsonSlice text) {
    for (size_t at = json_skip_space(text, 0); at < text.length; at = json_skip_space(text, at)) {
        size_t end = text.bytes[at] == '"' ? json_skip_value(text, at) : at + 1;
        while (at < end) at += write_character(out, text.bytes + at, end - at);
    }
}
