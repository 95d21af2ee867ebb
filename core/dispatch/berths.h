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

/* A stretch of a way that passes no junction, though it may end at one. */
typedef struct {
    Span span;
    double end_s;
    JunctionId junction; /* at its end, or NO_ID */
    uint8_t side;        /* to leave that by */
    bool to_turnout;
} WayPiece;

/* The span of the way that carries on from `s`, from there. */
static inline Span way_span_from(Way way, double s) {
    return span_clip(&way.items[way_index(way, s + SAME_PLACE / 2)], s, INFINITY);
}

/* Walks along the span as far as `limit_s`, the first junction, or the end of the first berth that
 * the walk would leave. */
WayPiece berth_walk_on(BerthWalk *walk, const Network *network, const Span *span, double limit_s);

/* Whether a train with its head at `s`, where the walk has got to, is in a berth. */
static inline bool berth_holds(const BerthWalk *walk, double s) {
    return s - walk->free_s >= walk->fit - SAME_PLACE;
}
