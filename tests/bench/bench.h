/* Benchmarks of the core alone. Each prints its figures beside a baseline from the same run, and
 * returns whether its target is met. */
#pragma once

#include <stdio.h>
#include <time.h>

#include "tests/bench/scenes.h"

/* `scale` multiplies the size of every railway. */
bool bench_routes(double scale);
bool bench_edits(double scale);
bool bench_growth(double scale);
bool bench_ticks(double scale);

static inline double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

typedef ARRAY(double) Samples;

/* Sorts the samples. `share` is 0.5 for the median, and 1 for the greatest. */
double percentile(Samples *samples, double share);
/* Steps once, and records the CPU seconds that it took. */
void timed_step(World *world, Samples *times);
/* Steps until every train is planned and the landmarks are settled. */
void step_until_planned(World *world, Samples *times);
/* Prints the count, median, 99th percentile and longest, and empties the samples. True if no tick
 * was longer than a tick lasts. */
bool report_ticks(const char *what, Samples *times);
/* Ends a line with whether the target is met, and returns that. */
bool verdict(bool met, const char *target);
