/* Shortest paths of one radius. All work is in the start's frame, where it heads along +x, and for
 * paths that begin to the left; those that begin to the right are their mirror images. */
#include <math.h>

#include "core/base/limits.h"
#include "core/base/trig.h"
#include "core/track/network.h"
#include "core/track/shapes_draft.h"

typedef struct {
    double x, y, heading, radius;
    double hand; /* -1 if this is the mirror image */
} Goal;

/* An arc, a straight and two more arcs, of which any may be nothing. Turns are in radians. */
typedef struct {
    double first, straight, second, third;
    double length;
} Path;

static const Path NO_PATH = {.length = INFINITY};

static Goal goal_for(Point seen, double heading, double radius, double hand) {
    return (Goal){seen.x, hand * seen.y, hand * heading, radius, hand};
}

static Path path_of(const Goal *goal, double first, double straight, double second, double third) {
    double turned = fabs(first) + fabs(second) + fabs(third);
    return (Path){goal->hand * first, straight, goal->hand * second, goal->hand * third,
                  goal->radius * turned + straight};
}

static Path shorter(Path a, Path b) {
    return b.length < a.length - NEGLIGIBLE_LENGTH ? b : a;
}

/* How far one turns left to change heading by `angle`. */
static double left_turn(double angle) {
    double turn = trig_wrap(angle);
    return turn > 2 * PI - NEGLIGIBLE_TURN ? 0 : turn;
}

typedef struct {
    double length, heading;
} Line;

/* From the centre of the start's left circle to a point `left` metres to the left of the goal. */
static Line between_centres(const Goal *goal, double left) {
    SinCos facing = trig_sincos(goal->heading);
    double dx = goal->x - left * facing.sin, dy = goal->y + left * facing.cos - goal->radius;
    return (Line){sqrt(dx * dx + dy * dy), trig_atan2(dy, dx)};
}

/* The length of a tangent to a circle from a point `distance` from its centre, and its heading. */
static Line tangent(Line centres, double radius) {
    double length = sqrt(greater(0, (centres.length - radius) * (centres.length + radius)));
    return (Line){length, centres.heading + trig_atan2(radius, length)};
}

static Path left_straight_left(const Goal *goal) {
    Line line = between_centres(goal, goal->radius);
    if (line.length < NEGLIGIBLE_LENGTH) return path_of(goal, left_turn(goal->heading), 0, 0, 0);
    return path_of(goal, left_turn(line.heading), line.length,
                   left_turn(goal->heading - line.heading), 0);
}

static Path left_straight_right(const Goal *goal) {
    Line centres = between_centres(goal, -goal->radius);
    if (centres.length < 2 * goal->radius - NEGLIGIBLE_LENGTH) return NO_PATH;
    Line line = tangent(centres, 2 * goal->radius);
    return path_of(goal, left_turn(line.heading), line.length,
                   -left_turn(line.heading - goal->heading), 0);
}

static Path left_right_left(const Goal *goal) {
    Line centres = between_centres(goal, goal->radius);
    if (centres.length > 4 * goal->radius) return NO_PATH;
    double swing = PI - trig_asin(centres.length / (4 * goal->radius));
    return path_of(goal, left_turn(centres.heading + swing), 0, -2 * swing,
                   left_turn(goal->heading - centres.heading + swing));
}

/* Paths of one or two pieces. Each ends on the goal's heading, and `gap` metres from its point. */

typedef struct {
    Path path;
    double gap;
} Attempt;

typedef Attempt ShortForm(const Goal *goal);

static double norm(double x, double y) {
    return sqrt(x * x + y * y);
}

/* Where the goal lies from the end of a left turn on to its heading. */
static Point left_over(const Goal *goal) {
    SinCos facing = trig_sincos(goal->heading);
    return (Point){goal->x - goal->radius * facing.sin, goal->y - goal->radius * (1 - facing.cos),
                   0};
}

static Attempt arc_alone(const Goal *goal) {
    Point rest = left_over(goal);
    return (Attempt){path_of(goal, left_turn(goal->heading), 0, 0, 0), norm(rest.x, rest.y)};
}

static Attempt arc_then_straight(const Goal *goal) {
    Point rest = point_seen_from((Pose){.heading = goal->heading}, left_over(goal));
    double straight = greater(rest.x, 0);
    return (Attempt){path_of(goal, left_turn(goal->heading), straight, 0, 0),
                     norm(rest.x - straight, rest.y)};
}

static Attempt straight_then_arc(const Goal *goal) {
    Point rest = left_over(goal);
    double straight = greater(rest.x, 0);
    return (Attempt){path_of(goal, 0, straight, left_turn(goal->heading), 0),
                     norm(rest.x - straight, rest.y)};
}

static Attempt two_arcs(const Goal *goal) {
    Line centres = between_centres(goal, -goal->radius);
    double joint = centres.heading + PI / 2;
    return (Attempt){path_of(goal, left_turn(joint), 0, -left_turn(joint - goal->heading), 0),
                     fabs(centres.length - 2 * goal->radius)};
}

/* How much of the joining tolerance a path uses up, if it ends `slip` off the goal's heading. */
static double misfit(double gap, double slip) {
    return greater(gap / JOIN_DISTANCE, fabs(slip) / radians(JOIN_ANGLE_DEG));
}

typedef struct {
    Path path;
    double misfit;
} Fit;

static Fit fit_with_slip(ShortForm *form, Goal goal, double slip) {
    goal.heading += slip;
    Attempt attempt = form(&goal);
    return (Fit){attempt.path, misfit(attempt.gap, slip)};
}

