/* Every placed path becomes a link between two gates. Links are sorted by where they lie, and all
 * later work follows that order, which is why the order of the tiles cannot matter. */
#include "core/track/tiles.h"

#include <math.h>
#include <stdio.h>

#include "core/base/limits.h"
#include "core/track/shapes_draft.h"
#include "core/track/tiles_path.h"

/* An end is named by twice its link's index, plus 0 or 1. */
typedef struct {
    TileGate gates[2]; /* the lower first */
    uint32_t next[2];  /* the end that the run goes on into, or NO_ID */
    uint32_t tile;
    bool closed[2]; /* one-way track has no way in at one end */
    bool merges, laid;
    bool overlaps; /* it is a switch's curve with a straight, which may hide a whole other track */
} Link;

typedef struct {
    TileGate gate;
    uint32_t id;
} End;

typedef struct {
    const TileMap *map;
    ARRAY(Link) links;
    PieceShapes draft; /* of the plan's last track */
    double draft_length;
    TilePlan *plan;
    RailError *error;
} Tiling;

static int compare(int64_t a, int64_t b) {
    return (a > b) - (a < b);
}

static int compare_places(TileGate a, TileGate b) {
    return a.x != b.x ? compare(a.x, b.x) : compare(a.y, b.y);
}

static int compare_gates(TileGate a, TileGate b) {
    int order = compare_places(a, b);
    return order != 0 ? order : compare(a.side, b.side);
}

static int compare_courses(const Link *a, const Link *b) {
    int order = compare_gates(a->gates[0], b->gates[0]);
    return order != 0 ? order : compare_gates(a->gates[1], b->gates[1]);
}

static int compare_links(const void *left, const void *right) {
    const Link *a = left, *b = right;
    int order = compare_courses(a, b);
    if (order == 0) order = compare(a->merges, b->merges);
    if (order == 0) order = compare(a->overlaps, b->overlaps);
    for (int end = 0; end < 2 && order == 0; end++) order = compare(a->closed[end], b->closed[end]);
    return order != 0 ? order : compare(a->tile, b->tile);
}

static int compare_ends(const void *left, const void *right) {
    const End *a = left, *b = right;
    int order = compare_gates(a->gate, b->gate);
    return order != 0 ? order : compare(a->id, b->id);
}

static Link link_of(TilePath path, const Tile *tile, bool one_way) {
    TileGate from = gate_of(path.from, tile), to = gate_of(path.to, tile);
    bool rising = compare_gates(from, to) < 0;
    return (Link){.gates = {rising ? from : to, rising ? to : from},
                  .next = {NO_ID, NO_ID},
                  .closed = {one_way && !rising, one_way && rising}};
}

static bool within_limits(const TileCurve *curve) {
    for (uint32_t i = 0; i < curve->count; i++) {
        double radius = curve->pieces[i].radius;
        if (radius != 0 && (radius < MIN_RADIUS || radius > MAX_RADIUS)) return false;
    }
    return curve->length >= MIN_TRACK_LENGTH && curve->length <= MAX_TRACK_LENGTH;
}

static bool check_path(const TileKind *kind, uint32_t index, double tile_size, RailError *error) {
    char path[sizeof error->path];
    snprintf(path, sizeof path, "tileset.%s.paths[%u]", kind->name, index);
    const Tile unmoved = {0};
    Link link = link_of(kind->paths[index], &unmoved, false);
    TileCurve curve;
    if (!tile_curve(link.gates[0], link.gates[1], tile_size, &curve)) {
        return rail_fail(error, RAIL_DOES_NOT_FIT, path,
                         "no straight, quarter circle or sideways shift joins the ports of path %u "
                         "of tile \"%s\"",
                         index, kind->name);
    }
    if (!within_limits(&curve)) {
        return rail_fail(error, RAIL_INVALID_PARAMS, path,
                         "at this tile size, path %u of tile \"%s\" has a length or radius outside "
                         "%g to %.0f m",
                         index, kind->name, MIN_RADIUS, MAX_RADIUS);
    }
    for (uint32_t i = 0; i < index; i++) {
        Link earlier = link_of(kind->paths[i], &unmoved, false);
        if (compare_courses(&earlier, &link) != 0) continue;
        return rail_fail(error, RAIL_INVALID_PARAMS, path,
                         "paths %u and %u of tile \"%s\" are the same", i, index, kind->name);
    }
    return true;
}

