/* Tells where two tracks are near only because one carries on from an end of the other. It looks
 * at the two alone, so that no third track can change their zones. */
#pragma once

#include "core/track/conflicts.h"

/* The pairs of places on either side of a joint. */
typedef struct {
    Interval own, other;
    /* Where an end meets the middle of a track, that track runs on beside it. This line parts
     * the two: the seam has `weight a + other_weight b <= most`. Else both weights are 0. */
    double weight, other_weight, most;
} Seam;

typedef ARRAY(Seam) Seams;

/* Appends the seams between ends that face each other, perhaps across very short tracks. */
void seams_between_ends(const TrackPair *pair, Seams *seams);
/* Appends the seams where either piece has its track's end, and that lies on the other piece. */
void seams_along_pieces(const TrackPair *pair, const Piece *own, const Piece *other, Seams *seams);
/* Marks the cells that lie in a seam, after splitting those that lie partly in one. */
void seams_mark(const Seams *seams, Cells *cells);
