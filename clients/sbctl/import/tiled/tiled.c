#include <math.h>

#include "clients/sbctl/import/progress.h"
#include "clients/sbctl/import/tiled/cells.h"
#include "clients/sbctl/import/tiled/stops.h"
#include "clients/sbctl/json.h"
#include "core/base/limits.h"
#include "core/track/tiles_path.h"

enum { MAX_LAYER_CELLS = 1 << 25, MAX_MAP_CELLS = 1 << 28, FURTHEST_CELL = 100000000 };

#define DEFAULT_TILE_SIZE 10.0

typedef struct {
    const Import *import;
    Document map;
    Grid grid;
    Catalogue catalogue;
    ARRAY(Tile) tiles;
    StopMarks marks;
    IdList gids;
    uint64_t cells_read;
} Reader;

static bool read_chunk(Reader *reader, const cJSON *layer, const cJSON *chunk, Cells shift) {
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
    uint32_t scenery = 0, off_grid = 0;
    for (int32_t index = 0; index < (int32_t)count; index++) {
        uint32_t gid = reader->gids.items[index];
        const TrackTile *kind = gid != 0 ? catalogue_find(&reader->catalogue, gid) : NULL;
        scenery += gid != 0 && kind == NULL;
        if (kind == NULL) continue;
        if (reader->tiles.count == MAX_TRACKS) {
            return document_fail(map, chunk, "too large: over %d tiles of track", MAX_TRACKS);
        }
        int32_t column = x + index % width, row = y + index / width;
        Tile tile = {.kind = (uint32_t)(kind - reader->catalogue.items)};
        off_grid += !place_tile(&reader->grid, kind, gid,
                                (Cells){column + shift.columns, row + shift.rows}, &tile);
        ARRAY_PUSH(&reader->tiles, tile);
    }
    Layout *layout = reader->import->layout;
    tally_add(&layout->left_out, "tiles that have no paths", scenery);
    tally_add(&layout->warnings,
              "tiles that an offset or a flip draws off the grid, laid in the nearest cell",
              off_grid);
    return true;
}

static bool is_infinite(const Document *map) {
    const cJSON *infinite = json_member(map->root, "infinite");
    return cJSON_IsTrue(infinite) || strcmp(member_text(map->root, "infinite"), "1") == 0;
}

static void read_tile_layer(Reader *reader, const cJSON *layer, Cells shift) {
    const cJSON *chunk = document_list(layer, "chunks");
    if (chunk == NULL && !is_infinite(&reader->map)) read_chunk(reader, layer, layer, shift);
    while (chunk != NULL && read_chunk(reader, layer, chunk, shift)) chunk = chunk->next;
}

static void read_objects(Reader *reader, const cJSON *layer, Cells shift) {
    Tally *left_out = &reader->import->layout->left_out;
    for (const cJSON *object = document_list(layer, "objects"); object; object = object->next) {
        double gid = 0;
        document_number(&reader->map, object, "gid", 0, UINT32_MAX, &gid);
        if (marks_a_stop(object)) {
            ARRAY_PUSH(&reader->marks, (StopMark){object, shift});
        } else if (catalogue_find(&reader->catalogue, (uint32_t)gid) != NULL) {
            tally_add(left_out, "track tiles placed as objects, off the grid", 1);
        } else if (json_member(object, "template") != NULL) {
            tally_add(left_out, "objects made from templates (detach any that are stops)", 1);
        } else {
            tally_add(left_out, "objects whose class is neither stop nor station", 1);
        }
    }
}

static bool add_offset(const Reader *reader, const cJSON *layer, Cells *shift) {
    Pixels offset = {0};
    if (!document_number(&reader->map, layer, "offsetx", -1e6, 1e6, &offset.x) ||
        !document_number(&reader->map, layer, "offsety", -1e6, 1e6, &offset.y)) {
        return false;
    }
    if (reader->grid.isometric) {
        tally_add(&reader->import->layout->warnings,
                  "offsets of isometric layers, ignored since they only make a layer look higher",
                  offset.x != 0 || offset.y != 0);
    } else {
        shift->columns += offset.x / reader->grid.width;
        shift->rows += offset.y / reader->grid.height;
    }
    return true;
}

