#include "core/track/overlay.h"

#define SAME_TRACK (0.001 + 1e-8)
#define LEAST_STRIDE 1e-4

static bool lies_on(const Piece *piece, double along, const Piece *beneath) {
    Point point = piece_point(piece, along);
    Point nearest = piece_point(beneath, piece_nearest_in_space(beneath, point));
    return point_distance(point, nearest) <= SAME_TRACK;
}

/* Over a quarter lap the gap between two pieces is close to a parabola, which a few points fix. */
static bool stays_on(const Piece *piece, double from, double to, const Piece *beneath) {
    for (int quarter = 4; quarter > 0; quarter--) {
        if (!lies_on(piece, from + (to - from) * quarter / 4, beneath)) return false;
    }
    return true;
}

/* How far along it the piece is known to lie on the one beneath, given that it does at `from`. */
static double follow(const Piece *piece, double from, const Piece *beneath, Effort *effort) {
    double to = lesser(from + piece_lap(piece) / 4, piece->shape.length);
    if (stays_on(piece, from, to, beneath)) return to;
    while (to - from > LEAST_STRIDE / 2 && effort_spend(effort, 1)) {
        double half = (from + to) / 2;
        *(stays_on(piece, from, half, beneath) ? &from : &to) = half;
    }
    return from;
}

/* The neighbour under the end of the piece, if its neighbours cover all of it. */
static const Neighbour *cover_piece(const Network *network, TrackId id, const Neighbour *neighbours,
                                    uint32_t count, Effort *effort) {
    const Piece *piece = &network_track(network, id)->pieces.items[neighbours->piece];
    double covered = 0;
    uint32_t last = 0;
    /* Tracks are mostly laid in order, so look outwards from the last one that helped. */
    for (uint32_t tried = 0; tried < count && effort_spend(effort, 1);) {
        uint32_t next = (tried % 2 ? last + (tried + 1) / 2 : last + count - tried / 2) % count;
        tried++;
        const Piece *beneath = network_piece(network, neighbours[next].other);
        if (neighbours[next].other.track == id || !lies_on(piece, covered, beneath)) continue;
        double reached = follow(piece, covered, beneath, effort);
        if (reached == piece->shape.length) return &neighbours[next];
        if (reached < covered + LEAST_STRIDE) continue;
        covered = reached;
        last = next;
        tried = 0;
    }
    return NULL;
}

TrackId overlay_find_beneath(const Network *network, TrackId id, const Neighbours *neighbours,
                             Effort *effort) {
    const Neighbour *beneath = NULL;
    /* Every piece has a neighbour, if only with itself. */
    for (uint32_t first = 0, next = 0; first < neighbours->count; first = next) {
        uint32_t piece = neighbours->items[first].piece;
        while (next < neighbours->count && neighbours->items[next].piece == piece) next++;
        beneath = cover_piece(network, id, neighbours->items + first, next - first, effort);
        if (beneath == NULL) break;
    }
    return beneath ? beneath->other.track : NO_ID;
}
