#include "core/track/build.h"

#include <stdio.h>

#include "core/base/limits.h"

static bool refuse_piece(RailError *error, uint32_t index, const char *field, double low,
                         double high) {
    char path[64];
    snprintf(path, sizeof path, "pieces[%u].%s", index, field);
    return rail_fail(error, RAIL_INVALID_PARAMS, path, "a piece's %s must be from %.10g to %.10g",
                     field, low, high);
}

static bool check_shape(const PieceShape *shape, uint32_t index, RailError *error) {
    if (!(fabs(shape->grade) <= MAX_GRADE)) {
        return refuse_piece(error, index, "grade", -MAX_GRADE, MAX_GRADE);
    }
    bool is_arc = shape->radius != 0 || shape->angle_deg != 0;
    if (is_arc && !(shape->radius >= MIN_RADIUS && shape->radius <= MAX_RADIUS)) {
        return refuse_piece(error, index, "radius", MIN_RADIUS, MAX_RADIUS);
    }
    double length = is_arc ? piece_arc(shape->radius, shape->angle_deg, 0).length : shape->length;
    if (length > 0 && length <= MAX_TRACK_LENGTH + SUM_ROUNDING && shape->length > 0 &&
        fabs(length - shape->length) <= SUM_ROUNDING) {
        return true;
    }
    char path[64];
    snprintf(path, sizeof path, "pieces[%u].%s", index, is_arc ? "angle" : "length");
    return rail_fail(error, RAIL_INVALID_PARAMS, path,
                     "a piece must be longer than 0 and at most %.0f m long", MAX_TRACK_LENGTH);
}

static bool check_shapes(const PieceShape *shapes, uint32_t count, RailError *error) {
    if (count == 0) return rail_fail(error, RAIL_INVALID_PARAMS, "pieces", "a track needs a piece");
    if (count > MAX_PIECES) {
        return rail_fail(error, RAIL_LIMIT, "pieces", "a track has at most %d pieces", MAX_PIECES);
    }
    double length = 0;
    for (uint32_t i = 0; i < count; i++) {
        if (!check_shape(&shapes[i], i, error)) return false;
        length += shapes[i].length;
    }
    if (length >= MIN_TRACK_LENGTH - SUM_ROUNDING && length <= MAX_TRACK_LENGTH + SUM_ROUNDING)
        return true;
    return rail_fail(error, RAIL_INVALID_PARAMS, "pieces",
                     "a track must be from %g to %.0f m long, and this one is %.10g m",
                     MIN_TRACK_LENGTH, MAX_TRACK_LENGTH, length);
}

static bool in_world(double coordinate) {
    return fabs(coordinate) <= MAX_COORDINATE + SUM_ROUNDING;
}

static bool piece_in_world(const Piece *piece, Point end) {
    Box box = piece_box(piece, 0, piece->shape.length);
    return in_world(box.min_x) && in_world(box.max_x) && in_world(box.min_y) &&
           in_world(box.max_y) && in_world(end.z);
}

static bool refuse_place(RailError *error, const char *path) {
    return rail_fail(error, RAIL_INVALID_PARAMS, path,
                     "track must stay within %.0f m of the origin in x, y and z", MAX_COORDINATE);
}

bool track_build(Track *track, Pose start, const PieceShape *shapes, uint32_t count,
                 RailError *error) {
    if (!in_world(start.point.x)) return refuse_place(error, "from.x");
    if (!in_world(start.point.y)) return refuse_place(error, "from.y");
    if (!in_world(start.point.z)) return refuse_place(error, "from.z");
    if (!isfinite(start.heading)) {
        return rail_fail(error, RAIL_INVALID_PARAMS, "from.heading", "a heading must be finite");
    }
    if (!check_shapes(shapes, count, error)) return false;

    ARRAY_RESERVE(&track->pieces, count);
    track->tightest_radius = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        Piece piece = piece_place(shapes[i], start, track->length);
        start = piece_pose(&piece, piece.shape.length);
        if (!piece_in_world(&piece, start.point)) {
            char path[32];
            snprintf(path, sizeof path, "pieces[%u]", i);
            track_free_parts(track);
            return refuse_place(error, path);
        }
        ARRAY_PUSH(&track->pieces, piece);
        track->length += piece.shape.length;
        if (piece.curvature == 0) continue;
        track->tightest_radius = lesser(track->tightest_radius, piece.shape.radius);
    }
    return true;
}

void track_free_parts(Track *track) {
    ARRAY_FREE(&track->pieces);
    ARRAY_FREE(&track->marks);
    zones_free(&track->zones);
    ARRAY_FREE(&track->speed_ranges);
    track_set_classes(track, NULL);
    ARRAY_FREE(&track->leaves);
}
