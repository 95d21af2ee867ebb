#include "core/base/memory.h"
#include "core/track/tiles.h"
#include "tests/shapes/walk.h"

enum { STRAIGHT, CURVE, SWITCH, SHIFT, LONG_CURVE };

static const TilePath PATHS[] = {{{0, 0, SIDE_WEST}, {0, 0, SIDE_EAST}},
                                 {{0, 0, SIDE_WEST}, {2, 2, SIDE_NORTH}},
                                 {{0, 0, SIDE_WEST}, {3, 1, SIDE_EAST}},
                                 {{0, 0, SIDE_WEST}, {4, 1, SIDE_NORTH}}};
static const TileKind KINDS[] = {{"straight", &PATHS[0], 1, false},
                                 {"curve", &PATHS[1], 1, false},
                                 {"switch", &PATHS[0], 2, false},
                                 {"shift", &PATHS[2], 1, false},
                                 {"long", &PATHS[3], 1, false}};

static TilePlan plan;
static RailError error;

static void free_plan(void) {
    tile_plan_free(&plan);
}

TestSuite(tiles, .fini = free_plan);

static TileMap map_of(const Tile *tiles, uint32_t count) {
    return (TileMap){20, KINDS, COUNT_OF(KINDS), tiles, count, .merge = true};
}

static void must_plan(TileMap map) {
    tile_plan_free(&plan);
    cr_assert(tiles_plan(&map, &plan, &error), "%s", error.message);
}

static Pose end_of(const TileTrack *track) {
    return walk(track->start, plan.pieces.items + track->first_piece, track->piece_count);
}

Test(tiles, four_curves_close_one_ring) {
    const Tile ring[] = {{CURVE, 1, 0, false, 0},
                         {CURVE, 3, 3, false, 1},
                         {CURVE, 0, 5, false, 2},
                         {CURVE, -2, 2, false, 3}};
    must_plan(map_of(ring, 4));
    cr_assert_eq(plan.tracks.count, 1);
    cr_assert_eq(plan.open_ports.count, 0);
    cr_assert_float_eq(length_of(&plan.pieces), 100 * PI, 1e-9);
    cr_assert_lt(point_distance(end_of(plan.tracks.items).point, plan.tracks.items->start.point),
                 1e-9);
}

Test(tiles, a_tile_is_mirrored_and_then_turned) {
    must_plan(map_of(&(Tile){CURVE, 10, 20, true, 1}, 1));
    cr_assert_eq(plan.open_ports.count, 2);
    TilePort near = plan.open_ports.items[0].port, far = plan.open_ports.items[1].port;
    cr_assert(near.i == 10 && near.j == 20 && near.side == SIDE_SOUTH);
    cr_assert(far.i == 12 && far.j == 22 && far.side == SIDE_EAST);
}

Test(tiles, every_shape_runs_from_port_to_port_however_it_is_placed) {
    const uint32_t kinds[] = {STRAIGHT, CURVE, SHIFT, LONG_CURVE};
    for (uint32_t i = 0; i < 32; i++) {
        must_plan(map_of(&(Tile){kinds[i / 8], -3, 7, i & 4, i & 3}, 1));
        Pose end = end_of(plan.tracks.items), port = plan.open_ports.items[1].pose;
        cr_assert_lt(point_distance(end.point, port.point), 1e-9);
        cr_assert_lt(heading_gap(end.heading, port.heading), 1e-9);
    }
}

Test(tiles, runs_stop_at_a_switch_and_are_cut_between_tiles) {
    Tile row[9];
    for (int i = 0; i < 9; i++) row[i] = (Tile){.kind = i == 5 ? SWITCH : STRAIGHT, .i = i};
    TileMap map = map_of(row, 9);
    must_plan(map);
    cr_assert_eq(plan.tracks.count, 4);
    cr_assert_eq(plan.open_ports.count, 3);
    map.max_track_length = 60;
    must_plan(map);
    cr_assert_eq(plan.tracks.count, 5);
    map.merge = false;
    must_plan(map);
    cr_assert_eq(plan.tracks.count, 10);
}

