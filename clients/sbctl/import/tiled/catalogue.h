/* Which of a map's tiles are track: those with a `paths` property, or an entry in --tileset. */
#pragma once

#include "clients/sbctl/import/import.h"
#include "clients/sbctl/import/tiled/document.h"
#include "core/track/tiles.h"

enum { MAX_GID = 0x0fffffff }; /* the bits above this flip a tile */

typedef struct {
    uint32_t gid;
    uint32_t order;        /* of two with one gid, the later stands */
    int32_t width, height; /* of its picture, in cells */
    ARRAY(TilePath) paths;
    char name[64];
} TrackTile;

typedef ARRAY(TrackTile) Catalogue;

/* `path` is the map's, or NULL. Free the catalogue whatever the outcome. */
bool catalogue_read(const Import *import, const Document *map, const char *path,
                    Catalogue *catalogue);
/* NULL if that tile is no track. */
const TrackTile *catalogue_find(const Catalogue *catalogue, uint32_t gid);
void catalogue_free(Catalogue *catalogue);
