/* Railways drawn in metres on the equator, where a degree's length is known. */
#include "core/base/hash.h"
#include "core/base/trig.h"
#include "tests/import/imported.h"

#define RAIL "<tag k='railway' v='rail'/>"
#define TRAM "<tag k='railway' v='tram'/>"
#define SINGLE_SLIP TAG("railway", "switch") TAG("railway:switch", "single_slip")
#define TAG(key, value) "<tag k='" key "' v='" value "'/>"
#define WAY(tags, ...) add_way(tags, (int[]){__VA_ARGS__, 0})

static Buffer body;
static int way_count;

static void finish(void) {
    forget_import();
    buffer_free(&body);
}

TestSuite(osm_track, .fini = finish);

static void node(int id, double x, double y, const char *tags) {
    buffer_printf(&body, "<node id='%d' lat='%.9f' lon='%.9f'>%s</node>\n", id, y / 110574.276,
                  x / 111319.491, tags);
}

static void add_way(const char *tags, const int *nodes) {
    buffer_printf(&body, "<way id='%d'>", ++way_count);
    for (; *nodes != 0; nodes++) buffer_printf(&body, "<nd ref='%d'/>", *nodes);
    buffer_printf(&body, "%s</way>\n", tags);
}

static void import_map(void) {
    Buffer text = {0};
    buffer_printf(&text, "<osm>\n%s</osm>", body.bytes);
    options.has_origin = true;
    must_import(text.bytes);
    buffer_free(&text);
    cr_assert_null(network_validate(&layout.network));
}

static Point nearest(double x, double y) {
    Place place;
    double distance;
    cr_assert(network_nearest(&layout.network, x, y, 100, &place, &distance));
    return network_pose(&layout.network, place).point;
}

static uint32_t conflict_count(void) {
    uint32_t count = 0;
    ARRAY_EACH (const Track, track, &layout.network.tracks) {
        ARRAY_EACH (const Zone, zone, &track->zones) count += !zone->seam;
    }
    return count;
}

static void cross(double rise, const char *middle_tags) {
    node(1, -100, 0, ""), node(2, 0, 0, middle_tags), node(3, 100, 0, "");
    node(4, -100, -rise, ""), node(5, 100, rise, "");
    WAY(RAIL, 1, 2, 3), WAY(RAIL, 4, 2, 5);
    import_map();
}

Test(osm_track, a_kinked_branch_makes_a_turnout_and_leaves_the_main_line_straight) {
    node(1, 0, 0, ""), node(2, 300, 0, ""), node(3, 600, 0, ""), node(4, 600, 40, "");
    WAY(RAIL, 1, 2), WAY(RAIL, 3, 2), WAY(RAIL, 2, 4);
    import_map();
    cr_assert_eq(junctions_with(3), 1);
    cr_assert_eq(layout.track_count, 2);
    cr_assert_float_eq(layout.length, 600 + hypot(300, 40), 0.5);
    cr_assert_float_eq(nearest(450, -5).y, 0, 0.01);
    cr_assert_float_eq(nearest(420, 16).y, 16, 0.05);
}

Test(osm_track, a_shallow_crossing_is_a_slip) {
    cross(11, "");
    cr_assert_eq(junctions_with(4), 1);
    cr_assert_eq(layout.warnings.count, 0);
}

Test(osm_track, a_single_slip_of_unknown_side_is_laid_as_double_and_reported) {
    cross(11, SINGLE_SLIP);
    cr_assert_eq(junctions_with(4), 1);
    cr_assert(noted("single slips"));
}

static void must_be_single_slip(double north) {
    cr_assert(junctions_with(3) == 2 && junctions_with(4) == 0 && !noted("single slips"));
    ARRAY_EACH (const Junction, junction, &layout.network.junctions) {
        if (junction_is_turnout(junction)) cr_assert_gt(junction->pose.point.y * north, 1);
    }
}

Test(osm_track, a_single_slip_curves_to_its_tagged_side) {
    cross(24, SINGLE_SLIP TAG("railway:turnout_side", "left"));
    cr_assert(junctions_with(3) == 2 && has_junction_at((Point){-10.5, 0, 0}, 0.1));
    cr_assert(has_junction_at((Point){10.2, 2.45, 0}, 0.1));
    body.length = 0;
    cross(24, SINGLE_SLIP TAG("railway:turnout_side", "right"));
    cr_assert(junctions_with(3) == 2 && has_junction_at((Point){10.5, 0, 0}, 0.1));
}

