/* Whether a way would run a train into itself. */
#pragma once

#include "core/track/span.h"

/* The first distance past `from_s` at which the head comes too near a part of the way that is less
 * than `train_length` behind it, at a junction or a crossing. INFINITY if there is none. The work
 * is bounded: a way that is too tangled to check conflicts where the check gave up. */
double own_tail_conflict_s(const Network *network, Way way, double from_s, double train_length);
/* The same for one span of the way. Adds its work to `*nodes`. */
double own_tail_span_conflict_s(const Network *network, Way way, uint32_t index, double from_s,
                                double train_length, uint64_t *nodes);