static bool check_tileset(const TileMap *map, RailError *error) {
    if (!(map->tile_size >= MIN_TRACK_LENGTH && map->tile_size <= MAX_TRACK_LENGTH)) {
        return rail_fail(error, RAIL_INVALID_PARAMS, "tile_size",
                         "the tile size must be from %g to %.0f m", MIN_TRACK_LENGTH,
                         MAX_TRACK_LENGTH);
    }
    for (uint32_t i = 0; i < map->kind_count; i++) {
        const TileKind *kind = &map->kinds[i];
        if (kind->path_count > MAX_TILE_PATHS) {
            char path[sizeof error->path];
            snprintf(path, sizeof path, "tileset.%s.paths", kind->name);
            return rail_fail(error, RAIL_LIMIT, path, "tile \"%s\" has over %d paths", kind->name,
                             MAX_TILE_PATHS);
        }
        for (uint32_t path = 0; path < kind->path_count; path++) {
            if (!check_path(kind, path, map->tile_size, error)) return false;
        }
    }
    return true;
}

static bool on_the_map(TileGate gate, double tile_size) {
    Point point = gate_pose(gate, gate.side, tile_size).point;
    return fabs(point.x) <= MAX_COORDINATE && fabs(point.y) <= MAX_COORDINATE;
}

static bool is_curve_with_straight(const Link *link, double tile_size) {
    TileCurve curve;
    tile_curve(link->gates[0], link->gates[1], tile_size, &curve);
    return curve.count == 2 && curve.pieces[0].radius != curve.pieces[1].radius;
}

static bool place_tile(Tiling *tiling, uint32_t index) {
    const TileMap *map = tiling->map;
    const Tile *tile = &map->tiles[index];
    const TileKind *kind = &map->kinds[tile->kind];
    if (tiling->links.count + kind->path_count > MAX_TRACKS) {
        return rail_fail(tiling->error, RAIL_LIMIT, "tiles", "the tiles have over %d paths in all",
                         MAX_TRACKS);
    }
    for (uint32_t i = 0; i < kind->path_count; i++) {
        Link link = link_of(kind->paths[i], tile, kind->one_way);
        if (!on_the_map(link.gates[0], map->tile_size) ||
            !on_the_map(link.gates[1], map->tile_size)) {
            char path[32];
            snprintf(path, sizeof path, "tiles[%u].cell", index);
            return rail_fail(tiling->error, RAIL_INVALID_PARAMS, path,
                             "the tile at [%d, %d] lies over %.0f m from the origin", tile->i,
                             tile->j, MAX_COORDINATE);
        }
        link.tile = index;
        link.merges = map->merge && kind->path_count == 1;
        link.overlaps = kind->path_count > 1 && is_curve_with_straight(&link, map->tile_size);
        ARRAY_PUSH(&tiling->links, link);
    }
    return true;
}

static bool drop_repeats(Tiling *tiling) {
    Link *links = tiling->links.items;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < tiling->links.count; i++) {
        if (kept == 0 || compare_courses(&links[kept - 1], &links[i]) != 0) {
            links[kept++] = links[i];
        } else if (!tiling->map->skip_repeats) {
            char path[32];
            snprintf(path, sizeof path, "tiles[%u]", links[i].tile);
            return rail_fail(tiling->error, RAIL_ALREADY_EXISTS, path,
                             "tiles %u and %u lay the same track", links[kept - 1].tile,
                             links[i].tile);
        }
    }
    tiling->plan->repeats = tiling->links.count - kept;
    tiling->links.count = kept;
    return true;
}

/* `ends` are all those at one place, sorted by side. Only two sides can share a place. */
static void meet(Tiling *tiling, const End *ends, uint32_t count) {
    TileGate gate = ends[0].gate;
    if (gate.side == ends[count - 1].gate.side) {
        OpenPort open = {gate_port(gate), gate_pose(gate, gate.side, tiling->map->tile_size)};
        ARRAY_PUSH(&tiling->plan->open_ports, open);
        return;
    }
    Link *a = &tiling->links.items[ends[0].id / 2], *b = &tiling->links.items[ends[1].id / 2];
    if (count > 2 || !a->merges || !b->merges) return;
    for (int far = 0; far < 2; far++) {
        if (a->closed[(ends[0].id + far) % 2] != b->closed[(ends[1].id + far + 1) % 2]) return;
    }
    a->next[ends[0].id % 2] = ends[1].id;
    b->next[ends[1].id % 2] = ends[0].id;
}

