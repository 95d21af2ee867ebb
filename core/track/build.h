/* Makes a track by itself, before it has a place in a network. */
#pragma once

#include "core/track/track.h"

/* Checks the shapes, and gives a zeroed track its pieces and measurements. Errors carry the paths
 * of `lay_track`, and leave nothing to free. */
bool track_build(Track *track, Pose start, const PieceShape *shapes, uint32_t count,
                 RailError *error);
/* Frees all but `thing`. */
void track_free_parts(Track *track);
