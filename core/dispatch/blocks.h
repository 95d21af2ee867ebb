/* Signals, as the search for a plan meets them. A train may stand at a signal, but nowhere in the
 * block beyond it, so a block is part of one move and has one turn. That keeps the order of turns
 * free of cycles, though a block is claimed whole. Call these only if the railway has signals. */
#pragma once

#include "core/dispatch/probes.h"

/* Call as the probe sets off over a piece. False if a held signal is in its way. */
bool probe_pass_signal(const PlanSearch *search, Probe *probe);
/* Where the probe would stand for its next signal, or INFINITY if that is past `to_s`. */
double probe_signal_stand_s(const PlanSearch *search, const Probe *probe, double to_s);
/* Call when it has run a piece. Takes back `stands` if that would leave it in a block. */
void probe_keep_to_block(const PlanSearch *search, Probe *probe);
/* Call when it has served the cues there. Notes the signal that it has come to, if any. */
void probe_face_signal(const PlanSearch *search, Probe *probe);
