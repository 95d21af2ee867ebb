/* Keeps a track's marks and its junctions' legs in step. Nothing here is logged. */
#pragma once

#include "core/track/network.h"

/* The track must have no mark at that distance. */
void marks_attach(Network *network, TrackId id, Mark mark);
/* Takes away the mark at exactly that distance, and returns it. */
Mark marks_detach(Network *network, TrackId id, double at);

/* How many legs a mark there gives its junction. */
static inline uint32_t mark_leg_count(const Track *track, double at) {
    return (at > 0) + (at < track->length);
}

static inline uint32_t junction_leg_count(const Junction *junction) {
    return junction->sides[0].count + junction->sides[1].count;
}

/* Nothing is left of it but, at most, the middle of one track. */
bool junction_is_spare(const Junction *junction);
