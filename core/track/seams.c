#include "core/track/seams.h"

#include "core/track/joins.h"

/* The part of a track that may be within the clearance of what lies behind `at`. */
static Interval stretch_from(const TrackPair *pair, double at, Direction direction) {
    double behind = at - direction * 1e-6, ahead = at + direction * (1.6 * pair->clearance + 0.1);
    return (Interval){lesser(behind, ahead), greater(behind, ahead)};
}

typedef struct {
    Point point;
    double out_x, out_y; /* the way out of the track */
    Interval stretch;
} End;

static End end_of(const TrackPair *pair, const Track *track, Direction outwards) {
    double at = outwards == FORWARD ? track->length : 0;
    Pose pose = track_pose(track, at);
    SinCos ahead = trig_sincos(pose.heading);
    return (End){pose.point, outwards * ahead.cos, outwards * ahead.sin,
                 stretch_from(pair, at, opposite(outwards))};
}

/* Whether one easy curve, or none, would lead from one end into the other. */
static bool ends_face(const TrackPair *pair, const End *own, const End *other) {
    double gap = point_plan_distance(own->point, other->point);
    if (gap > pair->clearance * (1 + ZONE_SLACK)) return false;
    if (own->out_x * other->out_x + own->out_y * other->out_y > -0.5) return false;
    double mean_x = (own->out_x - other->out_x) / 2, mean_y = (own->out_y - other->out_y) / 2;
    double dx = other->point.x - own->point.x, dy = other->point.y - own->point.y;
    return dx * mean_x + dy * mean_y >= -1.2 * JOIN_DISTANCE &&
           fabs(dy * mean_x - dx * mean_y) <= 2 * JOIN_DISTANCE + 0.1 * gap &&
           fabs(other->point.z - own->point.z) <= 2 * JOIN_DISTANCE + gap;
}

void seams_between_ends(const TrackPair *pair, Seams *seams) {
    End own[] = {end_of(pair, pair->own, BACKWARD), end_of(pair, pair->own, FORWARD)};
    End other[] = {end_of(pair, pair->other, BACKWARD), end_of(pair, pair->other, FORWARD)};
    for (int i = 0; i < 4; i++) {
        if (!ends_face(pair, &own[i / 2], &other[i % 2])) continue;
        ARRAY_PUSH(seams, (Seam){.own = own[i / 2].stretch, .other = other[i % 2].stretch});
    }
}

/* The seam's `own` is on `branch`. */
static bool branch_seam(const TrackPair *pair, const Track *branch, Direction outwards,
                        const Track *trunk, const Piece *trunk_piece, Seam *seam) {
    double end_at = outwards == FORWARD ? branch->length : 0;
    Landing landing;
    if (!joins_landing(trunk_piece, track_pose(branch, end_at), &landing)) return false;
    if (landing.at <= JOIN_DISTANCE || landing.at >= trunk->length - JOIN_DISTANCE) return false;
    Direction onwards = landing.same_way ? outwards : opposite(outwards);
    *seam = (Seam){.own = stretch_from(pair, end_at, opposite(outwards)),
                   .other = stretch_from(pair, landing.at, onwards),
                   .other_weight = -onwards,
                   .most = -onwards * landing.at};
    return true;
}

void seams_along_pieces(const TrackPair *pair, const Piece *own, const Piece *other, Seams *seams) {
    static const Direction ends[] = {BACKWARD, FORWARD};
    for (int i = 0; i < 2; i++) {
        Seam seam;
        if (own == track_end_piece(pair->own, ends[i]) &&
            branch_seam(pair, pair->own, ends[i], pair->other, other, &seam)) {
            ARRAY_PUSH(seams, seam);
        }
        if (other == track_end_piece(pair->other, ends[i]) &&
            branch_seam(pair, pair->other, ends[i], pair->own, own, &seam)) {
            ARRAY_PUSH(seams, (Seam){seam.other, seam.own, seam.other_weight, 0, seam.most});
        }
    }
}

static bool seam_holds(const Seam *seam, const Band *band) {
    return band->a.from >= seam->own.from && band->a.to <= seam->own.to &&
           band->b.from >= seam->other.from && band->b.to <= seam->other.to;
}

/* Moves the part of a cell that lies in the seam to a new cell. */
static void split_cell(const Seam *seam, Cells *cells, uint32_t index) {
    Cell part = cells->items[index];
    double slope = -part.band.weight;
    Outline inside = outline_of_band(&part.band), outside = inside;
    outline_clip(&inside, seam->weight, seam->other_weight, seam->most);
    outline_clip(&outside, -seam->weight, -seam->other_weight, -seam->most);
    if (inside.count == 0 || outside.count == 0) return;
    part.band = outline_enclose(&inside, slope);
    if (!seam_holds(seam, &part.band)) return;
    part.seam = true;
    cells->items[index].band = outline_enclose(&outside, slope);
    ARRAY_PUSH(cells, part);
}

void seams_mark(const Seams *seams, Cells *cells) {
    ARRAY_EACH (const Seam, seam, seams) {
        for (uint32_t i = 0, count = cells->count; i < count; i++) {
            Cell *cell = &cells->items[i];
            if (cell->seam || seam_holds(seam, &cell->band)) {
                cell->seam = true;
            } else if (seam->weight != 0 || seam->other_weight != 0) {
                split_cell(seam, cells, i);
            }
        }
    }
}
