#include "tests/track/yard.h"

YARD_SUITE(zones);

static const Zone *zone_holding(TrackId own, double a, TrackId other, double b) {
    const Track *track = track_of(own);
    for (uint32_t i = track_first_zone(track, a); i < track->zones.count; i++) {
        const Zone *zone = &track->zones.items[i];
        if (zone->from > a) break;
        if (zone->other != other) continue;
        ARRAY_EACH (const Band, band, zone->bands) {
            Interval fouled;
            if (!zone_band_fouls(zone, band, (Interval){a, a}, &fouled)) continue;
            if (fouled.from <= b && b <= fouled.to) return zone;
        }
    }
    return NULL;
}

Test(zones, a_flat_crossing_is_a_disc_and_a_bridge_is_nothing) {
    TrackId line = put(pose_at(0, 0, 0), PIECES(STRAIGHT(200)));
    TrackId flat = put(pose_at(50, -50, 90), PIECES(STRAIGHT(100)));
    TrackId bridge = put((Pose){{150, -50, 5}, PI / 2}, PIECES(STRAIGHT(100)));
    cr_assert(zone_holding(line, 52, flat, 48) && zone_holding(flat, 47.1, line, 50));
    cr_assert_null(zone_holding(line, 52.4, flat, 47.6));
    cr_assert_eq(track_of(bridge)->zones.count, 0);
}

Test(zones, parallels_at_just_the_clearance_do_not_conflict) {
    TrackId inner = put(pose_at(0, 0, 30), PIECES(STRAIGHT(3000), ARC(500, 200)));
    put(pose_at(1.5, -3 * cos(PI / 6), 30), PIECES(STRAIGHT(3000), ARC(503, 200)));
    cr_assert_eq(track_of(inner)->zones.count, 0);
}

Test(zones, a_long_close_parallel_is_a_few_bands) {
    static PieceShape short_pieces[3000];
    for (size_t i = 0; i < COUNT_OF(short_pieces); i++) short_pieces[i] = STRAIGHT(100);
    TrackId one = put(pose_at(0, 0, 0), PIECES(STRAIGHT(300000), ARC(1000, 90)));
    TrackId two = put(pose_at(0, 2, 0), short_pieces, COUNT_OF(short_pieces));
    TrackId three = put(pose_at(300000, 2, 0), PIECES(ARC(998, 90)));
    cr_assert(zone_holding(one, 1234, two, 1236) && zone_holding(one, 300500, three, 499));
    cr_assert(!zone_holding(one, 1234, two, 1237) && !zone_holding(one, 300500, three, 502));
    uint32_t bands = 0;
    ARRAY_EACH (const Zone, zone, &track_of(one)->zones) bands += zone->bands->count;
    cr_assert_leq(bands, 6);
}

Test(zones, a_turnout_is_a_seam_and_one_zone_whose_bands_both_tracks_share) {
    TrackId line = put(pose_at(0, 0, 0), PIECES(STRAIGHT(300)));
    TrackId spur = put(pose_at(100, 0, 0), PIECES(ARC(100, 90)));
    cr_assert(track_of(line)->zones.count == 2 && track_of(spur)->zones.count == 2);
    const Zone *zone = zone_holding(line, 110, spur, 10);
    cr_assert_gt(zone->bands->count, 1);
    cr_assert_eq(zone->bands, zone_holding(spur, 10, line, 110)->bands);
}

Test(zones, only_carrying_on_from_an_end_is_a_seam) {
    TrackId line = put(pose_at(0, 0, 0), PIECES(STRAIGHT(200)));
    TrackId spur = put(pose_at(100, 0, 0), PIECES(ARC(200, 30)));
    TrackId tiny = put(pose_at(200, 0, 0), PIECES(STRAIGHT(1)));
    TrackId left = put(pose_at(201, 0, 0), PIECES(ARC(200, 30)));
    TrackId right = put(pose_at(201, 0, 0), PIECES(ARC(200, -30)));
    cr_assert(zone_holding(line, 99, spur, 1)->seam);
    cr_assert(zone_holding(line, 199, tiny, 0.5)->seam);
    cr_assert(zone_holding(line, 199.5, left, 1)->seam);
    cr_assert_not(zone_holding(line, 101, spur, 1)->seam);
    cr_assert_not(zone_holding(line, 134, spur, 34)->seam);
    cr_assert_not(zone_holding(left, 0.1, right, 0.1)->seam);
    ARRAY_EACH (const Zone, zone, &track_of(line)->zones) {
        if (!zone->seam) cr_assert(zone->from > 100 - 1e-9 && zone->to < 136);
    }
}

