/* How long a train takes over a way, with no other train about. */
#pragma once

#include "core/route/rules.h"

typedef struct {
    const Stock *stock;
    const Network *network;
    double lateral_acceleration, tick_seconds;
} Runner;

/* Seconds from `from_s` at `speed` to a stand at `to_s`, with a stand at each reversal between. */
double running_time(const Runner *runner, Way way, const Cues *cues, double from_s, double to_s,
                    double speed);