Test(tiles, a_straight_comes_before_the_curve_of_its_switch_that_covers_it) {
    const TilePath paths[] = {PATHS[0], PATHS[3]};
    for (uint8_t turns = 0; turns < 4; turns++) {
        const Tile tile = {.quarter_turns = turns};
        must_plan((TileMap){20, &(TileKind){"late", paths, 2, false}, 1, &tile, 1, .merge = true});
        cr_assert(plan.tracks.count == 2 && plan.tracks.items[0].piece_count == 1);
    }
}

static uint64_t digest(void) {
    uint64_t hash = hash_bytes(plan.pieces.items, plan.pieces.count * sizeof(PieceShape), 0);
    ARRAY_EACH (TileTrack, track, &plan.tracks)
        hash = hash_bytes(&track->start, sizeof(Pose), hash);
    ARRAY_EACH (OpenPort, open, &plan.open_ports)
        hash = hash_bytes(&open->pose, sizeof(Pose), hash);
    return hash;
}

Test(tiles, the_order_of_the_tiles_changes_nothing) {
    enum { COUNT = 400 };
    Tile tiles[COUNT];
    uint64_t seed = 1;
    for (int i = 0; i < COUNT; i++) {
        uint32_t bits = random_below(&seed, 8);
        tiles[i] = (Tile){random_below(&seed, 5), i % 19, i / 23, bits & 4, bits & 3};
    }
    TileMap map = map_of(tiles, COUNT);
    map.skip_repeats = true;
    must_plan(map);
    uint64_t first = digest();
    for (int round = 0; round < 10; round++) {
        for (uint32_t i = COUNT - 1; i > 0; i--) {
            uint32_t other = random_below(&seed, i + 1);
            Tile held = tiles[i];
            tiles[i] = tiles[other];
            tiles[other] = held;
        }
        must_plan(map);
        cr_assert_eq(digest(), first);
    }
}

Test(tiles, a_run_too_big_for_one_track_is_cut) {
    Tile *tiles = memory_new(MAX_TILES, sizeof *tiles);
    for (int i = 0; i < MAX_TILES; i++) tiles[i] = (Tile){.kind = STRAIGHT, .i = i};
    must_plan(map_of(tiles, MAX_TILES));
    cr_assert_float_eq(length_of(&plan.pieces), 20.0 * MAX_TILES, 1e-6);
    ARRAY_EACH (PieceShape, piece, &plan.pieces) cr_assert_leq(piece->length, MAX_TRACK_LENGTH);
    for (int i = 0; i < 12000; i++) tiles[i] = (Tile){SHIFT, 4 * i, i, false, 0};
    must_plan(map_of(tiles, 12000));
    cr_assert_eq(plan.tracks.count, 3);
    ARRAY_EACH (TileTrack, track, &plan.tracks) cr_assert_leq(track->piece_count, MAX_PIECES);
    free(tiles);
}

Test(tiles, a_path_placed_twice_is_refused_or_laid_once) {
    const Tile twice[] = {{.kind = STRAIGHT}, {.kind = STRAIGHT, .quarter_turns = 2}};
    TileMap map = map_of(twice, 2);
    cr_assert_not(tiles_plan(&map, &plan, &error));
    cr_assert_eq(error.reason, RAIL_ALREADY_EXISTS);
    map.skip_repeats = true;
    must_plan(map);
    cr_assert(plan.tracks.count == 1 && plan.repeats == 1);
}

Test(tiles, bad_paths_and_far_cells_are_named) {
    TileMap map = map_of(&(Tile){.kind = STRAIGHT, .i = INT32_MAX}, 1);
    cr_assert_not(tiles_plan(&map, &plan, &error));
    cr_assert_str_eq(error.path, "tiles[0].cell");
    map.kinds = &(TileKind){"back", &(TilePath){{0, 0, SIDE_WEST}, {0, 1, SIDE_WEST}}, 1, false};
    map.kind_count = 1;
    cr_assert_not(tiles_plan(&map, &plan, &error));
    cr_assert_str_eq(error.path, "tileset.back.paths[0]");
}
