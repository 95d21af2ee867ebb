/* The train that another is to couple to. Nothing here changes anything. */
#pragma once

#include "core/railway.h"
#include "core/route/couplers.h"

/* Whether the other stands on the track, and has the same owner. */
bool may_couple_to(const Train *train, const Train *other);

/* For a driver: the first train on a way ahead, if it may be coupled to. Else NULL. */
const Train *partner_on_way(const Railway *railway, const Train *train, Way way, double *coupler_s);

/* The train that the order names, if there is one of the same owner's. Else NULL. */
const Train *partner_named(const Railway *railway, const Train *train, const Order *order);
/* The same, if it can be approached now. */
const Train *partner_ready(const Railway *railway, const Train *train, const Order *order);
/* Appends the places to make for, if that order is to couple to a train that is ready. */
void partner_list_meetings(const Railway *railway, const Train *train, uint32_t order,
                           Meetings *meetings);
/* Whether a halt on the way is still one of those places. */
bool partner_is_met_at(const Railway *railway, const Train *train, Way way, const Cue *halt);
/* Whether a standing train can close up to the partner of its present order from where it is. If
 * so, the caller frees the approach. */
bool partner_is_within_reach(const Railway *railway, const Train *train, Approach *approach);
/* Why a train with that order has nowhere to make for: CAUSE_TRAIN if it need only wait. */
Why partner_obstacle(const Railway *railway, const Train *train, const Order *order);

/* Whether the trip that follows an order is planned before that order has been served. */
bool next_trip_is_foreseen(const Railway *railway, const Train *train, uint32_t order);
