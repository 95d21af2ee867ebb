/* Covers the conflicting pairs of places on two pieces with bands. */
#pragma once

#include "core/track/effort.h"
#include "core/track/outline.h"

/* Places this little short of the clearance or the headroom still count as clear, so that rounding
 * does not put tracks that are laid at just that spacing in each other's way. */
#define SPACING_ALLOWANCE 1e-6
/* A zone takes in places up to this share further apart than those that conflict. */
#define ZONE_SLACK 0.08

/* A band in the making. */
typedef struct {
    Band band;
    double widest_at, widest_gap; /* where on `own` the tracks are furthest apart, and how far */
    bool seam;
} Cell;

typedef ARRAY(Cell) Cells;

typedef struct {
    const Track *own, *other;
    double clearance, headroom;
    double least_lead; /* if the two are one track, only pairs with b this far past a count */
    Effort *effort;
} TrackPair;

/* Appends the cells of a piece of `own` and a piece of `other`. */
void conflicts_cover(const TrackPair *pair, const Piece *own, const Piece *other, Cells *cells);
/* Whether all of the outline nearly conflicts. */
bool conflicts_nearly_at(const TrackPair *pair, const Outline *outline);
