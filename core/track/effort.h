/* Work, counted in steps so that every machine refuses the same edits. A step is one look at one
 * pair of pieces, and other work is counted as the steps that would take about as long. */
#pragma once

#include <stddef.h>

#include "core/base/error.h"

/* No track may take more to lay, whoever asks. That bounds the time to load it too. */
enum { STEPS_PER_TRACK = 2000000 };

/* Of memory that is copied, or of JSON that is written. */
enum { BYTES_MOVED_A_STEP = 1024, BYTES_WRITTEN_A_STEP = 32 };

typedef struct {
    int64_t steps_left;
} Effort;

#define ENDLESS_EFFORT ((Effort){INT64_MAX / 2})

/* False once the steps have run out. */
static inline bool effort_spend(Effort *effort, int64_t steps) {
    effort->steps_left -= steps;
    return effort->steps_left >= 0;
}

static inline void effort_spend_moving(Effort *effort, size_t bytes) {
    effort_spend(effort, (int64_t)(bytes / BYTES_MOVED_A_STEP));
}

/* For a request's effort. */
static inline bool effort_check(const Effort *effort, RailError *error) {
    return effort->steps_left >= 0 ||
           rail_fail(error, RAIL_LIMIT, NULL,
                     "this takes more work than one request of its size may; send it in parts");
}

/* The part of a request's effort that one track may use. */
typedef struct {
    Effort effort;
    int64_t given;
    Effort *whole;
} TrackEffort;

static inline TrackEffort track_effort_begin(Effort *whole, int64_t most) {
    int64_t given = whole->steps_left < most ? whole->steps_left : most;
    return (TrackEffort){{given}, given, whole};
}

/* Charges the request for the steps so far. False if either has run out. */
static inline bool track_effort_check(TrackEffort *part, RailError *error) {
    effort_spend(part->whole, part->given - part->effort.steps_left);
    part->given = part->effort.steps_left;
    if (!effort_check(part->whole, error)) return false;
    return part->effort.steps_left >= 0 ||
           rail_fail(error, RAIL_LIMIT, NULL,
                     "a track would run too near to itself or to others in too many places");
}
