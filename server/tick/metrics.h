/* What /metrics reports, in Prometheus's text format. No label carries a client's text. */
#pragma once

#include "core/world.h"
#include "server/timing.h"

typedef struct HostedWorld HostedWorld;
typedef struct Worker Worker;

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
    uint64_t snapshots;
    Nanos longest_snapshot, snapshot_cpu_time;
    WorldCounters of_removed_worlds;
} Metrics;

/* What is in one world. Counting takes a pass over its trains, so it is done only when asked for.
 */
typedef struct {
    uint64_t trains[STATUS_COUNT], subscribers;
    WorldCounters counters;
} Census;

void histogram_add(Histogram *histogram, Nanos duration);
void metrics_add_counters(WorldCounters *total, WorldCounters more);
/* Adds a worker's to the host's, and zeroes them. */
void metrics_take(Metrics *total, Metrics *part);

/* Asks every world for a census, with `*ends` at 0 the first time. True once all have answered, or
 * it is no longer worth waiting for one that is busy. */
bool metrics_await_census(Worker *worker, Nanos *ends);
/* In the world's turn. Does nothing unless one is wanted. */
void metrics_take_census(Worker *worker, HostedWorld *hosted);
void metrics_write(const Worker *worker, Buffer *out);
