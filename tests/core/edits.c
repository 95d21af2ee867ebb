/* Changing the railway while trains run. */
#include "tests/core/scene.h"
#include "tests/support/meddle.h"
#include "tests/support/region.h"

SCENE_SUITE(edits);

static TrackId lay_stretch(const char *id, double from_x, double to_x) {
    return lay(world, id, pose_at(from_x, 0, 0), PIECES(STRAIGHT(to_x - from_x)));
}

/* It is at about 550 and doing 30 m/s, so it needs until 1,000 to stop. */
static TrainId speeding_train(TrackId first, TrackId last, double stop_at) {
    add_stop(world, "end", last, stop_at, 100, NULL);
    TrainId train = add_train(world, "t", 2, forward_at(first, 100));
    give_orders(world, train, "end");
    run(30);
    return train;
}

Test(edits, track_is_occupied_under_a_train_and_within_its_braking_distance) {
    TrackId under = lay_stretch("under", 0, 900), near = lay_stretch("near", 900, 1100);
    TrackId far = lay_stretch("far", 1100, 3000);
    TrainId train = speeding_train(under, far, 1500);
    expect_refusal(world_remove_track(world, under, &refusal), RAIL_OCCUPIED);
    expect_refusal(world_remove_track(world, near, &refusal), RAIL_OCCUPIED);
    cr_assert_str_eq(refusal.train, "t");
    cr_assert(world_remove_track(world, far, &refusal));
    cr_assert_eq(registry_count(&world->railway.stops.registry), 0);
    run(40);
    cr_assert(train_of(train)->status == STATUS_NO_ROUTE && train_of(train)->motion.speed == 0);
}

Test(edits, a_train_with_no_route_sets_off_when_one_is_laid) {
    TrackId first = lay_stretch("first", 0, 500);
    TrainId train = speeding_train(first, lay_stretch("last", 600, 1000), 300);
    cr_assert_eq(train_of(train)->status, STATUS_NO_ROUTE);
    lay_stretch("link", 500, 600);
    cr_assert_lt(run_until(train, EVENT_ARRIVED), 60);
    cr_assert_eq(count_events(train, EVENT_NO_ROUTE), 1);
}

Test(edits, a_train_changes_its_route_only_for_one_over_a_metre_cheaper) {
    TrackId first = lay_stretch("first", 0, 2000), last = lay_stretch("last", 3000, 4000);
    TrackId loop = try_lay_beside(world, "loop", pose_at(2000, 0, 0), 1000, true);
    TrainId train = speeding_train(first, last, 800);
    uint32_t changes = count_events(train, EVENT_REROUTED);
    lay_stretch("straight", 2000, 3000);
    cr_assert_lt(world_track(world, loop)->length, 1001);
    run(60);
    cr_assert_eq(train_head(train_of(train)).track, loop);
    cr_assert_eq(count_events(train, EVENT_REROUTED), changes);
}

Test(edits, a_short_cut_is_taken_by_the_next_tick) {
    TrackId first = lay_stretch("first", 0, 2000), last = lay_stretch("last", 2400, 4000);
    lay(world, "detour", pose_at(2000, 0, 0), PIECES(ARC(100, 90), ARC(100, -180), ARC(100, 90)));
    TrainId train = speeding_train(first, last, 780);
    lay_stretch("straight", 2000, 2400);
    expect_near(run_until(train, EVENT_REROUTED), 1.0 / TICK_RATE, 1e-9);
    run_until(train, EVENT_ARRIVED);
    expect_near(train_of(train)->motion.odometer, 3100, 1e-6);
}

Test(edits, a_turnout_can_be_laid_under_a_moving_train) {
    TrackId line = lay_line(3000);
    TrainId train = speeding_train(line, line, 2500);
    double at = train_head(train_of(train)).at - 20;
    TrackId spur = lay(world, "spur", pose_at(at, 0, 0), PIECES(ARC(200, 30)));
    cr_assert(train_of(train)->motion.turnouts.count == 1 &&
              train_of(train)->motion.turnouts.items->to == line);
    cr_assert(world_remove_track(world, spur, &refusal));
    cr_assert_eq(train_of(train)->motion.turnouts.count, 0);
    expect_near(run_until(train, EVENT_ARRIVED), 30 + (2420 - 900) / 30.0, 0.3);
}

Test(edits, one_way_is_occupied_while_a_train_runs_against_it) {
    TrackId first = lay_stretch("first", 0, 900);
    TrackId against = lay(world, "against", pose_at(3000, 0, 180), PIECES(STRAIGHT(2100)));
    speeding_train(first, against, 500);
    expect_refusal(world_set_one_way(world, against, true, &refusal), RAIL_OCCUPIED);
    cr_assert(world_set_one_way(world, first, true, &refusal));
}

Test(edits, lifting_part_of_a_track_leaves_stops_and_trains_on_the_rest) {
    TrackId line = lay_line(5000);
    add_stop(world, "lost", line, 1480, 100, NULL);
    StopId kept = add_stop(world, "kept", line, 4500, 100, NULL);
    TrainId beyond = add_train(world, "beyond", 2, forward_at(line, 3000));
    give_orders(world, beyond, "kept");
    TrainId before = speeding_train(line, line, 1200);
    Cut cut;
    expect_refusal(world_lift_track(world, line, (Interval){900, 950}, NULL, &cut, &refusal),
                   RAIL_OCCUPIED);
    cr_assert(world_lift_track(world, line, (Interval){1500, 1600}, "rest", &cut, &refusal));
    cr_assert_eq(registry_find(&world->railway.stops.registry, "lost"), NO_ID);
    cr_assert_eq(stops_get(&world->railway.stops, kept)->track, cut.after);
    run(60);
    expect_head(before, line, 1220);
    expect_head(beyond, cut.after, 4520 - 1600);
}

