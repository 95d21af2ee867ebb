/* Finds whether any track joins a train to its goals, whatever the rules, and if none does, the end
 * of track at which to look for the gap. It can pause. */
#pragma once

#include "core/route/stops.h"

typedef ARRAY(Place) Places;

typedef struct {
    bool connected;
    Place end; /* on the train's side; where it stands, if its track has no end */
    /* Of all the track on the train's side. */
    bool has_one_way, has_restricted;
    double tightest_radius;

    enum { FLOODING_NEAR_SIDE, FLOODING_FAR_SIDE } phase;
    ARRAY(uint8_t) side_of; /* by track */
    IdList flood;           /* tracks whose neighbours are still to be reached */
    Places goals, near_ends, far_ends;
    uint32_t measured;
    double width;
    PieceRefs pieces;
} GapSearch;

void gap_begin(GapSearch *gap, const Network *network, Place train);

/* Names a place that the train is to get to. */
static inline void gap_add_goal(GapSearch *gap, Place place) {
    ARRAY_PUSH(&gap->goals, place);
}

/* Adds its work to `*nodes`. False if it has paused at the limit. */
bool gap_run(GapSearch *gap, const Network *network, uint64_t *nodes, uint64_t node_limit);
void gap_free(GapSearch *gap);
