/* Finds the conflict zones of a track, and keeps both tracks of each in step. The zones of two
 * tracks depend on nothing but those two and the spacing. */
#pragma once

#include "core/track/index.h"

/* A band counts once for each of its tracks. */
enum { MAX_BANDS = 24000000 };

/* Appends to `found` the zones that the track has through these neighbours, grouped by the other
 * track, and sets its `reach`. It reorders the neighbours, and stops if the effort runs out. */
void zones_find(const Network *network, TrackId id, Neighbours *neighbours, Effort *effort,
                Zones *found);
/* Whether the world has room for these and their mirrors. */
bool zones_fit(const Network *network, const Zones *found, RailError *error);

/* Sorts a track's own zones, and gives the other tracks theirs. */
void zones_link(Network *network, TrackId id);
/* Takes them from the other tracks again. The track keeps its own. */
void zones_unlink(Network *network, TrackId id);

/* A network with a table of tracks of its own, without zones. It borrows everything else. */
Network zones_blank_copy(const Network *network, NetworkIndex *index);
void zones_free_copy(Network *copy);
/* Finds the zones of all tracks, which must have none, within `steps_each` for a track and `total`
 * for all. After a refusal they have only some. */
bool zones_find_all(Network *network, int64_t steps_each, Effort *total, RailError *error);
