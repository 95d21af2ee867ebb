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

/* Three decimals. The text is put together in registers and stored a word at a time. */

/* For each number below 1,000, its three digits, and above those the length that it has as a
 * fraction: with its point, and without trailing zeros. */
/* clang-format off */
#define ENTRY(n) ((uint32_t)(('0' + (n) / 100) | ('0' + (n) / 10 % 10) << 8 | ('0' + (n) % 10) << 16 | \
                             ((n) == 0 ? 0 : 4 - ((n) % 10 == 0) - ((n) % 100 == 0)) << 24))
#define TEN(each, n, step) each(n), each((n) + (step)), each((n) + 2 * (step)), each((n) + 3 * (step)), \
    each((n) + 4 * (step)), each((n) + 5 * (step)), each((n) + 6 * (step)), each((n) + 7 * (step)), \
    each((n) + 8 * (step)), each((n) + 9 * (step))
#define FIVE(n) ENTRY(n), ENTRY((n) + 1), ENTRY((n) + 2), ENTRY((n) + 3), ENTRY((n) + 4)
#define FIFTY(n) TEN(FIVE, n, 5)
static const uint32_t triples[1000] = {
    FIFTY(0),   FIFTY(50),  FIFTY(100), FIFTY(150), FIFTY(200), FIFTY(250), FIFTY(300),
    FIFTY(350), FIFTY(400), FIFTY(450), FIFTY(500), FIFTY(550), FIFTY(600), FIFTY(650),
    FIFTY(700), FIFTY(750), FIFTY(800), FIFTY(850), FIFTY(900), FIFTY(950)};
/* clang-format on */

#define SHORT_NUMBER_LIMIT 999999.0

/* A number below SHORT_NUMBER_LIMIT in size, as little-endian text. */
typedef struct {
    uint64_t whole; /* with its sign */
    uint32_t fraction;
    uint32_t whole_length, length;
} ShortNumber;

ALWAYS_INLINE ShortNumber shorten(double value) {
    /* NOLINTNEXTLINE(bugprone-incorrect-roundings): it is never negative */
    uint32_t scaled = (uint32_t)(fabs(value) * 1000 + 0.5), whole = scaled / 1000;
    uint32_t fraction = triples[scaled % 1000];
    uint64_t digits = (triples[whole / 1000] & 0xffffff) | (uint64_t)triples[whole % 1000] << 24;
    /* The last digit stays, even if it is a zero. */
    uint32_t zeros = (uint32_t)__builtin_ctzll((digits ^ 0x3030303030) | 1ULL << 40) / 8;
    ShortNumber number = {digits >> 8 * zeros, fraction << 8 | '.', 6 - zeros, 0};
    if (value < 0 && scaled != 0) {
        number.whole = number.whole << 8 | '-';
        number.whole_length++;
    }
    number.length = number.whole_length + (fraction >> 24);
    return number;
}

ALWAYS_INLINE char *store(char *cursor, ShortNumber number) {
    memcpy(cursor, &number.whole, sizeof number.whole);
    memcpy(cursor + number.whole_length, &number.fraction, sizeof number.fraction);
    return cursor + number.length;
}

char *json_format_thousandths(char *cursor, double value) {
    return fabs(value) < SHORT_NUMBER_LIMIT ? store(cursor, shorten(value))
                                            : json_format_fixed(cursor, value, 3);
}

/* One coordinate of a list of points. On level or straight track it repeats from point to point. */
typedef struct {
    double value;
    ShortNumber text;
} Column;

ALWAYS_INLINE char *format_in_column(char *cursor, Column *column, double value) {
    if (value != column->value) {
        if (!(fabs(value) < SHORT_NUMBER_LIMIT)) return json_format_fixed(cursor, value, 3);
        *column = (Column){value, shorten(value)};
    }
    return store(cursor, column->text);
}

void json_points(Buffer *out, const Point *points, size_t count) {
    Column x = {0, shorten(0)}, y = x, z = x;
    char *cursor = buffer_room(out, 2 + count * 3 * (JSON_NUMBER_BYTES + 2));
    *cursor++ = '[';
    for (const Point *point = points; point < points + count; point++) {
        *cursor++ = '[';
        cursor = format_in_column(cursor, &x, point->x);
        *cursor++ = ',';
        cursor = format_in_column(cursor, &y, point->y);
        *cursor++ = ',';
        cursor = format_in_column(cursor, &z, point->z);
        *cursor++ = ']';
        *cursor++ = ',';
    }
    cursor -= count > 0;
    *cursor++ = ']';
    out->length = (size_t)(cursor - out->bytes);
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
