/* On level track all bogies have the same z, and along a grid line the same x or y. What they share
 * is formatted once, into the separator: the text from the last coordinate that varies in one point
 * to the first in the next. */
#pragma once

#include "core/read.h"
#include "protocol/json/write.h"

typedef enum { AXIS_X, AXIS_Y, AXIS_Z } Axis;

#define BETWEEN_POINTS "],["

enum { SEPARATOR_BYTES = 32 };

typedef struct {
    uint8_t first, last; /* each an Axis; the first is never z */
    uint8_t length;
    uint8_t lead; /* how much of that belongs to the next point */
    char text[SEPARATOR_BYTES + JSON_NUMBER_BYTES];
} Separator;

void separator_make(Separator *separator, const Piece *piece);

/* Whether only x varies, or only y. */
static inline bool separator_is_on_grid_line(const Separator *separator) {
    return separator->first == separator->last;
}

/* Text that is written many times, of a size that the compiler keeps in registers. */
typedef struct {
    char __attribute__((vector_size(SEPARATOR_BYTES / 2))) front, back;
    size_t length;
} Snippet;

ALWAYS_INLINE Snippet snippet_of(const char *text, size_t length) {
    Snippet snippet = {.length = length};
    memcpy(&snippet.front, text, sizeof snippet.front);
    memcpy(&snippet.back, text + sizeof snippet.front, sizeof snippet.back);
    return snippet;
}

ALWAYS_INLINE char *format_snippet(char *cursor, Snippet snippet) {
    memcpy(cursor, &snippet.front, sizeof snippet.front);
    memcpy(cursor + sizeof snippet.front, &snippet.back, sizeof snippet.back);
    return cursor + snippet.length;
}
