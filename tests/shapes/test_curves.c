#include "tests/shapes/walk.h"

static PieceShapes pieces;
static RailError error;

static void free_pieces(void) {
    ARRAY_FREE(&pieces);
}

TestSuite(curves, .fini = free_pieces);

static double dubins_length(Pose from, Pose to, double radius) {
    pieces.count = 0;
    cr_assert(shape_dubins(from, to, radius, &pieces, &error), "%s", error.message);
    Pose end = walk(from, pieces.items, pieces.count);
    cr_assert_leq(point_distance(end.point, to.point), 0.05);
    cr_assert_leq(heading_gap(end.heading, to.heading), radians(1));
    cr_assert_leq(pieces.count, 3);
    return length_of(&pieces);
}

/* Up to `count` pieces, each a left arc, a right arc or a straight. */
static double drive_at_random(uint64_t *seed, Pose *pose, double radius, int count) {
    double length = 0;
    for (int i = 0; i < count; i++) {
        double angle_deg = random_between(seed, 1, 170), hand = random_below(seed, 3) - 1.0;
        PieceShape piece = hand == 0 ? piece_straight(radius * angle_deg / 50, 0)
                                     : piece_arc(radius, hand * angle_deg, 0);
        *pose = advance(*pose, piece, piece.length);
        length += piece.length;
    }
    return length;
}

Test(curves, turning_about_on_the_spot_takes_three_arcs) {
    cr_assert_float_eq(dubins_length((Pose){0}, (Pose){.heading = PI}, 60), 60 * radians(420),
                       1e-6);
    cr_assert_eq(pieces.count, 3);
}

Test(curves, a_pose_straight_ahead_takes_one_straight_at_an_even_grade) {
    Pose from = {{5, 5, 1}, radians(30)};
    cr_assert_float_eq(dubins_length(from, advance(from, piece_straight(200, 2), 200), 50), 200,
                       1e-6);
    cr_assert_eq(pieces.count, 1);
    cr_assert_float_eq(pieces.items[0].grade, 2, 1e-9);
}

Test(curves, no_drive_is_shorter_than_the_dubins_path) {
    uint64_t seed = 1;
    for (int i = 0; i < 3000; i++) {
        double radius = pow(10, random_between(&seed, 1, 4));
        Pose from = random_pose(&seed, 1e5), to = from;
        double driven = drive_at_random(&seed, &to, radius, 1 + i % 4);
        cr_assert_leq(dubins_length(from, to, radius), driven + 0.01, "case %d", i);
    }
}

Test(curves, an_error_within_the_joining_tolerance_adds_no_loop) {
    uint64_t seed = 2;
    for (int i = 0; i < 3000; i++) {
        double radius = pow(10, random_between(&seed, 1, 4)), scale = i % 3 == 0 ? 0.01 : 1;
        Pose from = random_pose(&seed, 1e4), to = from;
        double driven = drive_at_random(&seed, &to, radius, 1 + i % 2);
        to.point.x += scale * random_between(&seed, -0.033, 0.033);
        to.point.y += scale * random_between(&seed, -0.033, 0.033);
        to.heading += scale * radians(random_between(&seed, -0.95, 0.95));
        cr_assert_leq(dubins_length(from, to, radius), driven + 1.05 * radius, "case %d", i);
    }
}

Test(curves, an_error_beyond_the_tolerance_takes_the_loop) {
    cr_assert_gt(dubins_length((Pose){0}, (Pose){{1, 0.2, 0}, 0}, 100), 600);
}

Test(curves, impossible_ends_are_refused_and_nothing_is_appended) {
    cr_assert_not(shape_dubins((Pose){0}, (Pose){0}, 50, &pieces, &error));
    cr_assert_eq(error.reason, RAIL_DOES_NOT_FIT);
    cr_assert_not(shape_dubins((Pose){0}, (Pose){{10, 0, 11}, 0}, 50, &pieces, &error));
    cr_assert_not_null(strstr(error.message, "grade"));
    cr_assert_not(shape_dubins((Pose){0}, (Pose){{2e6, 0, 0}, 0}, 50, &pieces, &error));
    cr_assert_eq(error.reason, RAIL_LIMIT);
    cr_assert_not(shape_to_point((Pose){0}, (Point){-10, 0, 0}, 0, &pieces, &error));
    cr_assert_eq(error.reason, RAIL_DOES_NOT_FIT);
    cr_assert_eq(pieces.count, 0);
}

Test(curves, track_to_a_point_ends_there) {
    uint64_t seed = 3;
    for (int i = 0; i < 2000; i++) {
        Pose from = random_pose(&seed, 500);
        Point to = random_pose(&seed, 500).point;
        double radius = i % 2 ? random_between(&seed, 1, 400) : 0;
        pieces.count = 0;
        if (!shape_to_point(from, to, radius, &pieces, &error)) {
            cr_assert_eq(radius, 0, "only one arc to a point behind can be too long");
            continue;
        }
        cr_assert_leq(pieces.count, pieces.items[0].radius == MAX_RADIUS || radius > 0 ? 2 : 1);
        cr_assert_lt(point_distance(walk(from, pieces.items, pieces.count).point, to), 0.03);
    }
}

