/* Convex polygons in the plane of pairs of places: `a` along one track, and `b` along another. */
#pragma once

#include "core/track/track.h"

typedef struct {
    double a, b;
} Pairing;

/* Room for a rectangle that is clipped five times, or for the corners of two bands. */
enum { MAX_CORNERS = 16 };

typedef struct {
    Pairing corners[MAX_CORNERS];
    uint32_t count; /* 0 if nothing is left */
} Outline;

Outline outline_of_rectangle(Interval a, Interval b);
Outline outline_of_band(const Band *band);
/* Has a corner in the middle of each side. */
Outline outline_of_middles(const Outline *outline);
/* Keeps the part where `weight a + other_weight b <= most`. */
void outline_clip(Outline *outline, double weight, double other_weight, double most);
/* Keeps the part where `|weight a + other_weight b - centre| <= width`. */
void outline_clip_to_band(Outline *outline, double weight, double other_weight, double centre,
                          double width);
/* The smallest band around the corners that climbs by `slope` in b for each metre of a. */
Band outline_enclose(const Outline *outline, double slope);
