/* The hops that a train could take from a stand, as indexes into `board->choices`. */
#pragma once

#include "core/dispatch/hops.h"

enum { MAX_HOPS = 12 }; /* of each kind, from one stand */

/* The planned hop, then those that bring it nearer to its halt at little extra cost, cheapest
 * first. */
Range hops_on_route(Board *board, StandId from);
/* The first of those, or NO_ID. */
HopId hop_best(Board *board, StandId from);
/* Hops to any other neighbouring berth from which it could find its way again. */
Range hops_off_route(Board *board, StandId from);
