/* Turns other programs' files into a layout. Nothing here prints, apart from progress. */
#pragma once

#include "clients/sbctl/import/format.h"
#include "clients/sbctl/import/layout.h"
#include "clients/sbctl/import/source.h"

/* A zeroed one has the defaults. */
typedef struct {
    const char *kinds; /* values of the `railway` tag, separated by commas */
    bool has_origin;
    double origin_lat, origin_lon;
    const Input *tileset;
    double tile_size;
} ImportOptions;

typedef struct {
    const Input *inputs;
    uint32_t input_count;
    ImportOptions options;
    Layout *layout;
    Fault *fault;
} Import;

/* Tells the format from the content. On success the layout has at least one track. */
bool import_any(const Import *import);

/* One family of formats each. All inputs must be of that family. */
bool import_osm(const Import *import);
bool import_tiled(const Import *import);
bool import_msts(const Import *import);

/* Opens an input and tells its format. Text is then ready to read. Close the source either way. */
Format import_open(const Import *import, uint32_t index, Source *source);
/* What to blame for a fault of the whole import: the file, if there is only one. */
const char *import_name(const Import *import);
