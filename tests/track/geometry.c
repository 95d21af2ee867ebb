#include "tests/track/yard.h"

Test(trig, agrees_with_the_c_library_to_rounding) {
    uint64_t random = 1;
    double worst = 0;
    for (int i = 0; i < 100000; i++) {
        double angle = random_between(&random, -7, 7), sine = random_between(&random, -1, 1);
        SinCos ours = trig_sincos(angle);
        worst = fmax(worst, fmax(fabs(ours.sin - sin(angle)), fabs(ours.cos - cos(angle))));
        worst = fmax(worst, fabs(trig_atan2(sine, angle) - atan2(sine, angle)));
        worst = fmax(worst, fabs(trig_asin(sine) - asin(sine)));
    }
    cr_assert_lt(worst, 1e-15);
}

Test(trig, right_angles_are_exact) {
    for (int quarter = -4; quarter <= 4; quarter++) {
        SinCos exact = trig_sincos(radians(90 * quarter));
        cr_assert(exact.sin == round(sin(quarter * PI / 2)));
        cr_assert(exact.cos == round(cos(quarter * PI / 2)));
    }
}

Test(trig, any_angle_wraps_into_one_turn) {
    const double angles[] = {-1e-300, -PI, 2 * PI, 7, -1e18, 1e300, INFINITY, NAN};
    for (size_t i = 0; i < COUNT_OF(angles); i++) {
        cr_assert(trig_wrap(angles[i]) >= 0 && trig_wrap(angles[i]) < 2 * PI);
        cr_assert_leq(fabs(trig_sincos(angles[i]).sin), 1);
    }
    cr_assert_float_eq(trig_wrap(-PI / 2), 1.5 * PI, 1e-15);
}

Test(piece, a_positive_angle_turns_left_and_climbs_by_its_grade) {
    Piece piece = piece_place(piece_arc(100, 90, 2), pose_at(0, 0, 0), 0);
    Pose end = piece_pose(&piece, piece.shape.length);
    cr_assert_lt(point_distance(end.point, (Point){100, 100, PI}), 1e-12);
    cr_assert(end.heading == PI / 2);
}

static Piece random_piece(uint64_t *random) {
    double size = random_between(random, 1, 50), angle_deg = random_between(random, -400, 400);
    PieceShape shape = random_below(random, 3) ? ARC(size, angle_deg) : STRAIGHT(size);
    return piece_place(shape, pose_at(0, 0, random_between(random, 0, 360)), 0);
}

Test(piece, nearest_bounds_and_reach_agree_with_dense_samples) {
    uint64_t random = 2;
    for (int round = 0; round < 400; round++) {
        Piece piece = random_piece(&random);
        double length = piece.shape.length, nearest = INFINITY, step = length / 2000;
        Point probe = {random_between(&random, -40, 40), 0, 0};
        probe.y = random_between(&random, -40, 40);
        Box target = box_grown((Box){probe.x, probe.y, probe.x, probe.y}, 10), sampled = {0};
        bool inside = false, almost = false;
        for (int i = 0; i <= 2000; i++) {
            Point point = piece_point(&piece, i * step);
            Box dot = {point.x, point.y, point.x, point.y};
            sampled = box_union(sampled, dot);
            nearest = fmin(nearest, point_distance(point, probe));
            inside |= boxes_meet(dot, target);
            almost |= boxes_meet(box_grown(dot, step), target);
        }
        Point found = piece_point(&piece, piece_nearest(&piece, probe.x, probe.y));
        cr_assert_leq(point_distance(found, probe), nearest + 1e-9);
        Box box = piece_box(&piece, 0, length);
        cr_assert_lt(fabs(box.min_x - sampled.min_x) + fabs(box.max_x - sampled.max_x) +
                         fabs(box.min_y - sampled.min_y) + fabs(box.max_y - sampled.max_y),
                     0.001);
        if (inside == almost) cr_assert_eq(piece_reaches(&piece, 0, length, target), inside);
    }
}

Test(geometry, any_guess_finds_the_same_piece) {
    Piece pieces[6];
    for (uint32_t count = 1; count <= COUNT_OF(pieces); count++) {
        pieces[count - 1] = piece_place(piece_straight(10, 0), (Pose){0}, 10.0 * (count - 1));
        Track track = {.pieces = {pieces, count, count}};
        for (int at = -10; at <= 70; at += 5) {
            uint32_t wanted = at < 0 ? 0 : (uint32_t)at / 10;
            if (wanted >= count) wanted = count - 1;
            cr_assert_eq(track_piece_index(&track, at), wanted);
            cr_assert_eq(track_piece_index_near(&track, at, NO_ID), wanted);
            for (uint32_t guess = 0; guess <= count; guess++)
                cr_assert_eq(track_piece_index_near(&track, at, guess), wanted);
        }
    }
}
