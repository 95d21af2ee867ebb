/* Pairs of places on two tracks that may conflict. The place `a` on the first track and `b` on the
 * second are in a band if each is within its bounds and |weight a + b - centre| <= width. That
 * keeps a long close parallel from acting as one block. */
#pragma once

#include <stdbool.h>

#include "core/base/trig.h"

typedef struct {
    double from, to;
} Interval;

static inline Interval interval_hull(Interval x, Interval y) {
    return (Interval){lesser(x.from, y.from), greater(x.to, y.to)};
}

/* Whether they overlap, or lie no more than `gap` apart. */
static inline bool intervals_meet(Interval x, Interval y, double gap) {
    return x.from <= y.to + gap && y.from <= x.to + gap;
}

typedef struct {
    Interval a, b;
    double weight, centre, width;
} Band;

/* The values of b that go with those of a. False if there are none. */
static inline bool band_b_for(const Band *band, Interval a, Interval *b) {
    double from = greater(a.from, band->a.from), to = lesser(a.to, band->a.to);
    if (from > to) return false;
    double first = band->centre - band->weight * from, last = band->centre - band->weight * to;
    *b = (Interval){greater(lesser(first, last) - band->width, band->b.from),
                    lesser(greater(first, last) + band->width, band->b.to)};
    return b->from <= b->to;
}

/* And the other way round. */
static inline bool band_a_for(const Band *band, Interval b, Interval *a) {
    double from = greater(b.from, band->b.from), to = lesser(b.to, band->b.to);
    if (from > to) return false;
    /* The band holds `weight a` between these. */
    double low = band->centre - to - band->width, high = band->centre - from + band->width;
    if (band->weight == 0) {
        *a = band->a;
        return low <= 0 && high >= 0;
    }
    low /= band->weight;
    high /= band->weight;
    *a = (Interval){greater(lesser(low, high), band->a.from),
                    lesser(greater(low, high), band->a.to)};
    return a->from <= a->to;
}