Test(zones, a_track_has_zones_with_itself_only_where_it_comes_back) {
    TrackId winding = put(pose_at(0, 0, 0), PIECES(ARC(20, 90), ARC(20, -90), STRAIGHT(900)));
    cr_assert_eq(track_of(winding)->zones.count, 0);
    cr_assert_float_eq(track_of(winding)->reach, 40 * asin(3.0 / 40), 1e-9);
    TrackId ring = put(pose_at(0, 500, 0), PIECES(ARC(50, 360)));
    cr_assert(zone_holding(ring, 1, ring, 100 * PI - 1)->seam);
    TrackId knot = put(pose_at(0, 900, 0), PIECES(STRAIGHT(100), ARC(50, 270), STRAIGHT(100)));
    cr_assert_not(zone_holding(knot, 50, knot, 150 + 75 * PI)->seam);
    cr_assert_not(zone_holding(knot, 150 + 75 * PI, knot, 50)->seam);
}

Test(zones, a_new_spacing_finds_them_again) {
    TrackId line = put(pose_at(0, 0, 0), PIECES(STRAIGHT(200)));
    TrackId beside = put(pose_at(0, 4, 0), PIECES(STRAIGHT(200)));
    cr_assert(network_set_spacing(&yard, 5, 5, &refusal));
    cr_assert(zone_holding(line, 100, beside, 102.9));
    cr_assert(network_set_spacing(&yard, 0, 0, &refusal));
    cr_assert(track_of(line)->zones.count == 0 && track_of(line)->reach == MIN_SPACING);
}

/* Returns how many of the sampled pairs conflict. */
static uint32_t compare_with_samples(TrackId own, TrackId other, double step, int seed) {
    const Track *one = track_of(own), *two = track_of(other);
    uint32_t conflicts = 0;
    for (int i = 0; i * step < one->length; i++) {
        double a = i * step, b = fmod(a * 0.37, step);
        Point here = track_point(one, a);
        while (b < two->length) {
            Point there = track_point(two, b);
            double gap = point_plan_distance(here, there), rise = fabs(here.z - there.z);
            bool conflict = gap < yard.clearance - 1e-5 && rise < yard.headroom - 1e-5;
            bool clear = gap > 1.15 * yard.clearance || rise > 1.15 * yard.headroom;
            /* A zone on a circle smaller than the clearance may take in all of that circle. */
            clear &= lesser(one->tightest_radius, two->tightest_radius) > yard.clearance;
            bool held =
                zone_holding(own, a, other, b) || (own == other && fabs(a - b) < one->reach);
            if (held ? clear : conflict) {
                cr_assert_fail("seed %d: %u at %g and %u at %g are %g apart and %g above", seed,
                               own, a, other, b, gap, rise);
            }
            conflicts += conflict && own != other;
            b += fmax(step, (gap - 2 * yard.clearance) / 2);
        }
    }
    return conflicts;
}

Test(zones, hold_every_conflict_and_little_else) {
    uint32_t conflicts = 0;
    for (int seed = 0; seed < 40; seed++) {
        uint64_t random = seed;
        double size = seed % 4 == 0 ? 12 : 60, clearance = seed % 5 == 0 ? 1.5 : 3;
        cr_assert(network_set_spacing(&yard, clearance, 5, &refusal));
        for (int i = 0; i < 6; i++) try_put_at_random(&random, size);
        for (TrackId own = 0; own < registry_count(&yard.track_registry); own++) {
            for (TrackId other = 0; other < registry_count(&yard.track_registry); other++) {
                conflicts += compare_with_samples(own, other, size / 150, seed);
            }
        }
        network_roll_back(&yard, (NetworkSavepoint){0});
    }
    cr_assert_gt(conflicts, 100000);
}
