/* Breaks a wait cycle. One train takes the right of way, and those in its way stand aside, forwards
 * or backwards, and make those in their own way do the same. All of that is booked, or none. */
#pragma once

#include "core/dispatch/negotiation.h"

/* The negotiation must have been begun for that train. `most_detour` is in seconds.
 * True if it has been booked. */
bool force_way(Negotiation *negotiation, Train *train, double most_detour);
