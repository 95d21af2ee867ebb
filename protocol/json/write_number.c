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
    uint32_t scaled = (uint32_t)(fabs(value) * 1000 + 0.5);
    uint32_t whole = scaled / 1000, thousands = scaled / 1000000;
    if (value < 0 && scaled != 0) *cursor++ = '-';
    if (thousands == 0) {
        cursor = copy_digits(cursor, &leading[whole]);
    } else {
        cursor = copy_digits(cursor, &leading[thousands]);
        memcpy(cursor, fractions[whole - 1000 * thousands].text + 1, 4);
        cursor += 3;
    }
    return copy_digits(cursor, &fractions[scaled - 1000 * whole]);
}

char *json_format_thousandths(char *cursor, double value) {
    return format_thousandths(cursor, value);
}

void json_number(Buffer *out, double value) {
    json_end_at(out, format_thousandths(buffer_room(out, JSON_NUMBER_BYTES), value));
}

/* Lists of points. On level track they all have the same z, and along a grid line the same x or y.
 * Such a coordinate is formatted once, into the text that joins one point to the next. */

typedef enum { AXIS_X, AXIS_Y, AXIS_Z } Axis;

enum { JOINT_BYTES = 32 };
/* Two coordinates smaller than this fit in a joint. */
#define LARGEST_IN_JOINT 9e7

ALWAYS_INLINE double coordinate(const Point *point, Axis axis) {
    return axis == AXIS_X ? point->x : axis == AXIS_Y ? point->y : point->z;
}

ALWAYS_INLINE bool is_shared(const Point *points, size_t count, Axis axis) {
    double first = coordinate(points, axis);
    for (size_t i = count - 1; i > 0; i--) {
        if (coordinate(&points[i], axis) != first) return false;
    }
    return fabs(first) < LARGEST_IN_JOINT;
}

/* The coordinates before `first` and after `last` are shared. It is inlined for each case, so that
 * the loop keeps all that it needs in registers. Returns the end, after a spare ",[". */
ALWAYS_INLINE char *format_points(char *cursor, const Point *points, size_t count, Axis first,
                                  Axis last) {
    char text[JOINT_BYTES + JSON_NUMBER_BYTES], joint[JOINT_BYTES], *end = text;
    if (last < AXIS_Y) end = json_format_thousandths(json_format_raw(end, ","), points->y);
    if (last < AXIS_Z) end = json_format_thousandths(json_format_raw(end, ","), points->z);
    const char *lead = end = json_format_raw(end, "],[");
    if (first > AXIS_X) end = json_format_raw(json_format_thousandths(end, points->x), ",");
    size_t joint_length = (size_t)(end - text), lead_length = (size_t)(end - lead);
    memcpy(joint, text, JOINT_BYTES);
    memcpy(cursor, lead, JOINT_BYTES);
    cursor += lead_length;
    for (const Point *point = points; point < points + count; point++) {
        cursor = format_thousandths(cursor, coordinate(point, first));
        if (first < AXIS_Y && last >= AXIS_Y)
            cursor = format_thousandths(json_format_raw(cursor, ","), point->y);
        if (last == AXIS_Z) cursor = format_thousandths(json_format_raw(cursor, ","), point->z);
        memcpy(cursor, joint, JOINT_BYTES);
        cursor += joint_length;
    }
    return cursor - lead_length;
}

void json_points(Buffer *out, const Point *points, size_t count) {
    if (count == 0) {
        json_raw(out, "[]");
        return;
    }
    char *cursor = json_format_raw(buffer_room(out, (count + 1) * 3 * JSON_NUMBER_BYTES), "[[");
    if (!is_shared(points, count, AXIS_Z)) {
        cursor = format_points(cursor, points, count, AXIS_X, AXIS_Z);
    } else if (is_shared(points, count, AXIS_Y)) {
        cursor = format_points(cursor, points, count, AXIS_X, AXIS_X);
    } else if (is_shared(points, count, AXIS_X)) {
        cursor = format_points(cursor, points, count, AXIS_Y, AXIS_Y);
    } else {
        cursor = format_points(cursor, points, count, AXIS_X, AXIS_Y);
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
