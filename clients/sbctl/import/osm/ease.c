/* A node a hand's width out of line, a few metres from the next, makes a wiggle far tighter than
 * the real track. Such knots are dropped where the curve without them still passes close by. */
#include <math.h>

#include "clients/sbctl/import/osm/lines.h"
#include "core/base/trig.h"
#include "core/track/biarc.h"

enum { MOST_DROPPED_TOGETHER = 4 };

#define EASY_RADIUS 300.0
#define MOST_SHIFT 0.35
#define LONGEST_EASED 90.0

double tightest_radius(Pose from, Pose to, PieceShapes *pieces) {
    pieces->count = 0;
    if (!biarc_append(from, to, pieces)) return 0;
    double tightest = INFINITY;
    ARRAY_EACH (const PieceShape, piece, pieces) {
        if (piece->radius != 0) tightest = lesser(tightest, piece->radius);
    }
    return tightest;
}

static bool passes_by(Pose start, const PieceShapes *pieces, Point point) {
    ARRAY_EACH (const PieceShape, shape, pieces) {
        Piece piece = piece_place(*shape, start, 0);
        Point nearest = piece_point(&piece, piece_nearest(&piece, point.x, point.y));
        if (point_plan_distance(nearest, point) <= MOST_SHIFT) return true;
        start = piece_pose(&piece, shape->length);
    }
    return false;
}

static bool follows_chords(const Knot *from, const Knot *to, const PieceShapes *pieces) {
    for (const Knot *knot = from; knot < to; knot++) {
        Point a = knot[0].pose.point, b = knot[1].pose.point;
        for (int third = 1; third <= 3; third++) {
            Point point = {a.x + (b.x - a.x) * third / 3, a.y + (b.y - a.y) * third / 3, 0};
            if (!passes_by(from->pose, pieces, point)) return false;
        }
    }
    return true;
}

static bool same_terms(const Knot *a, const Knot *b) {
    return a->way->level == b->way->level && rules_equal(knot_rules(a), knot_rules(b));
}

/* The knot that `from` does best to curve on to. */
static const Knot *best_reach(const Knot *from, const Knot *last, PieceShapes *scratch) {
    const Knot *best = from + 1;
    double as_it_is = tightest_radius(from->pose, best->pose, scratch), best_gain = 1.2;
    for (const Knot *to = from + 2; to <= last && to - from <= MOST_DROPPED_TOGETHER + 1; to++) {
        if (!same_terms(from, to - 1)) break;
        if (point_plan_distance(from->pose.point, to->pose.point) > LONGEST_EASED) break;
        as_it_is = lesser(as_it_is, tightest_radius(to[-1].pose, to->pose, scratch));
        if (as_it_is >= EASY_RADIUS) break;
        double gain = tightest_radius(from->pose, to->pose, scratch) / as_it_is;
        if (gain <= best_gain || !follows_chords(from, to, scratch)) continue;
        best = to;
        best_gain = gain;
    }
    return best;
}

uint32_t ease_knots(Knot *knots, uint32_t count) {
    PieceShapes scratch = {0};
    uint32_t kept = 1;
    for (const Knot *knot = knots, *last = knots + count - 1; knot < last; kept++) {
        knot = best_reach(knot, last, &scratch);
        knots[kept] = *knot;
    }
    ARRAY_FREE(&scratch);
    return kept;
}
