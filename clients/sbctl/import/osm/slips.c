/* A single slip is a diamond, and one short track that curves from one of its lines to the other.
 */
#include <inttypes.h>
#include <math.h>

#include "clients/sbctl/import/osm/lines.h"
#include "core/base/trig.h"
#include "core/track/biarc.h"

/* How far from the crossing the curve starts. At the usual 1 in 9 that makes a radius of 190 m. */
#define SLIP_REACH 10.5

static double line_length(const Lines *lines, uint32_t end) {
    const Line *line = &lines->lines.items[end / 2];
    double length = 0;
    for (uint32_t i = 0; i < line->step_count; i++) {
        length += lines->steps.items[line->first_step + i].piece.shape.length;
    }
    return length;
}

/* The pose that far into the line from this end, heading away from the end. */
static Pose pose_inside(const Lines *lines, uint32_t end, double distance, const Step **found) {
    const Line *line = &lines->lines.items[end / 2];
    double along = end % 2 == 0 ? distance : line_length(lines, end) - distance;
    const Step *step = &lines->steps.items[line->first_step], *last = step + line->step_count - 1;
    for (; step < last && along > step->piece.shape.length; step++) {
        along -= step->piece.shape.length;
    }
    const double *heights = lines->heights.items;
    double low = heights[step->heights[0]], high = heights[step->heights[1]];
    Pose pose = piece_pose(&step->piece, along);
    pose.point.z = low + (high - low) * along / step->piece.shape.length;
    pose.heading += end % 2 == 0 ? 0 : PI;
    *found = step;
    return pose;
}

static bool lay_slip(Lines *lines, const Slip *slip, PieceShapes *pieces) {
    double room = lesser(line_length(lines, slip->ends[0]), line_length(lines, slip->ends[1]));
    if (room == 0) return false;
    double reach = lesser(SLIP_REACH, 0.45 * room);
    const Step *first, *second;
    Pose from = pose_inside(lines, slip->ends[0], reach, &first);
    Pose to = pose_inside(lines, slip->ends[1], reach, &second);
    from.heading += PI;
    pieces->count = 0;
    if (!biarc_append(from, to, pieces)) return false;
    double one = first->rules.speed_limit, other = second->rules.speed_limit;
    TrackDef def = {.start = from,
                    .pieces = pieces->items,
                    .piece_count = pieces->count,
                    .speed_limit = one == 0 || other == 0 ? one + other : lesser(one, other)};
    char id[32];
    snprintf(id, sizeof id, "slip%" PRId64, slip->node_id);
    lines_lay_track(lines, id, def, first->way->kind);
    return true;
}

void lines_lay_slips(Lines *lines) {
    PieceShapes pieces = {0};
    ARRAY_EACH (const Slip, slip, &lines->slips) {
        tally_add(&lines->layout->left_out, "curves of single slips that do not fit",
                  !lay_slip(lines, slip, &pieces));
    }
    ARRAY_FREE(&pieces);
}
