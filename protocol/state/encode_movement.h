/* A train's speed, odometer, head, bogies and turnouts, for encode.h and for stencils. */
#pragma once

#include "core/read.h"

/* The parts of the text that change as a train rolls on, in their order. */
typedef enum { GAP_SPEED, GAP_ODOMETER, GAP_AT, GAP_BOGIES, GAP_COUNT } Gap;

typedef struct {
    const char *start, *end;
} TextRange;

/* The room that format_movement needs. */
size_t movement_bytes(const TrainPosition *train);
/* Writes members, and says where the gaps are. A stored train has only the first two. */
char *format_movement(char *cursor, const Network *network, const TrainPosition *train,
                      TextRange gaps[GAP_COUNT]);