Test(curves, a_point_too_nearly_ahead_for_one_arc_is_still_reached) {
    Point to = {10000, 2, 0};
    cr_assert(shape_to_point((Pose){0}, to, 0, &pieces, &error));
    cr_assert_leq(pieces.items[0].radius, MAX_RADIUS);
    cr_assert_lt(point_distance(walk((Pose){0}, pieces.items, pieces.count).point, to), 0.001);
}

Test(curves, points_on_a_circle_give_that_circle) {
    const double angles[] = {0.4, 2, 2.5, 4, 5.5, 2 * PI};
    Point points[COUNT_OF(angles)];
    for (size_t i = 0; i < COUNT_OF(angles); i++) {
        points[i] = (Point){100 * cos(angles[i]), 100 * sin(angles[i]), 0};
    }
    double heading;
    cr_assert(shape_through((Point){100, 0, 0}, NULL, points, COUNT_OF(points), NULL, &heading,
                            &pieces, &error));
    cr_assert_float_eq(heading, PI / 2, 1e-9);
    cr_assert_float_eq(length_of(&pieces), 200 * PI, 1e-6);
}

Test(curves, smooth_track_ends_on_its_last_point_and_heading) {
    uint64_t seed = 4;
    for (int i = 0; i < 1000; i++) {
        Pose from = random_pose(&seed, 500), to = random_pose(&seed, 500);
        Point points[6];
        for (int k = 0; k < 5; k++) {
            points[k] = random_pose(&seed, 500).point;
            if (i % 4 == 0) points[k] = (Point){1000.0 * (k + 1), points[k].y / 1e4, k};
        }
        points[5] = to.point;
        pieces.count = 0;
        cr_assert(shape_through(from.point, i % 2 ? &from.heading : NULL, points, 6, &to.heading,
                                &from.heading, &pieces, &error),
                  "case %d: %s", i, error.message);
        Pose end = walk(from, pieces.items, pieces.count);
        cr_assert_lt(point_distance(end.point, to.point), 0.001);
        cr_assert_lt(heading_gap(end.heading, to.heading), 1e-6);
        ARRAY_EACH (PieceShape, piece, &pieces) cr_assert_leq(piece->radius, MAX_RADIUS);
    }
}

Test(curves, a_repeated_point_is_named) {
    const Point points[] = {{10, 0, 0}, {10, 0, 0}};
    cr_assert_not(shape_through((Point){0}, NULL, points, 2, NULL, NULL, &pieces, &error));
    cr_assert_str_eq(error.path, "through[1]");
}

Test(curves, the_ideal_rule_rises_evenly_round_a_curve) {
    PieceShapes flat = {(PieceShape[]){piece_arc(100, 90, 0)}, 1, 1};
    cr_assert(shape_pitch(&flat, 1, GRADE_IDEAL, &pieces, &error));
    cr_assert_float_eq(walk((Pose){0}, pieces.items, pieces.count).point.z,
                       50 * PI * sin(radians(1)), 1e-9);
}

Test(curves, the_plywood_rule_keeps_height_in_step_with_distance_ahead) {
    uint64_t seed = 5;
    for (int i = 0; i < 100; i++) {
        double pitch_deg = random_between(&seed, -20, 20), slope = sin(radians(pitch_deg));
        double radius = random_between(&seed, 1, 2000), angle = random_between(&seed, -360, 360);
        PieceShape level[] = {piece_arc(radius, angle, 0), piece_straight(80, 0),
                              piece_arc(30, 100, 0)};
        pieces.count = 0;
        cr_assert(
            shape_pitch(&(PieceShapes){level, 3, 3}, pitch_deg, GRADE_PLYWOOD, &pieces, &error));
        Pose pose = {0};
        ARRAY_EACH (PieceShape, piece, &pieces) {
            Point middle = advance(pose, *piece, piece->length / 2).point;
            cr_assert_float_eq(middle.z, slope * middle.x, 0.009);
            pose = advance(pose, *piece, piece->length);
        }
        cr_assert_float_eq(pose.point.z, slope * pose.point.x, 1e-6);
    }
}

Test(curves, plywood_that_needs_too_many_pieces_is_refused) {
    PieceShapes flat = {(PieceShape[]){piece_arc(9e5, 60, 0), piece_arc(9e5, -300, 0)}, 2, 2};
    cr_assert_not(shape_pitch(&flat, 80, GRADE_PLYWOOD, &pieces, &error));
    cr_assert_eq(error.reason, RAIL_LIMIT);
}