Test(osm_track, a_single_slip_curves_where_a_way_runs_through_it) {
    node(1, -100, 11, ""), node(2, 0, 0, SINGLE_SLIP), node(3, 100, -11, "");
    node(4, -100, -11, ""), node(5, 100, 11, "");
    WAY(RAIL, 1, 2), WAY(RAIL, 2, 5), WAY(RAIL, 4, 2, 3);
    import_map();
    must_be_single_slip(-1);
}

Test(osm_track, a_single_slip_whose_curve_is_drawn_gains_no_other) {
    node(1, -100, 11, ""), node(2, 0, 0, ""), node(3, 100, -11, "");
    node(4, -100, -11, ""), node(5, 100, 11, ""), node(6, -20, 2.2, ""), node(7, 20, 2.2, "");
    WAY(RAIL, 1, 6, 2, 3), WAY(RAIL, 4, 2, 7, 5), WAY(RAIL, 6, 7);
    import_map();
    must_be_single_slip(1);
}

static double tightest_curve(void) {
    double radius = INFINITY;
    ARRAY_EACH (const Track, track, &layout.network.tracks)
        radius = lesser(radius, track->tightest_radius);
    return radius;
}

Test(osm_track, a_roughly_drawn_junction_is_widened_and_still_joins) {
    options.kinds = "tram";
    for (int degrees_off = 20; degrees_off <= 50; degrees_off += 10) {
        double c = cos(radians(degrees_off)), s = sin(radians(degrees_off));
        body.length = 0;
        node(1, -150, 0, ""), node(2, -7, 0, ""), node(3, 0, 0, ""), node(4, 150, 0, "");
        node(5, -150, 3.2, ""), node(6, 3.2 * c / s, 3.2, TAG("railway", "railway_crossing"));
        node(7, 150, 3.2, ""), node(8, 15 * c, 15 * s, ""), node(9, 120 * c, 120 * s, "");
        WAY(TRAM, 1, 2, 3, 4), WAY(TRAM, 5, 6, 7), WAY(TRAM, 3, 6, 8, 9);
        import_map();
        cr_assert_geq(tightest_curve(), 14.85, "%g at %d degrees", tightest_curve(), degrees_off);
        cr_assert(junctions_with(3) == 1 && junctions_with(1) == 5 && !noted("a curve"));
        cr_assert_float_eq(nearest(-60, 0).y, 0, 0.2);
    }
}

Test(osm_track, a_curve_that_stays_too_tight_is_listed) {
    node(1, 0, 0, ""), node(2, 20, 0, ""), node(3, 20, 20, ""), node(4, 0, 20, "");
    WAY(RAIL, 1, 2, 3, 4, 1);
    import_map();
    cr_assert(noted("under the 50 m of its kind, on way 1"));
}

#define TRAM_STOP(name) TAG("railway", "tram_stop") TAG("name", name)

Test(osm_track, stations_and_stops_are_matched_by_name_and_distance) {
    options.kinds = "tram";
    node(1, 0, 0, ""), node(2, 200, 0, TAG("public_transport", "stop_position") TAG("name", "Oak"));
    node(3, 700, 0, TAG("public_transport", "stop_position")), node(4, 1000, 0, "");
    node(5, 310, 5, TRAM_STOP("Elm")), node(6, 130, 5, TRAM_STOP("Oak"));
    node(7, 720, 5, TRAM_STOP("Ash")), node(8, 500, 90, TRAM_STOP("Far"));
    node(9, 400, 9, TAG("railway", "station"));
    WAY(TRAM, 1, 2, 3, 4);
    import_map();
    cr_assert_eq(layout.stop_count, 3);
    cr_assert(script_has("\"at\":200,\"length\":40,\"station\":\"Oak\""));
    cr_assert(script_has("\"at\":310,\"length\":40,\"station\":\"Elm\""));
    cr_assert(script_has("\"at\":700,\"length\":40,\"station\":\"Ash\""));
    cr_assert(noted("no track in 50 m") && noted("stations of other kinds"));
}

Test(osm_track, a_station_keeps_to_its_own_kind_of_railway) {
    options.kinds = "rail,tram";
    node(1, 0, 0, ""), node(2, 1000, 0, ""), node(3, 0, 20, ""), node(5, 1000, 20, "");
    node(4, 500, 20, TRAM_STOP("Cross"));
    node(6, 500, 15, TAG("railway", "station") TAG("name", "Cross"));
    WAY(RAIL, 1, 2), WAY(TRAM, 3, 4, 5);
    import_map();
    cr_assert(layout.stop_count == 2 && layout.stations.count == 1);
    cr_assert(script_has("\"w1\",\"at\":500,\"length\":200") &&
              script_has("\"w2\",\"at\":500,\"length\":40"));
}

