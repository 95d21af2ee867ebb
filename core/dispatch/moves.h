/* Runs a probe on along its branch, one piece at a time, into each slot that is open to it. */
#pragma once

#include "core/dispatch/probes.h"

/* The probe of a train at the end of its bookings. */
Probe probe_at_start(PlanSearch *search);
/* Puts a train that is about to leave its depot before every turn on the track that it will appear
 * on. False if another train is there already. */
bool probe_enter_track(PlanSearch *search, Probe *start);
/* Offers the probes one piece further on. False if the branch has ended. A probe that is only
 * `looking` ahead, past the end of its plan, takes longer pieces. */
bool probe_run_on(PlanSearch *search, uint32_t index, bool looking);
