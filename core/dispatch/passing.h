/* Passing places: berths on one-way line, and those that have a twin, as the tracks of a loop do.
 */
#pragma once

#include "core/dispatch/choices.h"

/* Whether other trains can get past one that stands at the hop's end. */
bool hop_is_passing(Board *board, HopId id);
