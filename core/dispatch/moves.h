/* Runs a probe on along its branch, one piece at a time, into each slot that is open to it. */
#pragma once

#include "core/dispatch/probes.h"

/* The probe of a train at the end of its bookings. */
Probe probe_at_start(PlanSearch *search);
/* Offers the probes one piece further on. False if the branch has ended. A probe that is only
 * `looking` ahead, past the end of its plan, takes longer pieces. */
bool probe_run_on(PlanSearch *search, uint32_t index, bool looking);
