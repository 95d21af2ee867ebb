/* Numbers are most of what a server writes, and the C library is slow with them. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "protocol/json/digits.h"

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

/* clang-format off */
#define DIGIT(n) (char)('0' + (n) % 10)
#define LEADING(n) {{DIGIT((n) > 99 ? (n) / 100 : (n) > 9 ? (n) / 10 : (n)), \
                     DIGIT((n) > 99 ? (n) / 10 : (n)), DIGIT(n)}, 1 + ((n) > 9) + ((n) > 99)}
#define PADDED(n) {DIGIT((n) / 100), DIGIT((n) / 10), DIGIT(n), '.'}
#define DECIMALS(n) {{DIGIT((n) / 100), DIGIT((n) / 10), DIGIT(n)}, \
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

const Digits leading_digits[1000] = {THOUSAND(LEADING)};
const char padded_digits[1000][4] = {THOUSAND(PADDED)};
const Digits decimal_digits[1000] = {THOUSAND(DECIMALS)};

void json_number(Buffer *out, double value) {
    json_end_at(out, json_format_thousandths(buffer_room(out, JSON_NUMBER_BYTES), value));
}

void json_fixed(Buffer *out, double value, int decimals) {
    if (decimals == 3) {
        json_number(out, value);
    } else {
        json_end_at(out, json_format_fixed(buffer_room(out, JSON_NUMBER_BYTES), value, decimals));
    }
}

void json_exact(Buffer *out, double value) {
    char digits[JSON_NUMBER_BYTES] = "0";
    for (int precision = 15; precision <= 17 && isfinite(value); precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        if (strtod(digits, NULL) == value) break;
    }
    json_raw(out, digits);
}
