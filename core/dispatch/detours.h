/* The ways on from a probe other than the train's own path: other legs, platforms and reversals. */
#pragma once

#include "core/dispatch/probes.h"

/* Offers a probe for each. The search's cost to go must have been found. */
void probe_branch_out(PlanSearch *search, uint32_t index);
/* The cost to go from where the probe stands, whichever way is cheaper, or INFINITY. */
double probe_cost_to_go(PlanSearch *search, uint32_t index);
/* Whether the train would do best to reverse where the probe stands. */
bool probe_reverses(PlanSearch *search, uint32_t index);
/* Whether the planner, which knows nothing of the wait that a detour avoids, would take the train
 * back out of it from where the probe stands. */
bool probe_would_be_sent_back(PlanSearch *search, uint32_t index);
