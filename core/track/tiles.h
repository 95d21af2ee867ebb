/* Works out the tracks that a set of placed tiles makes. It touches no world. */
#pragma once

#include "core/base/error.h"
#include "core/track/piece.h"

enum { MAX_TILE_PATHS = 64 };

/* In anticlockwise order, so that a side times 90 degrees is the heading out of it. */
typedef enum { SIDE_EAST, SIDE_NORTH, SIDE_WEST, SIDE_SOUTH } CellSide;

/* The middle of one side of the cell [i, j]. In a tileset the cell is an offset from the tile's. */
typedef struct {
    int32_t i, j;
    CellSide side;
} TilePort;

typedef struct {
    TilePort from, to;
} TilePath;

/* One entry of a tileset. With no paths it is scenery, and lays nothing. */
typedef struct {
    const char *name; /* for errors */
    const TilePath *paths;
    uint32_t path_count;
    bool one_way; /* each path, from its first port to its second */
} TileKind;

typedef struct {
    uint32_t kind; /* an index into the tileset */
    int32_t i, j;
    bool mirror;           /* swaps north and south, before turning */
    uint8_t quarter_turns; /* anticlockwise, about its own cell */
} Tile;

/* Any values may be passed, so long as each tile's `kind` is in the tileset. */
typedef struct {
    double tile_size;
    const TileKind *kinds;
    uint32_t kind_count;
    const Tile *tiles;
    uint32_t tile_count;
    bool merge;
    double max_track_length; /* 0 for none. A tile that is longer by itself stays whole */
    bool skip_repeats;       /* a path placed twice is laid once, instead of being refused */
} TileMap;

typedef struct {
    Pose start;
    uint32_t first_piece, piece_count; /* in the plan's `pieces` */
    uint32_t tile;                     /* the index of its first tile, for errors */
    bool one_way;
} TileTrack;

typedef struct {
    TilePort port; /* in the map's cells */
    Pose pose;     /* heading out of the tile */
} OpenPort;

typedef struct {
    ARRAY(TileTrack) tracks;
    PieceShapes pieces;
    ARRAY(OpenPort) open_ports; /* those that no tile of this map meets, each once */
    uint32_t repeats;           /* paths left out by `skip_repeats` */
} TilePlan;

/* Fills a zeroed plan, which the caller frees whatever the outcome. Its contents and their order do
 * not depend on the order of the tiles or the tileset. A run is also cut where it would pass
 * MAX_PIECES or MAX_TRACK_LENGTH. Errors carry the paths of `lay_tiles`, as "tiles[3].cell". */
bool tiles_plan(const TileMap *map, TilePlan *plan, RailError *error);
void tile_plan_free(TilePlan *plan);
