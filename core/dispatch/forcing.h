/* Decides when a wait has gone on long enough, and which train then takes the right of way. */
#pragma once

#include "core/dispatch/negotiation.h"
#include "core/dispatch/wait_cycles.h"

/* For a refused train whose `force_tick` has come. Reports a lock that cannot be broken. */
void look_into_wait(WaitGraph *graph, Negotiation *negotiation, Drafts *drafts, Railway *railway,
                    Train *train);
