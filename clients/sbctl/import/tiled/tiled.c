/* The origin is the map's top left corner, so the cell in column c and row r is [c, -1 - r]. */
#include <math.h>

#include "clients/sbctl/import/progress.h"
#include "clients/sbctl/import/tiled/catalogue.h"
#include "clients/sbctl/import/tiled/cells.h"
#include "clients/sbctl/json.h"
#include "core/base/limits.h"

enum { MAX_LAYER_CELLS = 1 << 25, MAX_MAP_CELLS = 1 << 28, FURTHEST_CELL = 100000000 };

#define DEFAULT_TILE_SIZE 10.0

typedef struct {
    const Import *import;
    Document map;
    Catalogue catalogue;
    ARRAY(Tile) tiles;
    IdList gids;
    uint64_t cells_read;
} Reader;

typedef struct {
    double columns, rows;
} Shift;

/* Tiled flips a tile diagonally, then horizontally, then vertically. By those three bits of a gid,
 * this is the same as a mirror and a turn. */
static const struct {
    bool mirror;
    uint8_t quarter_turns;
} FLIPS[8] = {{false, 0}, {true, 3},  {true, 0},  {false, 1},
              {true, 2},  {false, 3}, {false, 2}, {true, 1}};

/* A large picture hangs from its bottom left cell however it is flipped, so the cell that its
 * ports are measured from moves to another corner. */
static Tile place_tile(const Catalogue *catalogue, const TrackTile *kind, uint32_t gid, int32_t i,
                       int32_t j) {
    Tile tile = {(uint32_t)(kind - catalogue->items), i, j, FLIPS[gid >> 29].mirror,
                 FLIPS[gid >> 29].quarter_turns};
    int32_t far_i = kind->width - 1, far_j = tile.mirror ? 1 - kind->height : kind->height - 1;
    for (int turn = 0; turn < tile.quarter_turns; turn++) {
        int32_t was_i = far_i;
        far_i = -far_j;
        far_j = was_i;
    }
    if (far_i < 0) tile.i -= far_i;
    if (far_j < 0) tile.j -= far_j;
    return tile;
}

static bool read_chunk(Reader *reader, const cJSON *layer, const cJSON *chunk, Shift shift) {
    const Document *map = &reader->map;
    int32_t x = 0, y = 0, width = 0, height = 0;
    if (!document_integer(map, chunk, "x", -FURTHEST_CELL, FURTHEST_CELL, &x) ||
        !document_integer(map, chunk, "y", -FURTHEST_CELL, FURTHEST_CELL, &y) ||
        !document_integer(map, map->root, "width", 0, INT32_MAX, &width) ||
        !document_integer(map, map->root, "height", 0, INT32_MAX, &height) ||
        !document_integer(map, chunk, "width", 0, INT32_MAX, &width) ||
        !document_integer(map, chunk, "height", 0, INT32_MAX, &height)) {
        return false;
    }
    uint64_t count = (uint64_t)width * (uint64_t)height;
    reader->cells_read += count;
    if (count > MAX_LAYER_CELLS || reader->cells_read > MAX_MAP_CELLS) {
        return document_fail(map, chunk, "too large: the limit is %d cells a layer and %d a map",
                             MAX_LAYER_CELLS, MAX_MAP_CELLS);
    }
    if (!cells_decode(map, layer, chunk, (uint32_t)count, &reader->gids)) return false;
    x += (int32_t)lround(shift.columns);
    y += (int32_t)lround(shift.rows);
    uint32_t scenery = 0;
    for (int32_t cell = 0; cell < (int32_t)count; cell++) {
        uint32_t gid = reader->gids.items[cell];
        const TrackTile *kind = gid != 0 ? catalogue_find(&reader->catalogue, gid) : NULL;
        scenery += gid != 0 && kind == NULL;
        if (kind == NULL) continue;
        if (reader->tiles.count == MAX_TRACKS) {
            return document_fail(map, chunk, "too large: over %d tiles of track", MAX_TRACKS);
        }
        ARRAY_PUSH(&reader->tiles, place_tile(&reader->catalogue, kind, gid, x + cell % width,
                                              -1 - (y + cell / width)));
    }
    tally_add(&reader->import->layout->left_out, "tiles that have no paths", scenery);
    return true;
}

static bool is_infinite(const Document *map) {
    const cJSON *infinite = json_member(map->root, "infinite");
    return cJSON_IsTrue(infinite) || strcmp(member_text(map->root, "infinite"), "1") == 0;
}

static bool read_tile_layer(Reader *reader, const cJSON *layer, Shift shift) {
    uint32_t before = reader->tiles.count;
    const cJSON *chunk = document_list(layer, "chunks");
    if (chunk == NULL && !is_infinite(&reader->map)) read_chunk(reader, layer, layer, shift);
    while (chunk != NULL && read_chunk(reader, layer, chunk, shift)) chunk = chunk->next;
    bool off_grid = shift.columns != round(shift.columns) || shift.rows != round(shift.rows);
    tally_add(&reader->import->layout->warnings, "layers whose offset was rounded to whole cells",
              off_grid && reader->tiles.count > before);
    return !reader->map.fault->failed;
}

static void note_objects(Reader *reader, const cJSON *layer) {
    for (const cJSON *object = document_list(layer, "objects"); object; object = object->next) {
        double gid = 0;
        document_number(&reader->map, object, "gid", 0, UINT32_MAX, &gid);
        tally_add(&reader->import->layout->left_out, "track tiles placed as objects, off the grid",
                  catalogue_find(&reader->catalogue, (uint32_t)gid) != NULL);
    }
}

