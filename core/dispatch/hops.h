/* Makes hops: along a train's own path, from a course, or as the first part of another. */
#pragma once

#include "core/dispatch/board.h"

/* The next hop along the train's own path, or NO_ID where that ends. */
HopId hop_planned(Board *board, StandId from);

/* From a stand on to the next turnout, whatever the train's orders. NO_ID on one-way line. */
HopId hop_to_turnout(Board *board, StandId from);

/* Where a train would queue behind an obstacle, wholly in the hop's last berth, or -INFINITY. */
double hop_queue_s(const Hop *hop, Obstacle obstacle);
/* The hop cut short there, or NO_ID. */
HopId hop_behind(Board *board, HopId id, Obstacle obstacle);

BerthWalk hop_walk_from(const Board *board, const Stand *stand);
/* What the walk found out about a hop that ends at `end_s`. */
Hop hop_of_walk(const BerthWalk *walk, double end_s);
/* Completes such a hop from the course, which ends where it does, and puts it on the board.
 * `plan_s` is its end on the train's own path, or INFINITY. */
HopId hop_add(Board *board, StandId from, Course *course, Hop hop, double plan_s);
