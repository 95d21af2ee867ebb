#include "core/track/shapes_draft.h"

#include <math.h>

#include "core/base/limits.h"
#include "core/base/trig.h"

static bool continues(const PieceShape *last, const PieceShape *next) {
    if (last->grade != next->grade) return false;
    if (last->radius == 0 || next->radius == 0) return last->radius == next->radius;
    return fabs(last->radius - next->radius) < NEGLIGIBLE_LENGTH &&
           last->angle_deg * next->angle_deg > 0 && fabs(last->angle_deg + next->angle_deg) <= 360;
}

void draft_piece(PieceShapes *draft, PieceShape piece) {
    if (draft->count == 0 || !continues(&ARRAY_LAST(draft), &piece)) {
        ARRAY_PUSH(draft, piece);
        return;
    }
    PieceShape *last = &ARRAY_LAST(draft);
    *last = piece.radius == 0
                ? piece_straight(last->length + piece.length, last->grade)
                : piece_arc(last->radius, last->angle_deg + piece.angle_deg, last->grade);
}

void draft_straight(PieceShapes *draft, double length, double grade) {
    if (length >= NEGLIGIBLE_LENGTH) draft_piece(draft, piece_straight(length, grade));
}

void draft_arc(PieceShapes *draft, double radius, double turn, double grade) {
    if (fabs(turn) >= NEGLIGIBLE_TURN) draft_piece(draft, piece_arc(radius, degrees(turn), grade));
}

static double draft_length(const PieceShapes *draft) {
    double length = 0;
    ARRAY_EACH (const PieceShape, piece, draft) length += piece->length;
    return length;
}

void draft_set_rise(PieceShapes *draft, double rise) {
    double length = draft_length(draft);
    ARRAY_EACH (PieceShape, piece, draft) piece->grade = 100 * rise / length;
}

static bool check(const PieceShapes *draft, const char *path, RailError *error) {
    double length = draft_length(draft);
    if (length < MIN_TRACK_LENGTH - NEGLIGIBLE_LENGTH) {
        return rail_fail(error, RAIL_DOES_NOT_FIT, path,
                         "the two ends are too near: a track is at least %g m long",
                         MIN_TRACK_LENGTH);
    }
    if (!(length <= MAX_TRACK_LENGTH)) {
        return rail_fail(error, RAIL_LIMIT, path,
                         "the track would be %.0f m long, and the limit is %.0f m", length,
                         MAX_TRACK_LENGTH);
    }
    if (draft->count > MAX_PIECES) {
        return rail_fail(error, RAIL_LIMIT, path,
                         "the track would have %u pieces, and the limit is %d", draft->count,
                         MAX_PIECES);
    }
    ARRAY_EACH (const PieceShape, piece, draft) {
        if (fabs(piece->grade) <= MAX_GRADE) continue;
        return rail_fail(error, RAIL_DOES_NOT_FIT, path,
                         "the track would need a grade of %.1f%%, and the limit is %g%%",
                         fabs(piece->grade), MAX_GRADE);
    }
    return true;
}

bool draft_finish(PieceShapes *draft, const char *path, PieceShapes *pieces, RailError *error) {
    bool legal = check(draft, path, error);
    if (legal) {
        ARRAY_EACH (const PieceShape, piece, draft) ARRAY_PUSH(pieces, *piece);
    }
    ARRAY_FREE(draft);
    return legal;
}

Point point_seen_from(Pose from, Point to) {
    SinCos facing = trig_sincos(from.heading);
    double dx = to.x - from.point.x, dy = to.y - from.point.y;
    return (Point){dx * facing.cos + dy * facing.sin, dy * facing.cos - dx * facing.sin,
                   to.z - from.point.z};
}

double signed_angle(double angle) {
    return angle >= -PI && angle < PI ? angle : trig_wrap(angle + PI) - PI;
}
