/* The hops that a train could take from a stand. */
#pragma once

#include "core/dispatch/board.h"

enum { MAX_HOPS = 12 }; /* of each kind, from one stand */

/* The next hop along the train's own path, or NO_ID where that ends. Needs no guide. */
HopId hop_planned(Board *board, StandId from);

/* Indexes into `board->choices`. On its route: the planned hop, then those that bring it nearer to
 * its halt at little extra cost, cheapest first. */
Range hops_on_route(Board *board, StandId from);
/* Hops to any other neighbouring berth from which it could find its way again. */
Range hops_off_route(Board *board, StandId from);

/* Whether other trains can get past one that stands at the hop's end. */
bool hop_is_passing(Board *board, HopId id);

/* Where a train would queue behind an obstacle, wholly in the hop's last berth, or -INFINITY. */
double hop_queue_s(const Hop *hop, Obstacle obstacle);
/* The hop cut short there, or NO_ID. */
HopId hop_behind(Board *board, HopId id, Obstacle obstacle);
