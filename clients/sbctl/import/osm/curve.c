#include <inttypes.h>
#include <math.h>

#include "clients/sbctl/import/osm/lines.h"
#include "core/base/trig.h"
#include "core/track/biarc.h"

enum { MOST_STEPS_A_PIECE = 64, MOST_CURVES_LISTED = 20 };

#define STEP_LENGTH 25.0
/* A chord bulges by about a quarter of its length times the angle at its ends. This much of that
 * product is half a metre, which keeps a line off its neighbour. */
#define HARMLESS_SWING 2.0
/* By this distance from a junction, a long straight is back on its mapped course. */
#define SETTLING_LENGTH 40.0
/* Nearer to a junction than this, legs lie so close that a track ending there would join both. */
#define JUNCTION_REACH 30.0

/* The circle through the three points, unless that would bend a long straight to suit a short
 * chord beside it: mappers leave nodes far apart only where the line is straight. */
double corner_heading(double turn, double chord_in, double chord_out) {
    double longer = greater(chord_in, chord_out), sum = chord_in + chord_out;
    double on_circle = lesser(fabs(turn) * longer / sum, PI / 3);
    double on_longer = clamp(HARMLESS_SWING / longer, fabs(turn) * (1 - longer / sum), on_circle);
    return copysign(chord_in >= chord_out ? on_longer : fabs(turn) - on_longer, turn);
}

static void set_inner_headings(Knot *knots, uint32_t count) {
    for (uint32_t i = 1; i + 1 < count; i++) {
        Point before = knots[i - 1].pose.point, here = knots[i].pose.point;
        Point after = knots[i + 1].pose.point;
        double in = bearing_of(before, here),
               turn = remainder(bearing_of(here, after) - in, 2 * PI);
        knots[i].pose.heading = in + corner_heading(turn, point_plan_distance(before, here),
                                                    point_plan_distance(here, after));
    }
}

/* A loose end carries on the curve before it, if the line has one. */
static void set_loose_headings(const Line *line, Knot *knots) {
    Knot *last = &knots[line->knot_count - 1];
    double first_chord = bearing_of(knots[0].pose.point, knots[1].pose.point);
    double last_chord = bearing_of(last[-1].pose.point, last->pose.point);
    if (line->knot_count == 2) {
        for (int end = 0; end < 2; end++) {
            if (!line_is_joined(line, end)) knots[end].pose.heading = first_chord;
        }
        return;
    }
    if (!line_is_joined(line, 0)) knots[0].pose.heading = 2 * first_chord - knots[1].pose.heading;
    if (!line_is_joined(line, 1)) last->pose.heading = 2 * last_chord - last[-1].pose.heading;
}

void lines_smooth(Lines *lines) {
    ARRAY_EACH (Line, line, &lines->lines) {
        Knot *knots = &lines->knots.items[line->first_knot];
        set_inner_headings(knots, line->knot_count);
        set_loose_headings(line, knots);
        line->knot_count = ease_knots(knots, line->knot_count);
    }
}

static void add_steps(Lines *lines, uint32_t line, const Knot *knot, const Piece *whole) {
    int count = (int)clamp(ceil(whole->shape.length / STEP_LENGTH), 1, MOST_STEPS_A_PIECE);
    PieceShape shape = whole->shape;
    shape.length /= count;
    shape.angle_deg /= count;
    for (int i = 0; i < count; i++) {
        Step step = {piece_place(shape, piece_pose(whole, i * shape.length), 0),
                     piece_point(whole, (i + 1) * shape.length),
                     knot->way,
                     knot_rules(knot),
                     line,
                     {lines->heights.count - 1, lines->heights.count}};
        ARRAY_PUSH(&lines->steps, step);
        ARRAY_PUSH(&lines->heights, 0);
    }
}

/* If the chord is long and leaves a junction at an angle, adds a pose that ends the swing early. */
static uint32_t settle(const Pose *junction, const Pose *other, double chord_heading,
                       const RailKind *kind, Pose *pose) {
    double chord = point_plan_distance(junction->point, other->point);
    double off = remainder(junction->heading - chord_heading, 2 * PI);
    double other_off = remainder(other->heading - chord_heading, 2 * PI);
    bool one_arc = fabs(off + other_off) < 0.5 * fabs(off);
    double length = greater(SETTLING_LENGTH, 4.5 * fabs(off) * kind->least_radius);
    if (chord < 2.5 * length || fabs(off) * chord < 3 * HARMLESS_SWING || one_arc ||
        degrees(fabs(off)) > 20) {
        return 0;
    }
    double share = length / chord;
    *pose = (Pose){{junction->point.x + share * (other->point.x - junction->point.x),
                    junction->point.y + share * (other->point.y - junction->point.y), 0},
                   chord_heading};
    return 1;
}