Test(osm_track, an_origin_far_from_the_railway_is_reported) {
    options.origin_lat = 7;
    cross(11, "");
    cr_assert(noted("--origin"));
}

Test(osm_track, a_tagged_crossing_is_a_diamond) {
    cross(11, TAG("railway", "railway_crossing"));
    cr_assert_eq(layout.network.junctions.count, 4);
    cr_assert_gt(conflict_count(), 0);
}

Test(osm_track, a_steep_crossing_is_a_diamond_without_a_tag) {
    cross(200, "");
    cr_assert_eq(layout.network.junctions.count, 4);
}

Test(osm_track, a_bridge_clears_a_line_at_any_angle_and_a_tunnel_passes_under) {
    for (int i = 0; i < 12; i++) {
        double angle = radians(2 + 16 * (i >> 1)), c = cos(angle), s = sin(angle);
        body.length = 0;
        node(1, -900, 0, ""), node(2, 900, 0, "");
        node(3, -900 * c, -900 * s, ""), node(4, -20 * c, -20 * s, "");
        node(5, 20 * c, 20 * s, ""), node(6, 900 * c, 900 * s, "");
        WAY(RAIL, 1, 2), WAY(RAIL, 3, 4), WAY(RAIL, 5, 6);
        WAY(i % 2 ? RAIL TAG("tunnel", "yes") : RAIL TAG("bridge", "viaduct"), 4, 5);
        import_map();
        cr_assert_eq(conflict_count(), 0, "case %d", i);
        cr_assert_eq(junctions_with(1), 4);
        cr_assert_float_eq(nearest(10 * c, 10 * s).z, i % 2 ? -6.5 : 6.5, 0.01);
        cr_assert_float_eq(nearest(890 * c, 890 * s).z, 0, 0.01);
    }
}

Test(osm_track, a_bridge_that_shares_a_point_with_the_line_below_does_not_meet_it) {
    node(1, -400, 0, ""), node(2, 0, 0, ""), node(3, 400, 0, "");
    node(4, -400, -100, ""), node(5, 400, 100, "");
    WAY(RAIL, 1, 2, 3), WAY(RAIL TAG("layer", "1"), 4, 2, 5);
    import_map();
    cr_assert_eq(conflict_count(), 0);
}

Test(osm_track, a_tight_spiral_gets_steeper_ramps) {
    int nodes[20] = {1};
    node(1, -300, 0, "");
    for (int i = 0; i <= 9; i++) {
        node(2 + i, 25 * sin(i * PI / 6), 25 - 25 * cos(i * PI / 6), "");
        nodes[i + 1] = 2 + i;
    }
    node(30, -25, -300, "");
    add_way(RAIL, nodes), WAY(RAIL TAG("bridge", "yes"), 11, 30);
    import_map();
    cr_assert_eq(conflict_count(), 0);
    cr_assert_not(noted("flat crossings"));
}

Test(osm_track, levels_that_contradict_each_other_are_reported) {
    node(1, -50, 0, ""), node(2, 0, 0, ""), node(3, 50, 0, "");
    node(4, -12, -2, ""), node(5, 0, 2, ""), node(6, 12, -2, "");
    WAY(RAIL TAG("layer", "2"), 1, 2), WAY(RAIL, 2, 3), WAY(RAIL TAG("layer", "1"), 4, 5, 6);
    import_map();
    cr_assert(noted("flat crossings"));
}

Test(osm_track, a_long_straight_does_not_bulge_into_its_neighbour) {
    node(1, 0, 0, ""), node(2, 800, 0, ""), node(3, 820, -1, ""), node(4, 840, -4, "");
    node(5, 0, 4, ""), node(6, 840, 4, "");
    WAY(RAIL, 1, 2, 3, 4), WAY(RAIL, 5, 6);
    import_map();
    cr_assert_eq(conflict_count(), 0);
}

Test(osm_track, crowded_nodes_make_no_curve_too_tight_for_a_train) {
    node(1, 0, 0, ""), node(2, 100, 0, ""), node(3, 100.4, 0.2, ""), node(4, 100.4, 0.2, "");
    node(5, 200, 0, "");
    WAY(RAIL, 1, 2, 2, 3, 4, 5);
    import_map();
    cr_assert_gt(layout.network.tracks.items[0].tightest_radius, 1000);
}

Test(osm_track, a_closed_way_is_a_ring) {
    node(1, 0, 0, ""), node(2, 200, 0, ""), node(3, 200, 200, ""), node(4, 0, 200, "");
    WAY(RAIL, 1, 2, 3, 4, 1);
    import_map();
    cr_assert(junctions_with(2) == 1 && junctions_with(1) == 0);
}

