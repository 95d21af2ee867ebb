#include "core/track/outline.h"

Outline outline_of_rectangle(Interval a, Interval b) {
    return (Outline){{{a.from, b.from}, {a.to, b.from}, {a.to, b.to}, {a.from, b.to}}, 4};
}

Outline outline_of_band(const Band *band) {
    Outline outline = outline_of_rectangle(band->a, band->b);
    outline_clip_to_band(&outline, band->weight, 1, band->centre, band->width);
    return outline;
}

Outline outline_of_middles(const Outline *outline) {
    Outline middles = {.count = outline->count};
    for (uint32_t i = 0; i < outline->count; i++) {
        Pairing here = outline->corners[i], next = outline->corners[(i + 1) % outline->count];
        middles.corners[i] = (Pairing){(here.a + next.a) / 2, (here.b + next.b) / 2};
    }
    return middles;
}

/* Stays between its ends, whatever the rounding. */
static double between(double from, double to, double share) {
    return clamp(from + share * (to - from), lesser(from, to), greater(from, to));
}

void outline_clip(Outline *outline, double weight, double other_weight, double most) {
    Pairing kept[2 * MAX_CORNERS];
    uint32_t count = 0;
    for (uint32_t i = 0; i < outline->count; i++) {
        Pairing here = outline->corners[i];
        Pairing next = outline->corners[i + 1 < outline->count ? i + 1 : 0];
        double excess = weight * here.a + other_weight * here.b - most;
        double next_excess = weight * next.a + other_weight * next.b - most;
        if (excess <= 0) kept[count++] = here;
        if ((excess < 0 && next_excess > 0) || (excess > 0 && next_excess < 0)) {
            double share = excess / (excess - next_excess);
            kept[count++] =
                (Pairing){between(here.a, next.a, share), between(here.b, next.b, share)};
        }
    }
    /* Only rounding along a sliver could make so many, and leaving it whole is safe. */
    if (count > MAX_CORNERS) return;
    memcpy(outline->corners, kept, count * sizeof *kept);
    outline->count = count;
}

void outline_clip_to_band(Outline *outline, double weight, double other_weight, double centre,
                          double width) {
    outline_clip(outline, weight, other_weight, centre + width);
    outline_clip(outline, -weight, -other_weight, width - centre);
}

Band outline_enclose(const Outline *outline, double slope) {
    Band band = {.a = {INFINITY, -INFINITY}, .b = {INFINITY, -INFINITY}, .weight = 0 - slope};
    double low = INFINITY, high = -INFINITY;
    for (uint32_t i = 0; i < outline->count; i++) {
        Pairing corner = outline->corners[i];
        band.a = interval_hull(band.a, (Interval){corner.a, corner.a});
        band.b = interval_hull(band.b, (Interval){corner.b, corner.b});
        low = lesser(low, corner.b - slope * corner.a);
        high = greater(high, corner.b - slope * corner.a);
    }
    band.centre = (low + high) / 2;
    /* The margin covers rounding, so that a band around one point still holds that point. */
    band.width = (high - low) / 2 + 1e-14 * (1 + fabs(slope) * band.a.to + band.b.to);
    return band;
}