static bool curve_span(Lines *lines, uint32_t index, uint32_t span, PieceShapes *pieces) {
    const Line *line = &lines->lines.items[index];
    const Knot *knot = &lines->knots.items[line->first_knot + span];
    const Pose *from = &knot[0].pose, *to = &knot[1].pose;
    double chord_heading = bearing_of(from->point, to->point);
    Pose poses[4] = {*from};
    uint32_t count = 1;
    if (span == 0 && line_is_joined(line, 0)) {
        count += settle(from, to, chord_heading, knot->way->kind, &poses[count]);
    }
    if (span + 2 == line->knot_count && line_is_joined(line, 1)) {
        count += settle(to, from, chord_heading, knot->way->kind, &poses[count]);
    }
    poses[count++] = *to;
    pieces->count = 0;
    for (uint32_t i = 1; i < count; i++) {
        if (!biarc_append(poses[i - 1], poses[i], pieces)) return false;
    }
    Pose start = *from;
    ARRAY_EACH (const PieceShape, shape, pieces) {
        Piece piece = piece_place(*shape, start, 0);
        add_steps(lines, index, knot, &piece);
        start = piece_pose(&piece, shape->length);
    }
    return pieces->count > 0;
}

/* Moves any change of rules near this end of the line to the end itself. */
static void extend_rules(Step *end, int inwards, uint32_t count) {
    Step *inner = end;
    double distance = 0;
    for (uint32_t i = 1; i < count; i++, inner += inwards) {
        distance += inner->piece.shape.length;
        if (distance > JUNCTION_REACH) break;
    }
    for (; end != inner; end += inwards) end->rules = inner->rules;
}

static void curve_line(Lines *lines, uint32_t index, PieceShapes *scratch) {
    Line *line = &lines->lines.items[index];
    line->first_step = lines->steps.count;
    for (uint32_t span = 0; span + 1 < line->knot_count; span++) {
        if (curve_span(lines, index, span, scratch)) continue;
        lines->steps.count = line->first_step;
        tally_add(&lines->layout->left_out, "lines with a corner that no curve can round", 1);
        return;
    }
    line->step_count = lines->steps.count - line->first_step;
    Step *first = &lines->steps.items[line->first_step], *last = &ARRAY_LAST(&lines->steps);
    first->heights[0] = line->nodes[0];
    last->heights[1] = line->nodes[1];
    if (line_is_joined(line, 0)) extend_rules(first, 1, line->step_count);
    if (line_is_joined(line, 1)) extend_rules(last, -1, line->step_count);
}

static int compare_radii(const void *left, const void *right) {
    const Step *a = left, *b = right;
    double one = a->piece.shape.radius, other = b->piece.shape.radius;
    if (one != other) return one < other ? -1 : 1;
    return (a->heights[0] > b->heights[0]) - (a->heights[0] < b->heights[0]);
}

/* Names the tightest place of each way that is still too tight, the worst first. */
static void list_tight_curves(const Lines *lines) {
    ARRAY(Step) tight = {0};
    ARRAY_EACH (const Step, step, &lines->steps) {
        double radius = step->piece.shape.radius;
        if (radius == 0 || radius >= 0.99 * step->way->kind->least_radius) continue;
        if (tight.count == 0 || ARRAY_LAST(&tight).way != step->way) ARRAY_PUSH(&tight, *step);
        if (radius < ARRAY_LAST(&tight).piece.shape.radius) ARRAY_LAST(&tight) = *step;
    }
    ARRAY_SORT(&tight, compare_radii);
    ARRAY_EACH (const Step, step, &tight) {
        char note[120];
        snprintf(note, sizeof note,
                 "a curve of radius %.1f m, under the %g m of its kind, on way %" PRId64
                 " at x %.0f, y %.0f",
                 step->piece.shape.radius, step->way->kind->least_radius, step->way->id,
                 step->end.x, step->end.y);
        bool listed = step - tight.items < MOST_CURVES_LISTED;
        tally_add(&lines->layout->warnings,
                  listed ? note
                         : "more curves that are too tight for their kind, but wider than those",
                  1);
    }
    ARRAY_FREE(&tight);
}

void lines_curve(Lines *lines) {
    for (uint32_t i = 0; i < lines->survey->nodes.count; i++) ARRAY_PUSH(&lines->heights, 0);
    PieceShapes scratch = {0};
    for (uint32_t i = 0; i < lines->lines.count; i++) curve_line(lines, i, &scratch);
    ARRAY_FREE(&scratch);
    list_tight_curves(lines);
}
