/* The clocks: a steady one for deadlines, the calendar for tokens, and one of work done. */
#pragma once

#include <stdint.h>
#include <time.h>

typedef int64_t Nanos;

#define MICROSECOND ((Nanos)1000)
#define MILLISECOND (1000 * MICROSECOND)
#define SECOND (1000 * MILLISECOND)
#define NEVER INT64_MAX

static inline Nanos steady_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * SECOND + now.tv_nsec;
}

static inline Nanos thread_cpu_time(void) {
    struct timespec used;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &used);
    return used.tv_sec * SECOND + used.tv_nsec;
}

static inline double seconds_since_1970(void) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / SECOND;
}

static inline Nanos sooner(Nanos a, Nanos b) {
    return a < b ? a : b;
}

static inline Nanos later(Nanos a, Nanos b) {
    return a > b ? a : b;
}
