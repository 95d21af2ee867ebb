#include "core/track/piece.h"

#include <math.h>

#include "core/base/trig.h"

PieceShape piece_straight(double length, double grade) {
    return (PieceShape){.length = length, .grade = grade};
}

PieceShape piece_arc(double radius, double angle_deg, double grade) {
    return (PieceShape){radius * radians(fabs(angle_deg)), radius, angle_deg, grade};
}

Piece piece_place(PieceShape shape, Pose start, double start_at) {
    start.heading = trig_wrap(start.heading);
    SinCos ahead = trig_sincos(start.heading);
    double curvature = shape.radius == 0 ? 0 : (shape.angle_deg < 0 ? -1 : 1) / shape.radius;
    return (Piece){shape, start_at, start, ahead.cos, ahead.sin, curvature};
}

Pose piece_pose(const Piece *piece, double distance) {
    /* At the end the angle is known exactly, which keeps right angles right. */
    bool whole_arc = piece->curvature != 0 && distance == piece->shape.length;
    double turn = whole_arc ? radians(piece->shape.angle_deg) : distance * piece->curvature;
    return (Pose){piece_point(piece, distance), trig_wrap(piece->start.heading + turn)};
}

double piece_foot(const Piece *piece, double x, double y) {
    double dx = x - piece->start.point.x, dy = y - piece->start.point.y;
    double ahead = dx * piece->start_cos + dy * piece->start_sin;
    if (piece->curvature == 0) return ahead;
    double left = dy * piece->start_cos - dx * piece->start_sin;
    double radius = piece->shape.radius;
    return radius * trig_atan2(ahead, radius - (piece->curvature < 0 ? -left : left));
}

double piece_nearest(const Piece *piece, double x, double y) {
    double foot = piece_foot(piece, x, y), length = piece->shape.length;
    if (piece->curvature == 0) return clamp(foot, 0, length);
    double lap = piece_lap(piece);
    if (foot < 0) foot += lap;
    if (foot <= length) return foot;
    return foot - length < lap - foot ? length : 0;
}

double piece_nearest_in_space(const Piece *piece, Point point) {
    double length = piece->shape.length, lap = piece_lap(piece);
    if (piece->shape.grade == 0 || length < lap / 2) return piece_nearest(piece, point.x, point.y);
    double foot = piece_foot(piece, point.x, point.y);
    double level = clamp((point.z - piece->start.point.z) * 100 / piece->shape.grade, 0, length);
    double below = foot + floor((level - foot) / lap) * lap;
    double first = clamp(below, 0, length), second = clamp(below + lap, 0, length);
    double first_gap = point_distance(piece_point(piece, first), point);
    return first_gap <= point_distance(piece_point(piece, second), point) ? first : second;
}

/* The first distance past `from` at which an arc heads along an axis; `to` if that comes first.
 * Between two such places both x and y are monotonic. */
static double next_extreme(const Piece *piece, double from, double to) {
    if (piece->curvature == 0) return to;
    double heading = piece->start.heading + from * piece->curvature;
    double quarters = (piece->curvature < 0 ? -heading : heading) / (PI / 2);
    double turn = (floor(quarters + 1e-7) + 1 - quarters) * (PI / 2);
    return lesser(from + turn * piece->shape.radius, to);
}

static Box box_around(Point a, Point b) {
    return (Box){lesser(a.x, b.x), lesser(a.y, b.y), greater(a.x, b.x), greater(a.y, b.y)};
}

/* Five monotonic parts cover a whole circle, wherever it starts. */
enum { MONOTONIC_PARTS = 5 };

Box piece_box(const Piece *piece, double from, double to) {
    Point start = piece_point(piece, from);
    Box box = box_around(start, start);
    for (int part = 0; part < MONOTONIC_PARTS && from < to; part++) {
        from = next_extreme(piece, from, to);
        box = box_union(box, box_around(start, piece_point(piece, from)));
    }
    return box;
}

/* A monotonic part that misses a box passes it on one side, so at most one half of it needs a
 * second look. */
static bool monotonic_part_reaches(const Piece *piece, double from, double to, Box box) {
    Point first = piece_point(piece, from), last = piece_point(piece, to);
    if (!boxes_meet(box_around(first, last), box)) return false;
    while (to - from > 1e-7) {
        double half = (from + to) / 2;
        Point middle = piece_point(piece, half);
        bool early = boxes_meet(box_around(first, middle), box);
        bool late = boxes_meet(box_around(middle, last), box);
        if (early == late) return early;
        *(early ? &to : &from) = half;
        *(early ? &last : &first) = middle;
    }
    return true;
}

bool piece_reaches(const Piece *piece, double from, double to, Box box) {
    for (int part = 0; part < MONOTONIC_PARTS; part++) {
        double end = next_extreme(piece, from, to);
        if (monotonic_part_reaches(piece, from, end, box)) return true;
        if (end >= to) break;
        from = end;
    }
    return false;
}