static bool read_layers(Reader *reader, const cJSON *group, Cells outer) {
    for (const cJSON *layer = document_list(group, "layers"); layer; layer = layer->next) {
        Cells shift = outer;
        if (!add_offset(reader, layer, &shift)) return false;
        if (strcmp(member_text(layer, "type"), "tilelayer") == 0) {
            read_tile_layer(reader, layer, shift);
        }
        read_objects(reader, layer, shift);
        if (reader->map.fault->failed || !read_layers(reader, layer, shift)) return false;
    }
    return true;
}

static bool read_grid(const Document *map, Grid *grid) {
    const char *orientation = member_text(map->root, "orientation");
    *grid = (Grid){MAX_PIXELS, MAX_PIXELS, strcmp(orientation, "isometric") == 0};
    if (orientation[0] != '\0' && strcmp(orientation, "orthogonal") != 0 && !grid->isometric) {
        return document_fail(map, map->root, "the map is %.20s, and track needs a grid of squares",
                             orientation);
    }
    return document_integer(map, map->root, "tilewidth", 1, MAX_PIXELS, &grid->width) &&
           document_integer(map, map->root, "tileheight", 1, MAX_PIXELS, &grid->height);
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

static void lay_track(Layout *layout, TrackDef def) {
    char id[24];
    snprintf(id, sizeof id, "tiles.%u", layout->track_count + 1);
    layout_lay(layout, id, def);
}

static void lay_buffers(const Reader *reader, double tile_size) {
    const TrackTile *kinds = reader->catalogue.items;
    if (kinds == NULL) return;
    PieceShape half = piece_straight(tile_size / 2, 0);
    ARRAY_EACH (const Tile, tile, &reader->tiles) {
        const TrackTile *kind = &kinds[tile->kind];
        ARRAY_EACH (const TilePort, port, &kind->buffers) {
            TileGate gate = gate_of(*port, tile);
            Pose start = gate_pose(gate, side_opposite(gate.side), tile_size);
            lay_track(reader->import->layout,
                      (TrackDef){.start = start, .pieces = &half, .piece_count = 1});
        }
    }
}

static void lay_plan(Layout *layout, const TilePlan *plan) {
    for (uint32_t i = 0; i < plan->tracks.count; i++) {
        const TileTrack *track = &plan->tracks.items[i];
        lay_track(layout, (TrackDef){.start = track->start,
                                     .pieces = &plan->pieces.items[track->first_piece],
                                     .piece_count = track->piece_count,
                                     .one_way = track->one_way});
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
        ARRAY_PUSH(&kinds,
                   (TileKind){tile->name, tile->paths.items, tile->paths.count, tile->one_way});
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
    if (!planned) return false;
    lay_buffers(reader, map.tile_size);
    return lay_marked_stops(&reader->map, &reader->grid, map.tile_size, &reader->marks,
                            reader->import->layout);
}

static bool read_map(Reader *reader, uint32_t index, Source *source) {
    Format format = import_open(reader->import, index, source);
    if (format != FORMAT_TILED_XML && format != FORMAT_TILED_JSON) {
        return source_fail(source, 1, "not a Tiled map");
    }
    return document_read(&reader->map, source) && read_grid(&reader->map, &reader->grid) &&
           catalogue_read(reader->import, &reader->map, &reader->grid, source->input->path,
                          &reader->catalogue) &&
           read_layers(reader, reader->map.root, (Cells){0}) &&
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
        ARRAY_FREE(&reader.marks);
        ARRAY_FREE(&reader.gids);
    }
    if (found) return !import->fault->failed;
    return fault_at(import->fault, import_name(import), 0, "found no track: %s",
                    described ? "no tile layer uses a tile that has paths (ids count from 0 in "
                                "each tileset)"
                              : "give the track tiles a \"paths\" property, or use --tileset");
}