Test(edits, a_stop_may_opt_to_run_over_plain_joins) {
    TrackId tiles[10];
    for (int i = 0; i < 10; i++) tiles[i] = lay_stretch(NULL, 30 * i, 30 * i + 30);
    StopDef def = {.label.id = "s", .track = tiles[6], .at = 15, .length = 90};
    StopId stop;
    expect_refusal(world_add_stop(world, &def, &stop, &refusal), RAIL_DOES_NOT_FIT);
    def.over_joins = true;
    cr_assert(world_add_stop(world, &def, &stop, &refusal));
    TrainId train = add_train(world, "t", 4, forward_at(tiles[3], 0));
    give_orders(world, train, "s");
    run_until(train, EVENT_ARRIVED);
    expect_head(train, tiles[7], 25);
}

Test(edits, a_stop_over_joins_is_a_change_when_a_track_under_it_is_cut) {
    TrackId west = lay_stretch("west", 0, 500), east = lay_stretch("east", 500, 1000);
    StopDef def = {.track = east, .at = 10, .length = 90, .over_joins = true};
    StopId stop;
    must(world_add_stop(world, &def, &stop, &refusal));
    world_clear_changes(world);
    Cut cut;
    must(world_lift_track(world, west, (Interval){100, 200}, NULL, &cut, &refusal));
    cr_assert_eq(stops_get(&world->railway.stops, stop)->spans.items->track, cut.after);
    bool listed = false;
    ARRAY_EACH (const Change, change, &world->changes) listed |= change->kind == KIND_STOP;
    cr_assert(listed);
}

Test(edits, an_end_whose_track_is_lifted_joins_the_other_that_it_lies_on) {
    for (int whole = 0; whole < 2; whole++) {
        scene_replace(world_create(TICK_RATE, 1));
        TrackId old = lay_line(500);
        TrackId branch = lay(world, "branch", pose_at(100, 0, 0), PIECES(ARC(500, 30)));
        lay(world, "spur", pose_at(105, 0, 0), PIECES(ARC(200, -30)));
        TrainId train = add_train(world, "t", 1, forward_at(branch, 22));
        cr_assert_eq(train_of(train)->motion.turnouts.count, 0);
        Cut cut;
        must(world_lift_track(world, old, (Interval){whole ? 0 : 101, 500}, NULL, &cut, &refusal));
        cr_assert_eq(train_of(train)->motion.turnouts.count, 1);
    }
}

Test(edits, a_roll_back_leaves_no_trace_and_a_commit_lists_all) {
    TrackId old = lay_line(500);
    add_stop(world, "s", old, 100, 50, NULL);
    world_clear_changes(world);
    uint64_t hash = world_hash(world);
    for (int keep = 0; keep < 2; keep++) {
        world_begin(world);
        cr_assert(world_remove_track(world, old, &refusal));
        TrackId next = lay_line(600);
        add_stop(world, NULL, next, 100, 50, NULL);
        add_train(world, NULL, 2, forward_at(next, 300));
        (keep ? world_commit : world_roll_back)(world);
        cr_assert_eq(world_hash(world) == hash, !keep);
        cr_assert_eq(world->changes.count > 0, keep);
    }
    uint32_t kinds[KIND_COUNT][2] = {0};
    ARRAY_EACH (const Change, change, &world->changes) kinds[change->kind][change->removed]++;
    cr_assert(kinds[KIND_TRACK][0] && kinds[KIND_TRACK][1] && kinds[KIND_STOP][0] &&
              kinds[KIND_STOP][1] && kinds[KIND_TRAIN][0]);
}

Test(edits, meta_is_kept_as_given) {
    TrackId line = lay_line(500);
    TrainId train = add_train(world, "t", 2, forward_at(line, 300));
    world_set_meta(world, KIND_TRACK, line, "{\"toll\":0.123456789}");
    world_set_car_meta(world, train, 1, "{\"coal\":3}");
    scene_replace(world_copy(world));
    cr_assert_str_eq(world_track(world, line)->thing.meta->chars, "{\"toll\":0.123456789}");
    cr_assert_str_eq(train_of(train)->stock.consist.cars.items[1].meta->chars, "{\"coal\":3}");
}

Test(edits, random_ones_keep_the_world_valid_and_refused_ones_change_nothing) {
    uint32_t traceless = 0;
    for (uint64_t seed = 100; seed < 106; seed++) {
        uint64_t random = seed;
        scene_replace(region_create((RegionKind)(seed % REGION_KINDS), seed, 2));
        watch.allow_own_tail = true;
        for (int i = 0; i < 40; i++) {
            run(random_between(&random, 0, 20));
            uint64_t hash = world_hash(world);
            Meddling edit = meddle(world, &random);
            watch_forget(&watch, edit.reformed);
            traceless += edit.traceless;
            if (edit.traceless) cr_assert_eq(world_hash(world), hash, "%s", edit.name);
        }
    }
    cr_assert_gt(traceless, 20);
}
