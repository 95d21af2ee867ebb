/* Characters as UTF-8. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "core/base/buffer.h"

/* False for half of a surrogate pair, and for what lies beyond Unicode. */
static inline bool is_character(uint32_t point) {
    return point <= 0x10ffff && (point < 0xd800 || point > 0xdfff);
}

/* The character that a UTF-16 surrogate pair stands for, or 0 if these are not one. */
uint32_t join_surrogates(uint32_t high, uint32_t low);

/* The length of the well-formed sequence that starts `bytes`, or 0. `available` is not 0. */
size_t utf8_sequence_length(const char *bytes, size_t available);
/* The same, with the character that it holds. */
size_t decode_utf8(const char *bytes, size_t available, uint32_t *point);
/* The control character (C0, DEL or C1) that a well-formed sequence holds, or -1. */
int utf8_control_code(const char *sequence);

void utf8_append(Buffer *text, uint32_t point);
