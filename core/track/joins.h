/* Makes junctions wherever the end of a track lies on track. */
#pragma once

#include "core/track/index.h"

/* Two marks of a junction on one track are further apart: the tightest loop is twice as long. */
#define MIN_LOOP 0.3

/* Where a pose lies on a track. */
typedef struct {
    double at, distance;
    bool same_way;
} Landing;

/* Whether the pose is near and parallel enough to the piece to join it. */
bool joins_landing(const Piece *piece, Pose pose, Landing *landing);
/* Whether a new mark there would suit the junction, and not make a loop of a tiny stretch. */
bool joins_may_attach(const Network *network, TrackId id, double at, JunctionId junction_id);
/* Whether a mark is where its junction is and faces the right side, with room for rounding. */
bool joins_mark_fits(const Network *network, const Track *track, const Mark *mark);

/* Gives a mark to each end of the track that has none. Logged. */
bool joins_attach_ends(Network *network, TrackId id, const Neighbours *neighbours,
                       RailError *error);
/* Joins the ends that lie on the track, its own among them. Logged. */
bool joins_gather_ends(Network *network, TrackId id, const Neighbours *neighbours,
                       RailError *error);
/* For a junction that has lost a track: if only ends are left, joins them to the nearest other
 * track that they lie on. The junction may have been dropped. Logged. */
void joins_rejoin(Network *network, JunctionId id);
