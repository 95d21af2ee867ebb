/* Finds track that is laid on top of track. */
#pragma once

#include "core/track/index.h"

/* A track that lies under this one, if all of it is within a millimetre of other track; else NO_ID.
 * The neighbours must be in the order of index_neighbours. */
TrackId overlay_find_beneath(const Network *network, TrackId id, const Neighbours *neighbours,
                             Effort *effort);
