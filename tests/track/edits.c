#include "tests/track/yard.h"

YARD_SUITE(edits);

static bool try_cut(TrackId id, double from, double to, const char *after_id, Cut *cut) {
    Changes changes = {0};
    bool done = network_cut(&yard, id, (Interval){from, to}, after_id, cut, &refusal);
    if (done) network_commit(&yard, &changes);
    ARRAY_EACH (Change, change, &changes) text_release(change->name);
    ARRAY_FREE(&changes);
    return done;
}

static void edit_at_random(uint64_t *random) {
    TrackId id = any_track(&yard, random);
    if (id != NO_ID && random_below(random, 3) == 0) {
        network_remove(&yard, id);
    } else {
        try_put_at_random(random, 40);
    }
}

static void cut_at_random(uint64_t *random) {
    TrackId id = any_track(&yard, random);
    if (id == NO_ID) return;
    double length = track_of(id)->length;
    double from = clamp(random_between(random, -0.2, 0.8), 0, 1) * length;
    double to = lesser(from + random_between(random, 0, 0.5) * length, length);
    network_set_speed_range(&yard, id, (SpeedRange){from / 2, to, 10}, &refusal);
    try_cut(id, from, to, NULL, &(Cut){0});
}

static void grow_at_random(uint64_t *random, int edits) {
    for (int i = 0; i < edits; i++) {
        edit_at_random(random);
        commit();
        if (random_below(random, 5) == 0) cut_at_random(random);
    }
}

Test(edits, a_roll_back_leaves_the_same_bytes) {
    uint64_t random = 3;
    for (int round = 0; round < 40; round++) {
        grow_at_random(&random, 2);
        Buffer before = save(&yard);
        NetworkSavepoint savepoint = network_savepoint(&yard);
        for (int i = 0; i < 6; i++) edit_at_random(&random);
        expect_valid(&yard);
        network_roll_back(&yard, savepoint);
        expect_valid(&yard);
        Buffer after = save(&yard);
        cr_assert(same_bytes(&before, &after), "round %d", round);
        buffer_free(&before);
        buffer_free(&after);
    }
}

Test(edits, a_commit_lists_a_removal_before_the_reuse_of_its_name) {
    TrackDef def = {{.id = "a"}, pose_at(0, 0, 0), PIECES(STRAIGHT(50)), 0, false, 0};
    TrackId first, second;
    cr_assert(network_lay(&yard, &def, &first, &refusal));
    commit();
    network_remove(&yard, first);
    cr_assert(network_lay(&yard, &def, &second, &refusal));
    Changes changes = {0};
    network_commit(&yard, &changes);
    cr_assert_eq(changes.count, 6);
    for (uint32_t i = 0; i < changes.count; i++) {
        cr_assert_eq(changes.items[i].removed, i < 3);
        text_release(changes.items[i].name);
    }
    ARRAY_FREE(&changes);
}

Test(edits, a_cut_keeps_the_rest_and_its_junctions_where_they_are) {
    TrackId line = put(pose_at(0, 0, 0), PIECES(STRAIGHT(100), ARC(200, 90), STRAIGHT(100)));
    TrackId spurs[3];
    for (int i = 0; i < 3; i++) {
        spurs[i] = put(track_pose(track_of(line), 50 + 150 * i), PIECES(ARC(100, -30)));
    }
    cr_assert(network_set_speed_range(&yard, line, (SpeedRange){100, 300, 8}, &refusal));
    Point far = track_point(track_of(line), 400);
    Cut cut;
    cr_assert(try_cut(line, 150, 250, "rest", &cut));
    cr_assert(cut.before == line && cut.after == registry_find(&yard.track_registry, "rest"));
    cr_assert_eq(track_of(line)->length, 150);
    cr_assert_lt(point_distance(track_point(track_of(cut.after), 150), far), 1e-9);
    cr_assert_eq(junction_at(line, 50), junction_at(spurs[0], 0));
    cr_assert_eq(legs_at(spurs[1], 0), 1);
    cr_assert_eq(junction_at(cut.after, 100), junction_at(spurs[2], 0));
    cr_assert_eq(track_of(line)->speed_ranges.items[0].to, 150);
    cr_assert_eq(track_of(cut.after)->speed_ranges.items[0].to, 50);
}

Test(edits, a_cut_at_a_junction_leaves_it_on_the_new_end) {
    TrackId line = put(pose_at(0, 0, 0), PIECES(STRAIGHT(300)));
    TrackId spur = put(pose_at(100, 0, 180), PIECES(ARC(100, 30)));
    Cut cut;
    cr_assert(try_cut(line, 0, 100.02, NULL, &cut));
    cr_assert(cut.before == NO_ID && cut.after == line);
    cr_assert_eq(junction_at(line, 0), junction_at(spur, 0));
}

Test(edits, a_refused_cut_changes_nothing) {
    TrackId line = put(pose_at(0, 0, 0), PIECES(STRAIGHT(300)));
    Buffer before = save(&yard);
    Cut cut;
    cr_assert_not(try_cut(line, 0.01, 100, NULL, &cut));
    cr_assert_not(try_cut(line, 100, 100.01, NULL, &cut));
    cr_assert_not(try_cut(line, 100, 301, NULL, &cut));
    cr_assert_not(try_cut(line, 100, 200, track_of(line)->thing.id->chars, &cut));
    cr_assert_eq(refusal.reason, RAIL_ALREADY_EXISTS);
    Buffer after = save(&yard);
    cr_assert(same_bytes(&before, &after));
    buffer_free(&before);
    buffer_free(&after);
}

