#include <math.h>

#include "core/base/limits.h"
#include "core/base/trig.h"
#include "core/track/shapes_draft.h"

/* How far even grades may stray from the tipped sheet. Clients are promised 0.01 m. */
#define PLYWOOD_ERROR 0.008

/* A chord across a turn t strays R t^2 / 8 from its arc, and the slope makes that height. */
static double parts_needed(const PieceShape *piece, double slope) {
    double per_radian = sqrt(piece->radius * fabs(slope) / (8 * PLYWOOD_ERROR));
    return greater(1, ceil(fabs(radians(piece->angle_deg)) * per_radian));
}

/* The level piece, which starts `heading` off the track's start, as `parts` of even grade. */
static void tip_piece(const PieceShape *piece, double heading, double slope, uint32_t parts,
                      PieceShapes *pieces) {
    if (piece->radius == 0) {
        ARRAY_PUSH(pieces, piece_straight(piece->length, 100 * slope * trig_sincos(heading).cos));
        return;
    }
    double turn = radians(piece->angle_deg) / parts;
    double chord_share = turn == 0 ? 1 : clamp(trig_sincos(turn / 2).sin / (turn / 2), -1, 1);
    for (uint32_t i = 0; i < parts; i++) {
        double ahead = chord_share * trig_sincos(heading + (i + 0.5) * turn).cos;
        ARRAY_PUSH(pieces, piece_arc(piece->radius, piece->angle_deg / parts, 100 * slope * ahead));
    }
}

static bool tip_sheet(const PieceShapes *flat, double slope, PieceShapes *pieces,
                      RailError *error) {
    double count = 0;
    ARRAY_EACH (const PieceShape, piece, flat) count += parts_needed(piece, slope);
    if (!(count <= MAX_PIECES)) {
        return rail_fail(error, RAIL_LIMIT, "pieces",
                         "the plywood rule would need %.0f pieces, and the limit is %d", count,
                         MAX_PIECES);
    }
    double heading = 0;
    ARRAY_EACH (const PieceShape, piece, flat) {
        tip_piece(piece, heading, slope, (uint32_t)parts_needed(piece, slope), pieces);
        heading = signed_angle(heading + radians(piece->angle_deg));
    }
    return true;
}

bool shape_pitch(const PieceShapes *flat, double pitch_deg, GradeRule rule, PieceShapes *pieces,
                 RailError *error) {
    if (!(fabs(pitch_deg) <= 90)) {
        return rail_fail(error, RAIL_INVALID_PARAMS, "pitch",
                         "pitch must be from -90 to 90 degrees");
    }
    double slope = trig_sincos(radians(pitch_deg)).sin;
    if (rule == GRADE_PLYWOOD) return tip_sheet(flat, slope, pieces, error);
    ARRAY_EACH (const PieceShape, piece, flat) {
        ARRAY_PUSH(pieces, *piece);
        ARRAY_LAST(pieces).grade = 100 * slope;
    }
    return true;
}
