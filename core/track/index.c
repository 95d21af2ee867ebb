#include "core/track/index.h"

enum { STEPS_TO_INDEX = 8 };

void index_add_track(Network *network, TrackId id) {
    Track *track = network_track(network, id);
    effort_spend(&network->effort, (int64_t)STEPS_TO_INDEX * track->pieces.count);
    ARRAY_RESERVE(&track->leaves, track->pieces.count);
    for (uint32_t i = 0; i < track->pieces.count; i++) {
        const Piece *piece = &track->pieces.items[i];
        Box box = piece_box(piece, 0, piece->shape.length);
        ARRAY_PUSH(&track->leaves, box_tree_add(&network->index->tree, box, (PieceRef){id, i}));
    }
}

void index_remove_track(Network *network, TrackId id) {
    Track *track = network_track(network, id);
    effort_spend(&network->effort, (int64_t)STEPS_TO_INDEX * track->pieces.count);
    ARRAY_EACH (uint32_t, leaf, &track->leaves) box_tree_remove(&network->index->tree, *leaf);
    ARRAY_FREE(&track->leaves);
}

static int compare_piece_refs(const void *left, const void *right) {
    const PieceRef *a = left, *b = right;
    if (a->track != b->track) return a->track < b->track ? -1 : 1;
    return (a->piece > b->piece) - (a->piece < b->piece);
}

/* An arc of up to one lap lies between its chord and the tangent at its middle. */
static Strip strip_around(const Piece *piece, double margin) {
    double length = piece->shape.length;
    Strip strip = {.box = box_grown(piece_box(piece, 0, length), margin)};
    if (length > piece_lap(piece)) return strip;
    Pose middle = piece_pose(piece, length / 2);
    SinCos ahead = trig_sincos(middle.heading);
    strip.normal_x = -ahead.sin;
    strip.normal_y = ahead.cos;
    double tangent = strip.normal_x * middle.point.x + strip.normal_y * middle.point.y;
    double chord = strip.normal_x * piece->start.point.x + strip.normal_y * piece->start.point.y;
    strip.low = lesser(tangent, chord) - margin;
    strip.high = greater(tangent, chord) + margin;
    return strip;
}

void index_neighbours(const Network *network, TrackId id, uint64_t youngest, Effort *effort,
                      Neighbours *found) {
    /* Wider than any zone's slack, so both tracks of a pair find all that could give one a zone. */
    double margin = 1.1 * network->clearance;
    const Track *track = network_track(network, id);
    PieceRefs near = {0};
    found->count = 0;
    for (uint32_t i = 0; i < track->pieces.count && effort->steps_left >= 0; i++) {
        Strip strip = strip_around(&track->pieces.items[i], margin);
        near.count = 0;
        box_tree_find(&network->index->tree, &strip, &near);
        ARRAY_SORT(&near, compare_piece_refs);
        ARRAY_EACH (PieceRef, other, &near) {
            if (network_track(network, other->track)->thing.serial > youngest) continue;
            if (effort_spend(effort, 1)) ARRAY_PUSH(found, (Neighbour){i, *other});
        }
    }
    ARRAY_FREE(&near);
}

void network_pieces_in(const Network *network, Box box, PieceRefs *found) {
    found->count = 0;
    box_tree_find(&network->index->tree, &(Strip){.box = box}, found);
    ARRAY_SORT(found, compare_piece_refs);
}

/* Distances are compared in steps of this size, so that rounding does not decide a tie. */
#define DISTANCE_GRAIN 1e-6

typedef struct {
    const Network *network;
    Point point;
    double within;
    Place place; /* the best so far, if it has a track */
    double distance;
} Nearest;

static bool beats_nearest(const Nearest *best, Place place, double distance) {
    if (best->place.track == NO_ID) return true;
    double grains = floor(distance / DISTANCE_GRAIN + 0.5);
    double best_grains = floor(best->distance / DISTANCE_GRAIN + 0.5);
    if (grains != best_grains) return grains < best_grains;
    uint64_t serial = network_track(best->network, place.track)->thing.serial;
    uint64_t best_serial = network_track(best->network, best->place.track)->thing.serial;
    if (serial != best_serial) return serial < best_serial;
    return distance != best->distance ? distance < best->distance : place.at < best->place.at;
}

static double consider_piece(void *context, PieceRef ref) {
    Nearest *best = context;
    const Piece *piece = network_piece(best->network, ref);
    double along = piece_nearest(piece, best->point.x, best->point.y);
    double distance = point_plan_distance(piece_point(piece, along), best->point);
    Place place = {ref.track, FORWARD, piece->start_at + along};
    if (distance <= best->within + DISTANCE_GRAIN && beats_nearest(best, place, distance)) {
        best->place = place;
        best->distance = distance;
    }
    return best->distance + 2 * DISTANCE_GRAIN;
}

bool network_nearest(const Network *network, double x, double y, double within, Place *place,
                     double *distance) {
    Nearest best = {network, {x, y, 0}, within, {.track = NO_ID}, within};
    box_tree_visit_near(&network->index->tree, x, y, within + 2 * DISTANCE_GRAIN, consider_piece,
                        &best);
    *place = best.place;
    *distance = best.distance;
    return best.place.track != NO_ID;
}
