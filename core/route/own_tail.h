/* Whether a way would run a train into itself. */
#pragma once

#include "core/track/span.h"

/* The first distance past `from_s` at which the head comes too near a part of the way that is less
 * than `train_length` behind it, at a junction or a crossing. INFINITY if there is none. */
double own_tail_conflict_s(const Network *network, Way way, double from_s, double train_length);
