/* Straights and arcs. Distances are in plan; x is east, y north and z up. */
#pragma once

#include <stdbool.h>

#include "core/base/array.h"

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
Point piece_point(const Piece *piece, double distance);
/* The heading is in [0, 2 pi). */
Pose piece_pose(const Piece *piece, double distance);
/* The distance along the piece that is nearest to (x, y) in plan. */
double piece_nearest(const Piece *piece, double x, double y);
/* The tight bounds of the part between two distances, low then high. */
Box piece_box(const Piece *piece, double from, double to);
/* Whether the part between two distances, low then high, reaches into the box. */
bool piece_reaches(const Piece *piece, double from, double to, Box box);

double point_distance(Point a, Point b);
double point_plan_distance(Point a, Point b);
