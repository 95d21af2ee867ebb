/* The geometry of one path across a tile. */
#pragma once

#include "core/track/tiles.h"

/* A port's place on the map in half cells, which makes it exact, and the way out of its tile. */
typedef struct {
    int64_t x, y;
    CellSide side;
} TileGate;

typedef struct {
    PieceShape pieces[2];
    uint32_t count;
    double length;
} TileCurve;

static inline CellSide side_opposite(CellSide side) {
    return (CellSide)((side + 2) % 4);
}

TileGate gate_of(TilePort port, const Tile *tile);
/* The gate must lie within MAX_COORDINATE, for its cell to fit. */
TilePort gate_port(TileGate gate);
/* Heads towards `side`. */
Pose gate_pose(TileGate gate, CellSide side, double tile_size);

/* The track that comes in by one gate and goes out by the other. False if no shape does. */
bool tile_curve(TileGate in, TileGate out, double tile_size, TileCurve *curve);
