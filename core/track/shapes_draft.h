/* What the shape functions share: level pieces in the making, and the checks that end them. */
#pragma once

#include "core/track/shapes.h"

/* Turns below this many radians, and straights below this many metres, are rounding noise. */
#define NEGLIGIBLE_TURN 1e-9
#define NEGLIGIBLE_LENGTH 1e-6

/* These skip a negligible piece, and lengthen the last one if the new one only continues it. */
void draft_straight(PieceShapes *draft, double length, double grade);
void draft_arc(PieceShapes *draft, double radius, double turn, double grade);
void draft_piece(PieceShapes *draft, PieceShape piece);

/* Gives every piece the one grade that rises by `rise` in all. */
void draft_set_rise(PieceShapes *draft, double rise);
/* Appends the draft to `pieces` if it makes a legal track, else blames `path`. Frees the draft. */
bool draft_finish(PieceShapes *draft, const char *path, PieceShapes *pieces, RailError *error);

/* `to` as seen from `from`: x ahead, y to the left and z above. */
Point point_seen_from(Pose from, Point to);
/* The same angle, in [-pi, pi). */
double signed_angle(double angle);
