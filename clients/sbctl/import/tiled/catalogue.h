/* Which of a map's tiles are track: those with a `paths` property, or an entry in --tileset. */
#pragma once

#include "clients/sbctl/import/import.h"
#include "clients/sbctl/import/tiled/document.h"
#include "core/track/tiles.h"

enum { MAX_PIXELS = 1 << 20 };
enum { MAX_GID = 0x0fffffff }; /* the bits above this flip a tile */

typedef struct {
    double x, y; /* y counts downwards */
} Pixels;

typedef struct {
    int32_t width, height; /* of a cell, in pixels */
    bool isometric;
} Grid;

typedef struct {
    uint32_t gid;
    uint32_t order;      /* of two with one gid, the later stands */
    Pixels size, offset; /* of its picture, as the map draws it */
    ARRAY(TilePath) paths;
    ARRAY(TilePort) buffers; /* ports whose track ends in the middle of their cell */
    bool one_way;
    char name[64];
} TrackTile;

typedef ARRAY(TrackTile) Catalogue;

/* `path` is the map's, or NULL. Free the catalogue whatever the outcome. */
bool catalogue_read(const Import *import, const Document *map, const Grid *grid, const char *path,
                    Catalogue *catalogue);
/* NULL if that tile is no track. */
const TrackTile *catalogue_find(const Catalogue *catalogue, uint32_t gid);
void catalogue_free(Catalogue *catalogue);
