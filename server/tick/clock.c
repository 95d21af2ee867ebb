#include "server/tick/clock.h"

#include <math.h>

void clock_set(Clock *clock, bool paused, double speed, uint32_t tick_rate, Nanos now) {
    double period = SECOND / (speed * tick_rate);
    if (clock->paused == paused && clock->speed == speed && clock->period == period) return;
    *clock = (Clock){.paused = paused, .speed = speed, .period = period};
    clock_restart(clock, now);
}

void clock_restart(Clock *clock, Nanos now) {
    /* Worlds of one rate tick together, so that a thousand of them wake the thread once. */
    clock->origin = now - now % (Nanos)clock->period;
    clock->paid = 0;
}

Nanos clock_next_tick(const Clock *clock) {
    if (clock->paused) return NEVER;
    return clock->origin + (Nanos)ceil((double)(clock->paid + 1) * clock->period);
}

Nanos clock_forgive(Clock *clock, Nanos now) {
    Nanos due = clock_next_tick(clock);
    if (now - MOST_TIME_OWED <= due) return 0;
    Nanos lost = now - MOST_TIME_OWED - due;
    clock->origin += lost;
    return lost;
}

uint64_t clock_ticks_owed(const Clock *clock, Nanos now) {
    Nanos due = clock_next_tick(clock);
    return now < due ? 0 : 1 + (uint64_t)((double)(now - due) / clock->period);
}