static bool add_offset(const Document *map, const cJSON *layer, const char *offset_name,
                       const char *grid_name, double *cells) {
    double pixels = 0, grid = 1;
    if (!document_number(map, layer, offset_name, -1e6, 1e6, &pixels) ||
        !document_number(map, map->root, grid_name, 1, INT32_MAX, &grid)) {
        return false;
    }
    /* On an isometric map an offset only makes a layer look higher. */
    if (strcmp(member_text(map->root, "orientation"), "isometric") != 0) *cells += pixels / grid;
    return true;
}

static bool read_layers(Reader *reader, const cJSON *group, Shift outer) {
    const Document *map = &reader->map;
    for (const cJSON *layer = document_list(group, "layers"); layer; layer = layer->next) {
        Shift shift = outer;
        if (!add_offset(map, layer, "offsetx", "tilewidth", &shift.columns) ||
            !add_offset(map, layer, "offsety", "tileheight", &shift.rows)) {
            return false;
        }
        if (strcmp(member_text(layer, "type"), "tilelayer") == 0) {
            read_tile_layer(reader, layer, shift);
        }
        note_objects(reader, layer);
        if (map->fault->failed || !read_layers(reader, layer, shift)) return false;
    }
    return true;
}

static bool check_map(const Document *map) {
    const char *orientation = member_text(map->root, "orientation");
    return orientation[0] == '\0' || strcmp(orientation, "orthogonal") == 0 ||
           strcmp(orientation, "isometric") == 0 ||
           document_fail(map, map->root, "the map is %.20s, and track needs a grid of squares",
                         orientation);
}

static bool choose_tile_size(const Reader *reader, double *tile_size) {
    const Document *map = &reader->map;
    *tile_size = reader->import->options.tile_size;
    if (*tile_size != 0) return true;
    const cJSON *property = document_property(map->root, "tile_size");
    *tile_size = DEFAULT_TILE_SIZE;
    tally_add(&reader->import->layout->warnings,
              "maps with no --tile-size or tile_size property, whose cells were taken as 10 m",
              property == NULL);
    return document_property_number(map, property, MIN_TRACK_LENGTH, MAX_TRACK_LENGTH, tile_size);
}

static void lay_plan(Layout *layout, const TilePlan *plan) {
    for (uint32_t i = 0; i < plan->tracks.count; i++) {
        const TileTrack *track = &plan->tracks.items[i];
        char id[24];
        snprintf(id, sizeof id, "tiles.%u", layout->track_count + 1);
        layout_lay(layout, id,
                   (TrackDef){.start = track->start,
                              .pieces = &plan->pieces.items[track->first_piece],
                              .piece_count = track->piece_count});
        progress("laying", "track", i, plan->tracks.count);
    }
    tally_add(&layout->left_out, "paths that another tile repeats", plan->repeats);
}

static bool lay_tiles(Reader *reader) {
    TileMap map = {.tiles = reader->tiles.items,
                   .tile_count = reader->tiles.count,
                   .merge = true,
                   .skip_repeats = true};
    if (!choose_tile_size(reader, &map.tile_size)) return false;
    ARRAY(TileKind) kinds = {0};
    ARRAY_EACH (const TrackTile, tile, &reader->catalogue) {
        ARRAY_PUSH(&kinds, (TileKind){tile->name, tile->paths.items, tile->paths.count});
    }
    map.kinds = kinds.items;
    map.kind_count = kinds.count;
    TilePlan plan = {0};
    RailError error;
    bool planned = tiles_plan(&map, &plan, &error) ||
                   fault_at(reader->map.fault, reader->map.name, 0, "%s", error.message);
    if (planned) lay_plan(reader->import->layout, &plan);
    tile_plan_free(&plan);
    ARRAY_FREE(&kinds);
    return planned;
}

static bool read_map(Reader *reader, uint32_t index, Source *source) {
    Format format = import_open(reader->import, index, source);
    if (format != FORMAT_TILED_XML && format != FORMAT_TILED_JSON) {
        return source_fail(source, 1, "not a Tiled map");
    }
    return document_read(&reader->map, source) && check_map(&reader->map) &&
           catalogue_read(reader->import, &reader->map, source->input->path, &reader->catalogue) &&
           read_layers(reader, reader->map.root, (Shift){0}) &&
           (reader->tiles.count == 0 || lay_tiles(reader));
}

bool import_tiled(const Import *import) {
    bool found = false, described = import->options.tileset != NULL;
    for (uint32_t i = 0; i < import->input_count && !import->fault->failed; i++) {
        Source source;
        Reader reader = {.import = import};
        read_map(&reader, i, &source);
        found |= reader.tiles.count > 0;
        described |= reader.catalogue.count > 0;
        source_close(&source);
        document_free(&reader.map);
        catalogue_free(&reader.catalogue);
        ARRAY_FREE(&reader.tiles);
        ARRAY_FREE(&reader.gids);
    }
    if (found) return !import->fault->failed;
    return fault_at(import->fault, import_name(import), 0, "found no track: %s",
                    described ? "no tile layer uses a tile that has paths (ids count from 0 in "
                                "each tileset)"
                              : "give the track tiles a \"paths\" property, or use --tileset");
}
