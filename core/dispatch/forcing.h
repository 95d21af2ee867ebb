/* Decides when a wait has gone on long enough, and which train then takes the right of way. */
#pragma once

#include "core/dispatch/negotiation.h"
#include "core/dispatch/wait_cycles.h"

/* For a refused train whose `force_tick` has come. Reports a lock that cannot be broken. */
void look_into_wait(WaitGraph *graph, Negotiation *negotiation, Drafts *drafts, Railway *railway,
                    Train *train);
/* For a train that has been laid at its depot and refused. True if others have now made way, as if
 * it had been answered. */
bool force_exit(Negotiation *negotiation, Drafts *drafts, Railway *railway, Train *train);
