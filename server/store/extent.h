/* Where a snapshot or a journal lies in the database. See tables.h. */
#pragma once

#include <stdint.h>

/* The chunks of a series at positions from `first` up to, but not including, `end`. */
typedef struct {
    uint64_t series, first, end;
} Extent;
