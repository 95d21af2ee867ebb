/* Tells what a file is from its first bytes. */
#pragma once

#include <stddef.h>

typedef enum {
    FORMAT_NONE,
    FORMAT_OSM_XML,
    FORMAT_OSM_JSON, /* Overpass or GeoJSON */
    FORMAT_OSM_PBF,
    FORMAT_TILED_XML,
    FORMAT_TILED_JSON,
    FORMAT_MSTS,
} Format;

/* With FORMAT_NONE, `*problem` is static text that says what the file is instead. */
Format format_of(const char *head, size_t length, const char **problem);