static void find_meetings(Tiling *tiling) {
    ARRAY(End) ends = {0};
    for (uint32_t id = 0; id < 2 * tiling->links.count; id++) {
        ARRAY_PUSH(&ends, (End){tiling->links.items[id / 2].gates[id % 2], id});
    }
    ARRAY_SORT(&ends, compare_ends);
    for (uint32_t first = 0, past = 0; first < ends.count; first = past) {
        TileGate gate = ends.items[first].gate;
        while (past < ends.count && compare_places(ends.items[past].gate, gate) == 0) past++;
        meet(tiling, &ends.items[first], past - first);
    }
    ARRAY_FREE(&ends);
}

static void finish_track(Tiling *tiling) {
    TilePlan *plan = tiling->plan;
    ARRAY_LAST(&plan->tracks).piece_count = tiling->draft.count;
    ARRAY_EACH (const PieceShape, piece, &tiling->draft) ARRAY_PUSH(&plan->pieces, *piece);
    tiling->draft.count = 0;
    tiling->draft_length = 0;
}

static bool has_room(const Tiling *tiling, const TileCurve *curve) {
    double length = tiling->draft_length + curve->length, most = tiling->map->max_track_length;
    return tiling->draft.count + curve->count <= MAX_PIECES && length <= MAX_TRACK_LENGTH - 0.001 &&
           (most <= 0 || length <= most + NEGLIGIBLE_LENGTH);
}

static void lay_run(Tiling *tiling, uint32_t end) {
    double tile_size = tiling->map->tile_size;
    TilePlan *plan = tiling->plan;
    while (end != NO_ID && !tiling->links.items[end / 2].laid) {
        Link *link = &tiling->links.items[end / 2];
        TileGate in = link->gates[end % 2];
        TileCurve curve;
        tile_curve(in, link->gates[1 - end % 2], tile_size, &curve);
        if (tiling->draft.count > 0 && !has_room(tiling, &curve)) finish_track(tiling);
        if (tiling->draft.count == 0) {
            Pose start = gate_pose(in, side_opposite(in.side), tile_size);
            ARRAY_PUSH(&plan->tracks, (TileTrack){start, plan->pieces.count, 0, link->tile,
                                                  link->closed[1 - end % 2]});
        }
        for (uint32_t i = 0; i < curve.count; i++) draft_piece(&tiling->draft, curve.pieces[i]);
        tiling->draft_length += curve.length;
        link->laid = true;
        end = link->next[1 - end % 2];
    }
    finish_track(tiling);
}

static void lay_runs(Tiling *tiling) {
    for (uint32_t end = 0; end < 2 * tiling->links.count; end++) {
        const Link *link = &tiling->links.items[end / 2];
        bool starts_run = link->next[end % 2] == NO_ID && !link->closed[end % 2];
        if (!link->laid && !link->overlaps && starts_run) lay_run(tiling, end);
    }
    /* What is left is rings, which have no loose end, and the links that overlap. Those come last
     * because track may be laid over shorter track, but not wholly on longer. */
    for (uint32_t i = 0; i < tiling->links.count; i++) {
        const Link *link = &tiling->links.items[i];
        if (!link->laid) lay_run(tiling, 2 * i + link->closed[0]);
    }
}

static bool make_links(Tiling *tiling) {
    for (uint32_t i = 0; i < tiling->map->tile_count; i++) {
        if (!place_tile(tiling, i)) return false;
    }
    ARRAY_SORT(&tiling->links, compare_links);
    return drop_repeats(tiling);
}

bool tiles_plan(const TileMap *map, TilePlan *plan, RailError *error) {
    Tiling tiling = {.map = map, .plan = plan, .error = error};
    bool planned = check_tileset(map, error) && make_links(&tiling);
    if (planned) {
        find_meetings(&tiling);
        lay_runs(&tiling);
    }
    ARRAY_FREE(&tiling.links);
    ARRAY_FREE(&tiling.draft);
    return planned;
}

void tile_plan_free(TilePlan *plan) {
    ARRAY_FREE(&plan->tracks);
    ARRAY_FREE(&plan->pieces);
    ARRAY_FREE(&plan->open_ports);
}
