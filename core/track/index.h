/* Which pieces lie near to which. */
#pragma once

#include "core/track/box_tree.h"
#include "core/track/effort.h"

struct NetworkIndex {
    BoxTree tree;
    uint64_t band_count; /* in the zones of all tracks that are not lifted */
};

/* A piece of one track, and a piece that may be near it: perhaps of the same track, or itself. */
typedef struct {
    uint32_t piece;
    PieceRef other;
} Neighbour;

typedef ARRAY(Neighbour) Neighbours;

void index_add_track(Network *network, TrackId id);
void index_remove_track(Network *network, TrackId id);

/* Sets `found` to every neighbour within the clearance, and some more, by `piece` and then `other`.
 * Tracks with a serial above `youngest` are left out. It stops short if the effort runs out. */
void index_neighbours(const Network *network, TrackId id, uint64_t youngest, Effort *effort,
                      Neighbours *found);

static inline const Piece *network_piece(const Network *network, PieceRef ref) {
    return &network_track(network, ref.track)->pieces.items[ref.piece];
}
