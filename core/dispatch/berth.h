/* A berth is a stretch of line, free of turnouts and conflict zones, that holds the whole train. A
 * hop runs from one berth to the next. Berths depend on the train's length, so they are found by
 * walking along the way and nothing is stored. */
#pragma once

#include "core/track/span.h"

/* The walk along one hop. Copy it to try several ways on. */
typedef struct {
    const Network *network;
    double start_s;   /* the head, where the hop begins */
    double fit;       /* the length of a berth that holds the train */
    double spare;     /* the length beyond that which leaves room for any other train */
    double stride;    /* on long one-way line a hop ends after about this far */
    bool any_line;    /* and on two-way line as well */
    bool must_leave;  /* the hop may not end in the berth where it began */
    double walked_s;  /* how far it has looked */
    double free_s;    /* where the present free stretch began */
    double one_way_s; /* where one-way line began, or INFINITY */
    double gate_s;    /* where the hop first fouls another line, or INFINITY */
    bool turnouts;    /* it has passed one */
} BerthWalk;

/* For a train whose head is at `head_s`. The walk begins at its tail. */
BerthWalk berth_walk_begin(const Network *network, double head_s, double body_length,
                           double train_length, double longest_train, double stride);

/* Walks on to `to_s`. Returns where the hop ends, or INFINITY if it does not end by there. */
double berth_walk(BerthWalk *walk, Way way, double to_s);

/* Whether a train with its head at `s`, where the walk has got to, is in a berth. */
static inline bool berth_holds(const BerthWalk *walk, double s) {
    return s - walk->free_s >= walk->fit;
}