Test(osm_track, speed_limits_and_directions_end_a_track) {
    node(1, 0, 0, ""), node(2, 300, 0, ""), node(3, 600, 0, ""), node(4, 900, 0, "");
    WAY(RAIL TAG("maxspeed", "90"), 1, 2), WAY(RAIL TAG("maxspeed", "50 mph"), 2, 3);
    WAY(RAIL TAG("oneway", "-1") TAG("maxspeed", "signals"), 3, 4);
    import_map();
    cr_assert(script_has("\"speed_limit\":25}") && script_has("\"speed_limit\":22.352}"));
    cr_assert(script_has("\"heading\":180}") && script_has("\"one_way\":true"));
    cr_assert(junctions_with(2) == 2 && noted("maxspeed"));
}

#define PREFERRED(value) TAG("railway:preferred_direction", value)

Test(osm_track, a_preferred_direction_holds_however_the_ways_are_drawn) {
    node(1, 0, 0, ""), node(2, 300, 0, ""), node(3, 600, 0, ""), node(4, 900, 0, ""),
        node(5, 1200, 0, "");
    WAY(RAIL PREFERRED("forward"), 1, 2), WAY(RAIL PREFERRED("backward"), 3, 2);
    WAY(RAIL PREFERRED("both"), 3, 4), WAY(RAIL PREFERRED("forward"), 5, 4);
    import_map();
    cr_assert_eq(layout.track_count, 3);
    const Track *tracks = layout.network.tracks.items;
    cr_assert(tracks[0].preferred == FORWARD && tracks[1].preferred == 0 &&
              tracks[2].preferred == BACKWARD);
    cr_assert(script_has("\"preferred\":\"forward\"") && script_has("\"preferred\":\"backward\""));
}

Test(osm_track, missing_nodes_repeats_and_other_kinds_are_accounted_for) {
    node(1, 0, 0, ""), node(2, 100, 0, ""), node(3, 0, 50, ""), node(4, 100, 50, "");
    WAY(RAIL, 1, 2, 99), WAY(RAIL, 2, 1), WAY(TAG("railway", "tram"), 3, 4);
    import_map();
    cr_assert_float_eq(layout.length, 100, 0.01);
    cr_assert(noted("not in the file") && noted("repeats") && noted("railway=tram"));
    options.kinds = "tram, rail";
    import_map();
    cr_assert_float_eq(layout.length, 200, 0.01);
}

Test(osm_track, stops_take_their_stations_name_and_fit_before_the_buffers) {
    node(1, 0, 0, TAG("railway", "stop") TAG("name", "Track 1")), node(2, 6000, 0, "");
    node(3, 0, 6, TAG("public_transport", "stop_position")), node(4, 6000, 6, "");
    node(5, 50, 40, TAG("railway", "station") TAG("name", "Quay &quot;A&quot;"));
    node(6, 5000, 20, TAG("railway", "halt") TAG("name", "Quay &quot;A&quot;"));
    WAY(RAIL, 1, 2), WAY(RAIL, 3, 4);
    import_map();
    cr_assert(layout.stop_count == 4 && layout.stations.count == 2);
    cr_assert(script_has("\"at\":102,\"length\":200,\"station\":\"Quay \\\"A\\\"\""));
    cr_assert(script_has("\"station\":\"Quay \\\"A\\\" (2)\""));
}

Test(osm_track, a_platform_slides_clear_of_a_turnout) {
    node(1, 0, 0, ""), node(2, 500, 0, ""), node(3, 510, 0, TAG("railway", "stop"));
    node(4, 1000, 0, ""), node(5, 600, 10, "");
    WAY(RAIL, 1, 2, 3, 4), WAY(RAIL, 2, 5);
    import_map();
    double at = strtod(strstr(layout.script.bytes, "\"at\":") + 5, NULL);
    cr_assert(at + 100 < 499 || at - 100 > 530, "at %g", at);
}

Test(osm_track, any_tangle_of_ways_makes_a_valid_network) {
    uint64_t seed = 1;
    for (int round = 0; round < 60; round++) {
        body.length = 0;
        double extent = round % 2 ? 30 : 2000;
        for (int id = 1; id <= 12; id++) {
            double x = random_between(&seed, 0, extent);
            node(id, x, random_between(&seed, 0, extent / 4), TAG("railway", "stop"));
        }
        WAY(RAIL, 1, 2);
        for (int way = 0; way < 6; way++) {
            int nodes[5] = {0};
            for (int i = 0; i < 4; i++) nodes[i] = 1 + (int)random_below(&seed, 12);
            add_way(way % 3 ? RAIL : RAIL TAG("bridge", "yes"), nodes);
        }
        import_map();
    }
}
