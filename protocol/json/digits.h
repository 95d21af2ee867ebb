/* Numbers with three decimals, which are most of what a server writes. They are copied from tables
 * of the numbers below 1,000. Each entry is copied whole, and what follows overwrites the part of
 * it that does not count. */
#pragma once

#include <math.h>

#include "protocol/json/write.h"

typedef struct {
    char text[3];
    uint8_t length;
} Digits;

/* 50 is "50", of length 2. */
extern const Digits leading_digits[1000];
/* 50 is "050.". */
extern const char padded_digits[1000][4];
/* 50 is "050". Its length is that of ".05": with the point, and no trailing zeros. */
extern const Digits decimal_digits[1000];

ALWAYS_INLINE char *format_leading(char *cursor, size_t number) {
    memcpy(cursor, &leading_digits[number], sizeof(Digits));
    return cursor + leading_digits[number].length;
}

/* Leaves a decimal point at the cursor that it returns. */
ALWAYS_INLINE char *format_padded(char *cursor, size_t number) {
    memcpy(cursor, padded_digits[number], sizeof padded_digits[0]);
    return cursor + 3;
}

/* The cursor is at a decimal point, which is kept only if there are decimals. */
ALWAYS_INLINE char *format_decimals(char *cursor, const Digits *decimals) {
    memcpy(cursor + 1, decimals, sizeof *decimals);
    return cursor + decimals->length;
}

/* For a size that is not negative, and well within the range of the result. */
ALWAYS_INLINE int64_t round_to_thousandths(double size) {
    return (int64_t)(size * 1000 + 0.5); /* NOLINT(bugprone-incorrect-roundings) */
}

/* What json_format_fixed writes for three decimals, several times faster. */
ALWAYS_INLINE char *json_format_thousandths(char *cursor, double value) {
    if (!(fabs(value) < 999999)) return json_format_fixed(cursor, value, 3);
    uint32_t scaled = (uint32_t)round_to_thousandths(fabs(value));
    uint32_t whole = scaled / 1000, thousands = scaled / 1000000;
    if (value < 0 && scaled != 0) *cursor++ = '-';
    if (thousands == 0) {
        cursor = format_leading(cursor, whole);
        *cursor = '.';
    } else {
        cursor = format_padded(format_leading(cursor, thousands), whole - 1000 * thousands);
    }
    return format_decimals(cursor, &decimal_digits[scaled - 1000 * whole]);
}
