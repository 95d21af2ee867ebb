/* What /metrics reports, in Prometheus's text format. No label carries a client's text. */
#pragma once

#include "core/world.h"
#include "server/timing.h"

typedef struct Host Host;

enum { HISTOGRAM_BOUNDS = 12 };

typedef struct {
    uint64_t counts[HISTOGRAM_BOUNDS + 1]; /* not cumulative */
    Nanos sum;
} Histogram;

typedef struct {
    Histogram tick_time;
    uint64_t overruns, deltas_put_off;
    Nanos lost_time, busy_time;
    uint64_t requests[RAIL_UNAVAILABLE + 1]; /* by reason */
    WorldCounters of_removed_worlds;
} Metrics;

void histogram_add(Histogram *histogram, Nanos duration);
/* Call before a world is destroyed, so that the totals never fall. */
void metrics_keep_counters(Metrics *metrics, const World *world);
void metrics_write(const Host *host, Buffer *out);
