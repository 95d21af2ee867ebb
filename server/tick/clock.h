/* When a world's ticks fall due. It is told the time, and never reads it. */
#pragma once

#include <stdbool.h>

#include "server/timing.h"

/* A world that is further behind loses the difference, instead of racing to catch up. */
#define MOST_TIME_OWED (250 * MILLISECOND)

typedef struct {
    bool paused;
    double speed;
    double period; /* nanoseconds of wall time a tick */
    Nanos origin;
    uint64_t paid; /* ticks run since the origin */
} Clock;

void clock_set(Clock *clock, bool paused, double speed, uint32_t tick_rate, Nanos now);
/* Forgets what is owed. */
void clock_restart(Clock *clock, Nanos now);
/* NEVER while it is paused. */
Nanos clock_next_tick(const Clock *clock);
/* Gives up the time owed beyond MOST_TIME_OWED, and returns how much that was. */
Nanos clock_forgive(Clock *clock, Nanos now);
uint64_t clock_ticks_owed(const Clock *clock, Nanos now);
