/* Where Tiled draws a tile, as a place on the grid. The origin is the map's top left corner, so
 * the cell in column c and row r is [c, -1 - r]. */
#pragma once

#include "clients/sbctl/import/tiled/catalogue.h"

/* A place or a distance on the map, in cells. Rows count downwards. */
typedef struct {
    double columns, rows;
} Cells;

/* Sets all of `tile` but its kind. False if the picture is not drawn on the grid, so that the
 * nearest cell had to do. */
bool place_tile(const Grid *grid, const TrackTile *kind, uint32_t gid, Cells cell, Tile *tile);
