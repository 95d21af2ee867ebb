/* Numbers are most of what a server writes, and the C library is slow with them. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "protocol/json/write.h"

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
    json_end_at(out, format_integer(buffer_room(out, JSON_NUMBER_BYTES), value));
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

/* Three decimals, from tables of the numbers below 1,000. Each entry is copied whole, and what
 * follows overwrites the part of it that does not count. */

typedef struct {
    char text[7];
    uint8_t length;
} Digits;

/* clang-format off */
#define DIGIT(n) (char)('0' + (n) % 10)
#define LEADING(n) {{DIGIT((n) > 99 ? (n) / 100 : (n) > 9 ? (n) / 10 : (n)), \
                     DIGIT((n) > 99 ? (n) / 10 : (n)), DIGIT(n)}, 1 + ((n) > 9) + ((n) > 99)}
#define FRACTION(n) {{'.', DIGIT((n) / 100), DIGIT((n) / 10), DIGIT(n)}, \
                     (n) == 0 ? 0 : 4 - ((n) % 10 == 0) - ((n) % 100 == 0)}
#define TEN(entry, n) entry(n), entry((n) + 1), entry((n) + 2), entry((n) + 3), entry((n) + 4), \
    entry((n) + 5), entry((n) + 6), entry((n) + 7), entry((n) + 8), entry((n) + 9)
#define HUNDRED(entry, n) TEN(entry, n), TEN(entry, (n) + 10), TEN(entry, (n) + 20), \
    TEN(entry, (n) + 30), TEN(entry, (n) + 40), TEN(entry, (n) + 50), TEN(entry, (n) + 60), \
    TEN(entry, (n) + 70), TEN(entry, (n) + 80), TEN(entry, (n) + 90)
#define THOUSAND(entry) HUNDRED(entry, 0), HUNDRED(entry, 100), HUNDRED(entry, 200), \
    HUNDRED(entry, 300), HUNDRED(entry, 400), HUNDRED(entry, 500), HUNDRED(entry, 600), \
    HUNDRED(entry, 700), HUNDRED(entry, 800), HUNDRED(entry, 900)
/* clang-format on */

static const Digits leading[1000] = {THOUSAND(LEADING)};    /* 50 is "50" */
static const Digits fractions[1000] = {THOUSAND(FRACTION)}; /* 50 is ".05", padded with "0" */

ALWAYS_INLINE char *copy_digits(char *cursor, const Digits *digits) {
    memcpy(cursor, digits, sizeof *digits);
    return cursor + digits->length;
}

ALWAYS_INLINE char *format_thousandths(char *cursor, double value) {
    if (!(fabs(value) < 999999)) return json_format_fixed(cursor, value, 3);
    /* NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative */
    uint32_t scaled = (uint32_t)(fabs(value) * 1000 + 0.5), whole = scaled / 1000;
    if (value < 0 && scaled != 0) *cursor++ = '-';
    if (whole < 1000) {
        cursor = copy_digits(cursor, &leading[whole]);
    } else {
        cursor = copy_digits(cursor, &leading[whole / 1000]);
        memcpy(cursor, fractions[whole % 1000].text + 1, 4);
        cursor += 3;
    }
    return copy_digits(cursor, &fractions[scaled % 1000]);
}

char *json_format_thousandths(char *cursor, double value) {
    return format_thousandths(cursor, value);
}

void json_number(Buffer *out, double value) {
    json_end_at(out, format_thousandths(buffer_room(out, JSON_NUMBER_BYTES), value));
}

/* One coordinate of the first point in a list, as text with what follows it. Along a level or
 * straight track the other points repeat it. */
typedef struct {
    double value;
    size_t length;
    char text[JSON_NUMBER_BYTES];
} Column;

ALWAYS_INLINE void begin_column(Column *column, double value, const char *separator) {
    char *end = json_format_raw(format_thousandths(column->text, value), separator);
    column->value = value;
    column->length = (size_t)(end - column->text);
}

ALWAYS_INLINE char *format_in_column(char *cursor, const Column *column, double value,
                                     const char *separator) {
    if (value != column->value)
        return json_format_raw(format_thousandths(cursor, value), separator);
    memcpy(cursor, column->text, sizeof column->text);
    return cursor + column->length;
}

void json_points(Buffer *out, const Point *points, size_t count) {
    if (count == 0) {
        json_raw(out, "[]");
        return;
    }
    Column x, y, z;
    begin_column(&x, points->x, ",");
    begin_column(&y, points->y, ",");
    begin_column(&z, points->z, "],[");
    char *cursor = json_format_raw(buffer_room(out, 2 + count * 3 * JSON_NUMBER_BYTES), "[[");
    for (const Point *point = points; point < points + count; point++) {
        cursor = format_in_column(cursor, &x, point->x, ",");
        cursor = format_in_column(cursor, &y, point->y, ",");
        cursor = format_in_column(cursor, &z, point->z, "],[");
    }
    json_end_at(out, json_format_raw(cursor - strlen(",["), "]"));
}

void json_fixed(Buffer *out, double value, int decimals) {
    char *start = buffer_room(out, JSON_NUMBER_BYTES);
    json_end_at(out, decimals == 3 ? json_format_thousandths(start, value)
                                   : json_format_fixed(start, value, decimals));
}

void json_exact(Buffer *out, double value) {
    char digits[JSON_NUMBER_BYTES] = "0";
    for (int precision = 15; precision <= 17 && isfinite(value); precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        if (strtod(digits, NULL) == value) break;
    }
    json_raw(out, digits);
}
