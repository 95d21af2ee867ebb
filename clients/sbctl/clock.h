#pragma once

#include <time.h>

/* Seconds on a clock that only rises. Deadlines are in it; INFINITY is none. */
static inline double monotonic_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}
