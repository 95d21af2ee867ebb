#include "core/route/gap.h"

/* An end is measured against all track this near it, and against this many ends beyond that. */
#define NEARBY 50.0
#define MAX_FAR_ENDS 256

enum { UNREACHED, NEAR_SIDE, FAR_SIDE };

static void reach(GapSearch *gap, TrackId track, uint8_t side) {
    if (gap->side_of.items[track] != UNREACHED) return;
    gap->side_of.items[track] = side;
    ARRAY_PUSH(&gap->flood, track);
}

void gap_begin(GapSearch *gap, const Network *network, Place train) {
    ARRAY_RESERVE(&gap->side_of, network->tracks.count);
    memset(gap->side_of.items, UNREACHED, network->tracks.count);
    gap->flood.count = gap->goals.count = gap->near_ends.count = gap->far_ends.count = 0;
    gap->phase = FLOODING_NEAR_SIDE;
    gap->connected = gap->has_one_way = gap->has_restricted = false;
    gap->tightest_radius = INFINITY;
    gap->end = train;
    gap->measured = 0;
    gap->width = INFINITY;
    reach(gap, train.track, NEAR_SIDE);
}

static void flood_next(GapSearch *gap, const Network *network, uint64_t *nodes) {
    TrackId id = gap->flood.items[--gap->flood.count];
    uint8_t side = gap->side_of.items[id];
    const Track *track = network_track(network, id);
    gap->has_one_way |= track->one_way;
    gap->has_restricted |= track->restricted;
    gap->tightest_radius = lesser(gap->tightest_radius, track->tightest_radius);
    ARRAY_EACH (const Mark, mark, &track->marks) {
        const Legs *sides = network_junction(network, mark->junction)->sides;
        ++*nodes;
        if (sides[0].count == 0 || sides[1].count == 0) {
            Places *ends = side == NEAR_SIDE ? &gap->near_ends : &gap->far_ends;
            ARRAY_PUSH(ends, (Place){id, FORWARD, mark->at});
            continue;
        }
        ARRAY_EACH (const Leg, leg, &sides[0]) reach(gap, leg->track, side);
        ARRAY_EACH (const Leg, leg, &sides[1]) reach(gap, leg->track, side);
    }
}

static void begin_far_side(GapSearch *gap) {
    gap->phase = FLOODING_FAR_SIDE;
    ARRAY_EACH (const Place, stop, &gap->goals) {
        gap->connected |= gap->side_of.items[stop->track] == NEAR_SIDE;
        reach(gap, stop->track, FAR_SIDE);
        ARRAY_PUSH(&gap->far_ends, *stop);
    }
}

static Point place_point(const Network *network, Place place) {
    return track_point(network_track(network, place.track), place.at);
}

static double distance_to_far_side(GapSearch *gap, const Network *network, Point point,
                                   uint64_t *nodes) {
    double least = INFINITY;
    Box box = box_grown((Box){point.x, point.y, point.x, point.y}, lesser(gap->width, NEARBY));
    network_pieces_in(network, box, &gap->pieces);
    ARRAY_EACH (const PieceRef, ref, &gap->pieces) {
        if (gap->side_of.items[ref->track] != FAR_SIDE) continue;
        const Piece *piece = &network_track(network, ref->track)->pieces.items[ref->piece];
        Point nearest = piece_point(piece, piece_nearest(piece, point.x, point.y));
        least = lesser(least, point_distance(point, nearest));
    }
    *nodes += 8 + gap->pieces.count;
    if (gap->width < NEARBY) return least;
    uint32_t stride = gap->far_ends.count / MAX_FAR_ENDS + 1;
    for (uint32_t i = 0; i < gap->far_ends.count; i += stride)
        least = lesser(least, point_distance(point, place_point(network, gap->far_ends.items[i])));
    *nodes += gap->far_ends.count / stride / 2;
    return least;
}

static void measure_next(GapSearch *gap, const Network *network, uint64_t *nodes) {
    Place end = gap->near_ends.items[gap->measured++];
    double width = distance_to_far_side(gap, network, place_point(network, end), nodes);
    if (width >= gap->width) return;
    gap->width = width;
    gap->end = end;
}

bool gap_run(GapSearch *gap, const Network *network, uint64_t *nodes, uint64_t node_limit) {
    while (!gap->connected) {
        if (*nodes >= node_limit) return false;
        if (gap->flood.count > 0) {
            flood_next(gap, network, nodes);
        } else if (gap->phase == FLOODING_NEAR_SIDE) {
            begin_far_side(gap);
        } else if (gap->measured < gap->near_ends.count) {
            measure_next(gap, network, nodes);
        } else {
            break;
        }
    }
    return true;
}

void gap_free(GapSearch *gap) {
    ARRAY_FREE(&gap->side_of);
    ARRAY_FREE(&gap->flood);
    ARRAY_FREE(&gap->goals);
    ARRAY_FREE(&gap->near_ends);
    ARRAY_FREE(&gap->far_ends);
    ARRAY_FREE(&gap->pieces);
}
