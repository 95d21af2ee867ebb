/* A berth is a stretch of line, free of turnouts and conflict zones, that holds the whole train.
 * Berths depend on the train's length, so they are found by walking along its way. */
#pragma once

#include "core/traffic/claims.h"

typedef struct {
    double fit;    /* the length of a berth that holds the train */
    double free_s; /* where the present free stretch began */
    double gate_s; /* where the walk first fouled another line, or INFINITY */
} BerthWalk;

/* For a train whose body lies on the way between those distances. */
BerthWalk berth_walk_begin(const Network *network, Way way, double tail_s, double head_s,
                           double fit);
/* Walks along a span that passes no turnout, though it may end at one. Returns the end of the first
 * berth that the walk would leave, or else the end of the span. */
double berth_walk_on(BerthWalk *walk, const Network *network, const Span *span, bool to_turnout);

/* Whether a train with its head at `s`, where the walk has got to, is in a berth. */
static inline bool berth_holds(const BerthWalk *walk, double s) {
    return s - walk->free_s >= walk->fit - SAME_PLACE;
}
