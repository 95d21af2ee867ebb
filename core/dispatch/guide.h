/* How far a train has to go from places near its route. The costs are grown backwards from the
 * route itself and from the other platforms of its station, for a bounded number of turnouts, so
 * the work does not depend on the size of the network. Further off, the cost is INFINITY. */
#pragma once

#include "core/dispatch/board.h"
#include "core/track/walk.h"

/* The errand, with its goals listed. NULL past the last. */
const Errand *guide_errand(Board *board, ActorId actor, uint32_t errand);
/* The cost to the next halt for a train that is about to leave a turnout by that side. */
double guide_from_turnout(Board *board, ActorId actor, uint32_t errand, JunctionId junction,
                          uint8_t side);
/* The same from a stand, going either way. 0 once every errand is served. */
double guide_from_stand(Board *board, StandId id);

/* The goal of the errand that comes first along the span, or NULL, and how far along it is. */
const Goal *guide_goal_on(const Board *board, const Errand *errand, const Span *span,
                          double *offset);
