#include "core/track/biarc.h"

#include <math.h>
#include <stdio.h>

#include "core/base/limits.h"
#include "core/base/trig.h"
#include "core/track/network.h"
#include "core/track/shapes_draft.h"

/* An arc, between two equal straights if it would otherwise be wider than any radius allowed. */
typedef struct {
    double radius, turn, straight;
} Bend;

static Bend bend_over(double chord, double turn) {
    if (fabs(turn) < NEGLIGIBLE_TURN) return (Bend){MAX_RADIUS, 0, chord / 2};
    SinCos half = trig_sincos(fabs(turn) / 2);
    double widest_chord = 2 * MAX_RADIUS * half.sin;
    if (chord <= widest_chord) return (Bend){lesser(chord / (2 * half.sin), MAX_RADIUS), turn, 0};
    if (half.cos <= 0) return (Bend){0};
    return (Bend){MAX_RADIUS, turn, (chord - widest_chord) / (2 * half.cos)};
}

static double bend_length(Bend bend) {
    return bend.radius * fabs(bend.turn) + 2 * bend.straight;
}

static double bearing(Point from, Point to) {
    return trig_atan2(to.y - from.y, to.x - from.x);
}

/* Of all biarcs, this is the one whose two chords are equal. */
bool biarc_append(Pose from, Pose to, PieceShapes *draft) {
    double line = bearing(from.point, to.point);
    double leaving = signed_angle(from.heading - line), arriving = signed_angle(to.heading - line);
    double joint = -(leaving + arriving) / 2;
    double chord =
        point_plan_distance(from.point, to.point) / (2 * trig_sincos((arriving - leaving) / 4).cos);
    Bend bends[2] = {bend_over(chord, joint - leaving), bend_over(chord, arriving - joint)};
    double length = bend_length(bends[0]) + bend_length(bends[1]);
    if (!(length > 0 && length <= MAX_TRACK_LENGTH) ||
        lesser(bends[0].radius, bends[1].radius) < MIN_RADIUS) {
        return false;
    }
    double grade = 100 * (to.point.z - from.point.z) / length;
    for (int i = 0; i < 2; i++) {
        draft_straight(draft, bends[i].straight, grade);
        draft_arc(draft, bends[i].radius, bends[i].turn, grade);
        draft_straight(draft, bends[i].straight, grade);
    }
    return true;
}

/* The tangent at `here` of the circle through three points, kept within a right angle of both
 * chords so that doubling back makes a hairpin and not a vast circle. */
static double heading_between(Point before, Point here, Point after) {
    double in = bearing(before, here), turn = signed_angle(bearing(here, after) - in);
    double back = point_plan_distance(before, here), on = point_plan_distance(here, after);
    SinCos corner = trig_sincos(fabs(turn));
    double share = trig_atan2(back * corner.sin, on + back * corner.cos);
    share = clamp(share, fabs(turn) - PI / 2, PI / 2);
    return turn < 0 ? in - share : in + share;
}

/* The heading at one end of a chord that makes it a single arc, given that at the other. */
static double heading_opposite(Point from, Point to, double other) {
    double line = bearing(from, to);
    return line - clamp(signed_angle(other - line), -0.75 * PI, 0.75 * PI);
}

typedef ARRAY(Pose) Poses;

static void choose_headings(Poses *poses, const double *start, const double *end) {
    Pose *all = poses->items, *first = all, *last = &ARRAY_LAST(poses);
    for (uint32_t i = 1; i + 1 < poses->count; i++) {
        all[i].heading = heading_between(all[i - 1].point, all[i].point, all[i + 1].point);
    }
    if (start != NULL) first->heading = *start;
    if (end != NULL) last->heading = *end;
    bool ring = poses->count > 2 && point_distance(first->point, last->point) <= JOIN_DISTANCE;
    if (start == NULL) {
        if (ring && end != NULL) {
            first->heading = *end;
        } else if (ring) {
            first->heading = heading_between(last[-1].point, first->point, first[1].point);
        } else if (poses->count == 2 && end == NULL) {
            first->heading = bearing(first->point, last->point);
        } else {
            first->heading = heading_opposite(first->point, first[1].point, first[1].heading);
        }
    }
    if (end == NULL) {
        last->heading =
            ring ? first->heading : heading_opposite(last[-1].point, last->point, last[-1].heading);
    }
}

static bool join_poses(const Poses *poses, PieceShapes *draft, RailError *error) {
    for (uint32_t i = 1; i < poses->count; i++) {
        Pose from = poses->items[i - 1], to = poses->items[i];
        double apart = point_plan_distance(from.point, to.point);
        if (apart > JOIN_DISTANCE && biarc_append(from, to, draft)) continue;
        char path[32];
        snprintf(path, sizeof path, "through[%u]", i - 1);
        if (apart <= JOIN_DISTANCE) {
            return rail_fail(error, RAIL_INVALID_PARAMS, path,
                             "each point must be over %g m, in plan, from the one before",
                             JOIN_DISTANCE);
        }
        return rail_fail(error, RAIL_DOES_NOT_FIT, path,
                         "no curve reaches this point with a radius of at least %g m and a length "
                         "of at most %.0f m",
                         MIN_RADIUS, MAX_TRACK_LENGTH);
    }
    return true;
}

bool shape_through(Point from, const double *start_heading, const Point *points, uint32_t count,
                   const double *end_heading, double *chosen_start_heading, PieceShapes *pieces,
                   RailError *error) {
    if (count == 0 || count > MAX_PIECES) {
        return rail_fail(error, RAIL_INVALID_PARAMS, "through", "give from 1 to %d points",
                         MAX_PIECES);
    }
    Poses poses = {0};
    ARRAY_PUSH(&poses, (Pose){.point = from});
    for (uint32_t i = 0; i < count; i++) ARRAY_PUSH(&poses, (Pose){.point = points[i]});
    choose_headings(&poses, start_heading, end_heading);
    if (chosen_start_heading != NULL) *chosen_start_heading = trig_wrap(poses.items[0].heading);

    PieceShapes draft = {0};
    bool made = join_poses(&poses, &draft, error) && draft_finish(&draft, "through", pieces, error);
    ARRAY_FREE(&draft);
    ARRAY_FREE(&poses);
    return made;
}
