#include "tests/track/yard.h"

YARD_SUITE(joins);

Test(joins, an_end_joins_the_middle_of_a_track_whichever_was_laid_first) {
    TrackId early = put(pose_at(100, 0, 0), PIECES(ARC(200, 30)));
    TrackId line = put(pose_at(0, 0, 0), PIECES(STRAIGHT(500)));
    TrackId late = put(pose_at(400, 0, 180), PIECES(ARC(200, 30)));
    cr_assert_eq(junction_at(line, 100), junction_at(early, 0));
    cr_assert_eq(junction_at(line, 400), junction_at(late, 0));
    cr_assert_eq(legs_at(line, 100), 3);

    const Leg *onward = &junction_at(line, 100)->sides[1].items[1];
    cr_assert(onward->track == line && onward->direction == FORWARD && onward->end_at == 400);
    cr_assert_eq(junction_at(line, 400)->sides[onward->end_side].count, 1, "a trailing turnout");
}

Test(joins, the_tolerance_is_five_centimetres_in_space_and_one_degree) {
    TrackId line = put(pose_at(0, 0, 0), PIECES(STRAIGHT(500)));
    const struct {
        double y, z, heading_deg;
        bool joins;
    } cases[] = {{0.05, 0, 0, true},  {0.051, 0, 0, false}, {0.04, 0.04, 0, false},
                 {0, 0.04, 0, true},  {0, 0, 1, true},      {0, 0, 1.01, false},
                 {0, 0, 179.2, true}, {0, 0, 90, false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Pose start = {{200, cases[i].y, cases[i].z}, radians(cases[i].heading_deg)};
        TrackId spur = put(start, PIECES(ARC(100, 20)));
        cr_assert_eq(legs_at(line, 200), cases[i].joins ? 3 : 0, "case %zu", i);
        lift(spur);
    }
}

Test(joins, an_end_prefers_a_junction_that_is_there_and_then_the_nearest_track) {
    TrackId south = put(pose_at(0, 0, 0), PIECES(STRAIGHT(500)));
    TrackId north = put(pose_at(-10, 0.07, 0), PIECES(STRAIGHT(520)));
    TrackId first = put(pose_at(100, 0.04, 0), PIECES(ARC(100, 20)));
    cr_assert_eq(junction_at(first, 0), junction_at(north, 110));
    TrackId second = put(pose_at(100.04, 0.025, 0), PIECES(ARC(100, -20)));
    cr_assert_eq(junction_at(second, 0), junction_at(first, 0));
    cr_assert_eq(track_of(south)->marks.count, 2);
}

Test(joins, two_ends_that_both_lie_on_a_new_end_share_its_junction) {
    TrackId left = put(pose_at(0, 0.04, 180), PIECES(ARC(100, -20)));
    TrackId right = put(pose_at(0, -0.04, 180), PIECES(ARC(100, 20)));
    cr_assert_neq(junction_at(left, 0), junction_at(right, 0));
    cr_assert_eq(legs_at(put(pose_at(0, 0, 0), PIECES(STRAIGHT(50))), 0), 3);
}

Test(joins, a_track_joins_itself) {
    TrackId oval =
        put(pose_at(0, 0, 0), PIECES(STRAIGHT(99), ARC(50, 180), STRAIGHT(99), ARC(50, 180)));
    cr_assert_eq(junction_at(oval, 0), junction_at(oval, track_of(oval)->length));
    TrackId circle = put(pose_at(0, 500, 0), PIECES(ARC(50, 360)));
    cr_assert_eq(legs_at(circle, 0), 2);
    TrackId balloon = put(pose_at(0, 1000, 0), PIECES(STRAIGHT(200), ARC(50, 270), ARC(50, -90)));
    cr_assert_eq(junction_at(balloon, 100), junction_at(balloon, track_of(balloon)->length));
    cr_assert_eq(registry_count(&yard.junction_registry), 4);
}

Test(joins, an_end_joins_the_lap_of_a_helix_that_is_at_its_height) {
    TrackId helix = put(pose_at(0, 0, 0), PIECES(piece_arc(50, 1080, 3)));
    double at = 2.5 * 2 * PI * 50;
    put(network_pose(&yard, (Place){helix, FORWARD, at}), PIECES(STRAIGHT(100)));
    cr_assert_eq(legs_at(helix, at), 3);
}

Test(joins, the_shortest_track_does_not_become_a_loop) {
    put(pose_at(0.05, 0, 0), PIECES(ARC(10, 20)));
    TrackId tiny = put(pose_at(0, 0, 0), PIECES(STRAIGHT(0.1)));
    cr_assert_neq(junction_at(tiny, 0), junction_at(tiny, 0.1));
}

Test(joins, a_junction_goes_when_only_the_middle_of_one_track_is_left) {
    TrackId line = put(pose_at(0, 0, 0), PIECES(STRAIGHT(500)));
    TrackId left = put(pose_at(100, 0, 0), PIECES(ARC(200, 30)));
    TrackId right = put(pose_at(100, 0, 0), PIECES(ARC(200, -30)));
    lift(left);
    cr_assert_eq(legs_at(line, 100), 3);
    lift(right);
    cr_assert_eq(track_of(line)->marks.count, 2);
    cr_assert_eq(junction_at(line, 0)->sides[1].items[0].end_at, 500);
    lift(line);
    cr_assert_eq(registry_count(&yard.junction_registry), 0);
}

Test(joins, a_junction_has_a_limit_of_legs) {
    for (int i = 0; i < MAX_LEGS; i++) put(pose_at(0, 0, 0), PIECES(ARC(100 + i, 20)));
    cr_assert_eq(try_put(pose_at(0, 0, 180), PIECES(STRAIGHT(10))), NO_ID);
    cr_assert_eq(refusal.reason, RAIL_LIMIT);
}

Test(joins, track_wholly_on_other_track_already_exists) {
    put(pose_at(0, 0, 0), PIECES(STRAIGHT(60)));
    put(pose_at(60, 0, 0), PIECES(STRAIGHT(40), ARC(100, 45), ARC(100, 45)));
    cr_assert_eq(try_put(pose_at(10, 0.0009, 0), PIECES(STRAIGHT(80))), NO_ID);
    cr_assert_eq(refusal.reason, RAIL_ALREADY_EXISTS);
    cr_assert_eq(try_put(pose_at(200, 100, 270), PIECES(ARC(100, -90), STRAIGHT(100))), NO_ID);
    cr_assert_eq(refusal.reason, RAIL_ALREADY_EXISTS);
    lift(put(pose_at(10, 0.002, 0), PIECES(STRAIGHT(80))));
    lift(put(pose_at(10, 0, 0), PIECES(STRAIGHT(92))));
    lift(put(pose_at(10, 0, 0), PIECES(piece_straight(80, 0.01))));
}

static void expect_refused(TrackId laid, const char *path) {
    cr_assert_eq(laid, NO_ID, "%s", path);
    cr_assert_eq(refusal.reason, RAIL_INVALID_PARAMS);
    cr_assert_str_eq(refusal.path, path);
}

Test(joins, a_bad_definition_names_its_part) {
    Pose origin = pose_at(0, 0, 0);
    expect_refused(try_put(origin, NULL, 0), "pieces");
    expect_refused(try_put(origin, PIECES(STRAIGHT(0.05))), "pieces");
    expect_refused(try_put(origin, PIECES(STRAIGHT(6e5), STRAIGHT(6e5))), "pieces");
    expect_refused(try_put(origin, PIECES(STRAIGHT(5), STRAIGHT(NAN))), "pieces[1].length");
    expect_refused(try_put(origin, PIECES(ARC(0.01, 90))), "pieces[0].radius");
    expect_refused(try_put(origin, PIECES(ARC(10, 0))), "pieces[0].angle");
    expect_refused(try_put(origin, PIECES(piece_straight(5, 101))), "pieces[0].grade");
    expect_refused(try_put(pose_at(0, 2e7, 0), PIECES(STRAIGHT(5))), "from.y");
    expect_refused(try_put(pose_at(1e7 - 50, 0, 0), PIECES(ARC(100, 180))), "pieces[0]");
}

Test(joins, a_track_that_coils_on_itself_for_ever_meets_the_limit_of_work) {
    cr_assert_eq(try_put(pose_at(0, 0, 0), PIECES(ARC(1, 5e7))), NO_ID);
    cr_assert_eq(refusal.reason, RAIL_LIMIT);
}
