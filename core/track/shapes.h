/* Turns the ways that a player describes track into pieces. Each function appends to `pieces`. */
#pragma once

#include "core/base/error.h"
#include "core/track/piece.h"

/* The shortest path of that radius between two poses, at one even grade. */
bool shape_dubins(Pose from, Pose to, double radius, PieceShapes *pieces, RailError *error);

/* To a point, arriving at any heading: a curve of that radius and then a straight, or with a
 * radius of 0 the single arc or straight that gets there. */
bool shape_to_point(Pose from, Point to, double radius, PieceShapes *pieces, RailError *error);

/* Smoothly through each point in turn. A NULL heading is chosen to suit the points. */
bool shape_through(Point from, const double *start_heading, const Point *points, uint32_t count,
                   const double *end_heading, double *chosen_start_heading, PieceShapes *pieces,
                   RailError *error);

typedef enum { GRADE_IDEAL, GRADE_PLYWOOD } GradeRule;

/* The level pieces `flat`, tipped by `pitch_deg` under the rule. */
bool shape_pitch(const PieceShapes *flat, double pitch_deg, GradeRule rule, PieceShapes *pieces,
                 RailError *error);
