/* Straights and arcs. Distances are in plan; x is east, y north and z up. */
#pragma once

#include <math.h>
#include <stdbool.h>

#include "core/base/array.h"
#include "core/base/trig.h"

typedef struct {
    double x, y, z;
} Point;

typedef struct {
    Point point;
    double heading; /* radians, anticlockwise from +x */
} Pose;

typedef struct {
    double min_x, min_y, max_x, max_y;
} Box;

static inline bool boxes_meet(Box a, Box b) {
    return a.min_x <= b.max_x && b.min_x <= a.max_x && a.min_y <= b.max_y && b.min_y <= a.max_y;
}

static inline Box box_union(Box a, Box b) {
    return (Box){lesser(a.min_x, b.min_x), lesser(a.min_y, b.min_y), greater(a.max_x, b.max_x),
                 greater(a.max_y, b.max_y)};
}

static inline Box box_grown(Box box, double margin) {
    return (Box){box.min_x - margin, box.min_y - margin, box.max_x + margin, box.max_y + margin};
}

/* A piece in the units of the wire. */
typedef struct {
    double length;
    double radius;    /* 0 for a straight */
    double angle_deg; /* positive turns left */
    double grade;     /* percent */
} PieceShape;

typedef ARRAY(PieceShape) PieceShapes;

/* A piece in its place on a track. */
typedef struct {
    PieceShape shape;
    double start_at; /* along the track */
    Pose start;
    double start_cos, start_sin;
    double curvature; /* signed: positive turns left */
} Piece;

PieceShape piece_straight(double length, double grade);
PieceShape piece_arc(double radius, double angle_deg, double grade);
Piece piece_place(PieceShape shape, Pose start, double start_at);

/* `distance` is from the piece's start, and may lie beyond either end. */
static inline Point piece_point(const Piece *piece, double distance) {
    double ahead = distance, left = 0;
    if (piece->curvature != 0) {
        /* By way of the chord, which loses no digits on a wide curve. */
        SinCos half = trig_sincos(distance * piece->curvature / 2);
        double chord = 2 * half.sin * (piece->curvature < 0 ? -1 : 1) * piece->shape.radius;
        ahead = chord * half.cos;
        left = chord * half.sin;
    }
    const Point *start = &piece->start.point;
    return (Point){start->x + (ahead * piece->start_cos - left * piece->start_sin),
                   start->y + (ahead * piece->start_sin + left * piece->start_cos),
                   start->z + distance * piece->shape.grade / 100};
}

/* The heading is in [0, 2 pi). */
Pose piece_pose(const Piece *piece, double distance);
/* The distance along the piece that is nearest to (x, y) in plan. */
double piece_nearest(const Piece *piece, double x, double y);
/* The same, but of the laps of a helix it takes the one at the point's height. */
double piece_nearest_in_space(const Piece *piece, Point point);
/* Where (x, y) lies beside the piece's whole line, or its circle within half a lap of the start. */
double piece_foot(const Piece *piece, double x, double y);
/* The tight bounds of the part between two distances, low then high. */
Box piece_box(const Piece *piece, double from, double to);
/* Whether the part between two distances, low then high, reaches into the box. */
bool piece_reaches(const Piece *piece, double from, double to, Box box);

/* The length of the piece's whole circle; INFINITY for a straight. */
static inline double piece_lap(const Piece *piece) {
    return piece->curvature == 0 ? INFINITY : 2 * PI * piece->shape.radius;
}

static inline double point_distance(Point a, Point b) {
    double dx = a.x - b.x, dy = a.y - b.y, dz = a.z - b.z;
    return sqrt(dx * dx + dy * dy + dz * dz);
}

static inline double point_plan_distance(Point a, Point b) {
    double dx = a.x - b.x, dy = a.y - b.y;
    return sqrt(dx * dx + dy * dy);
}
