/* Two arcs that join any two poses smoothly. */
#pragma once

#include "core/track/piece.h"

/* Adds the pieces to `draft`, at one even grade, and may lengthen its last piece. False, with
 * nothing added, if they would be tighter than MIN_RADIUS or longer than a track. */
bool biarc_append(Pose from, Pose to, PieceShapes *draft);
