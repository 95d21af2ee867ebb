/* How near is near enough, in metres. Edits, ticks and loading all use these, so that what one of
 * them accepts, the others do too. */
#pragma once

/* A sum of pieces that is meant to meet a limit may miss it by this much. */
#define SUM_ROUNDING 1e-6

/* Distances closer than this are the same place, so a path may drop a span that is no longer. */
#define SAME_PLACE 1e-5
/* A train that overlaps track by more than this is on it. Anything less is a span that its path may
 * drop, with room to spare for rounding. */
#define LEAST_OVERLAP (SAME_PLACE / 2)

/* Lengths in the state are rounded to the millimetre, and clients send them back. */
#define LENGTH_ROUNDING 0.001

/* An end joins track that is this near, and this close to parallel. */
#define JOIN_DISTANCE 0.05
#define JOIN_ANGLE_DEG 1.0
/* Joins can add up, one beside the next, but no mark is made further than this from its junction.
 */
#define MAX_JOIN_GAP 0.25
/* Joins have gaps, so a train measured from its other end can differ by about this much. */
#define JOIN_SLACK (4 * JOIN_DISTANCE)
