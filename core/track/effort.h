/* The work that one edit may do, counted in steps so that every machine refuses the same edits. */
#pragma once

#include <stddef.h>

#include "core/base/error.h"

/* A step is one look at one pair of pieces: well under a microsecond. */
enum { STEPS_PER_TRACK = 2000000 };

typedef struct {
    int64_t steps_left;
} Effort;

/* False once the steps have run out. */
static inline bool effort_spend(Effort *effort, int64_t steps) {
    effort->steps_left -= steps;
    return effort->steps_left >= 0;
}

static inline bool effort_check(const Effort *effort, RailError *error) {
    if (effort->steps_left >= 0) return true;
    return rail_fail(error, RAIL_LIMIT, NULL,
                     "a track would run too near to itself or to others in too many places");
}