/* Ternary search, over a range narrow enough to hold one dip. */
static Fit fit_between(ShortForm *form, const Goal *goal, double low, double high) {
    for (int round = 0; round < 48; round++) {
        double a = low + (high - low) / 3, b = high - (high - low) / 3;
        if (fit_with_slip(form, *goal, a).misfit < fit_with_slip(form, *goal, b).misfit) {
            high = b;
        } else {
            low = a;
        }
    }
    return fit_with_slip(form, *goal, (low + high) / 2);
}

/* A fit must be clearly better to replace an earlier, simpler one. */
static void consider(Fit fit, double longest, Fit *best) {
    if (fit.path.length < longest && fit.misfit < 1 - 1e-6 && fit.misfit < best->misfit - 0.02) {
        *best = fit;
    }
}

static void fit_form(ShortForm *form, const Goal *goal, double longest, Fit *best) {
    enum { RANGES = 8 };
    double most_slip = radians(JOIN_ANGLE_DEG), width = 2 * most_slip / RANGES;
    /* Slipping swings the end by no more than this, so most goals need no search. */
    double reach = (3 * goal->radius + norm(goal->x, goal->y)) * most_slip;
    if (form(goal).gap > reach + JOIN_DISTANCE) return;
    consider(fit_with_slip(form, *goal, 0), longest, best);
    for (int i = 0; i < RANGES; i++) {
        double low = i * width - most_slip;
        consider(fit_between(form, goal, low, low + width), longest, best);
    }
}

/* The path of one or two pieces that ends within the joining tolerance, if one is short enough. */
static Path near_enough(const Goal goals[2], double longest) {
    static ShortForm *const forms[] = {arc_alone, arc_then_straight, straight_then_arc, two_arcs};
    Fit best = {NO_PATH, INFINITY};
    consider(fit_with_slip(straight_then_arc, goals[0], -goals[0].heading), longest, &best);
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        for (int hand = 0; hand < 2; hand++) fit_form(forms[i], &goals[hand], longest, &best);
    }
    return best.path;
}

static bool finish(Path path, double radius, double rise, PieceShapes *pieces, RailError *error) {
    PieceShapes draft = {0};
    draft_arc(&draft, radius, path.first, 0);
    draft_straight(&draft, path.straight, 0);
    draft_arc(&draft, radius, path.second, 0);
    draft_arc(&draft, radius, path.third, 0);
    draft_set_rise(&draft, rise);
    return draft_finish(&draft, "to", pieces, error);
}

static bool check_radius(double radius, RailError *error) {
    if (radius >= MIN_RADIUS && radius <= MAX_RADIUS) return true;
    return rail_fail(error, RAIL_INVALID_PARAMS, "radius", "radius must be from %g to %.0f m",
                     MIN_RADIUS, MAX_RADIUS);
}

bool shape_dubins(Pose from, Pose to, double radius, PieceShapes *pieces, RailError *error) {
    if (!check_radius(radius, error)) return false;
    Point seen = point_seen_from(from, to.point);
    double heading = signed_angle(to.heading - from.heading);
    Goal goals[2] = {goal_for(seen, heading, radius, 1), goal_for(seen, heading, radius, -1)};
    Path path = NO_PATH;
    for (int hand = 0; hand < 2; hand++) {
        path = shorter(path, left_straight_left(&goals[hand]));
        path = shorter(path, left_straight_right(&goals[hand]));
        path = shorter(path, left_right_left(&goals[hand]));
    }
    double longest = path.length - radius;
    if (longest > norm(seen.x, seen.y) - JOIN_DISTANCE) {
        path = shorter(path, near_enough(goals, longest));
    }
    return finish(path, radius, seen.z, pieces, error);
}

/* A point just inside the circle counts as on it, so that rounding adds no loop. */
static Path left_then_straight_to(const Goal *goal) {
    Line centres = between_centres(goal, 0);
    if (centres.length < goal->radius - JOIN_DISTANCE / 2) return NO_PATH;
    Line line = tangent(centres, goal->radius);
    return path_of(goal, left_turn(line.heading), line.length, 0, 0);
}

/* The radius of the one arc that reaches `seen`, or the widest for a point nearly ahead. */
static bool radius_to_reach(Point seen, double *radius, RailError *error) {
    double chord_squared = seen.x * seen.x + seen.y * seen.y;
    bool in_line = chord_squared >= 2 * fabs(seen.y) * MAX_RADIUS;
    *radius = in_line ? MAX_RADIUS : chord_squared / (2 * fabs(seen.y));
    if (in_line && seen.x < 0) {
        return rail_fail(error, RAIL_DOES_NOT_FIT, "to",
                         "no single arc reaches a point straight behind the start: give a radius");
    }
    if (*radius >= MIN_RADIUS) return true;
    return rail_fail(error, RAIL_DOES_NOT_FIT, "to",
                     "the arc to that point would have a radius under %g m", MIN_RADIUS);
}

bool shape_to_point(Pose from, Point to, double radius, PieceShapes *pieces, RailError *error) {
    Point seen = point_seen_from(from, to);
    bool one_arc = radius == 0;
    if (one_arc ? !radius_to_reach(seen, &radius, error) : !check_radius(radius, error)) {
        return false;
    }
    Path path;
    if (seen.x > -JOIN_DISTANCE && fabs(seen.y) < 0.001) {
        path = (Path){.straight = seen.x};
    } else if (one_arc && radius < MAX_RADIUS) {
        path = (Path){.first = 2 * trig_atan2(seen.y, seen.x)};
    } else {
        Goal left = goal_for(seen, 0, radius, 1), right = goal_for(seen, 0, radius, -1);
        path = shorter(left_then_straight_to(&left), left_then_straight_to(&right));
    }
    return finish(path, radius, seen.z, pieces, error);
}