Test(edits, a_speed_range_replaces_what_it_overlaps) {
    TrackId line = put(pose_at(0, 0, 0), PIECES(STRAIGHT(300)));
    const SpeedRange set[] = {{0, 200, 10}, {50, 100, 5}, {150, 160, 0}, {200, 250, 10}};
    const SpeedRange expected[] = {{0, 50, 10}, {50, 100, 5}, {100, 150, 10}, {160, 250, 10}};
    for (size_t i = 0; i < COUNT_OF(set); i++) {
        cr_assert(network_set_speed_range(&yard, line, set[i], &refusal));
    }
    cr_assert_eq(track_of(line)->speed_ranges.count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        const SpeedRange *range = &track_of(line)->speed_ranges.items[i];
        cr_assert(range->from == expected[i].from && range->to == expected[i].to &&
                  range->limit == expected[i].limit);
    }
}

Test(edits, the_index_finds_what_a_scan_of_every_piece_finds) {
    uint64_t random = 4;
    grow_at_random(&random, 200);
    PieceRefs found = {0};
    for (int round = 0; round < 200; round++) {
        Point probe = {random_between(&random, -200, 200), 0, 0};
        probe.y = random_between(&random, -200, 200);
        Box box = box_grown((Box){probe.x, probe.y, probe.x, probe.y}, 30);
        double least = INFINITY, distance;
        uint32_t meeting = 0;
        ARRAY_EACH (const Track, track, &yard.tracks) {
            ARRAY_EACH (const Piece, piece, &track->pieces) {
                Point near = piece_point(piece, piece_nearest(piece, probe.x, probe.y));
                least = lesser(least, point_plan_distance(near, probe));
                meeting += boxes_meet(piece_box(piece, 0, piece->shape.length), box);
            }
        }
        network_pieces_in(&yard, box, &found);
        cr_assert_eq(found.count, meeting);
        Place place;
        cr_assert_eq(network_nearest(&yard, probe.x, probe.y, 40, &place, &distance), least <= 40);
        if (least <= 40) cr_assert_float_eq(distance, least, 2e-6);
    }
    ARRAY_FREE(&found);
}

static bool load(Network *network, const Buffer *bytes, size_t length) {
    Codec codec = {.input = (const uint8_t *)bytes->bytes, .remaining = length};
    network_init(network);
    network_code(network, &codec);
    return codec.fault == NULL;
}

Test(edits, a_loaded_network_has_the_same_bytes_zones_and_future) {
    uint64_t random = 5;
    grow_at_random(&random, 120);
    Buffer saved = save(&yard), futures[2];
    Network networks[2] = {yard};
    cr_assert(load(&networks[1], &saved, saved.length));
    for (TrackId id = 0; id < networks[1].tracks.count; id++) {
        const Zones *kept = &track_of(id)->zones, *read = &network_track(&networks[1], id)->zones;
        cr_assert_eq(kept->count, read->count);
        for (uint32_t i = 0; i < kept->count; i++) {
            cr_assert_eq(zones_compare(&kept->items[i], &read->items[i]), 0);
            cr_assert_eq(kept->items[i].furthest_to, read->items[i].furthest_to);
        }
    }
    for (int i = 0; i < 2; i++) {
        uint64_t same_random = 6;
        yard = networks[i];
        for (int k = 0; k < 30; k++) try_put_at_random(&same_random, 40);
        commit();
        futures[i] = save(&yard);
        if (i == 0) network_free(&yard);
    }
    cr_assert(same_bytes(&futures[0], &futures[1]));
    for (int i = 0; i < 2; i++) buffer_free(&futures[i]);
    buffer_free(&saved);
}

Test(edits, damaged_bytes_are_refused_or_give_a_valid_network) {
    uint64_t random = 7;
    TrackId line = put(pose_at(0, 0, 0), PIECES(STRAIGHT(100), ARC(200, 10)));
    TrackId gone = put(pose_at(0, 50, 0), PIECES(STRAIGHT(10)));
    put(pose_at(50, 0, 0), PIECES(piece_arc(20, -30, 2)));
    put(pose_at(0, 0, 180), PIECES(STRAIGHT(10)));
    lift(gone);
    cr_assert(network_set_speed_range(&yard, line, (SpeedRange){10, 20, 5}, &refusal));
    Buffer bytes = save(&yard);
    uint32_t accepted = 0;
    for (size_t i = 0; i < bytes.length; i++) {
        Network loaded;
        cr_assert_not(load(&loaded, &bytes, i), "cut short at %zu", i);
        network_free(&loaded);
        char original = bytes.bytes[i];
        bytes.bytes[i] = (char)(original ^ 1 << random_below(&random, 8));
        if (load(&loaded, &bytes, bytes.length)) {
            expect_valid(&loaded);
            accepted++;
        }
        network_free(&loaded);
        bytes.bytes[i] = original;
    }
    cr_assert(accepted > 0 && accepted < bytes.length);
    buffer_free(&bytes);
}
