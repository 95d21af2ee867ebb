/* Triangles for track: a cross-section swept along each piece. */
#pragma once

#include "core/track/piece.h"

/* In the order in which they are worth drawing. Each level of detail drops the last one left. */
typedef enum { PART_BALLAST, PART_RAIL_TOPS, PART_RAIL_SIDES, PART_COUNT } Part;

/* In glTF's axes: x east, y up and z south. */
typedef struct {
    float position[3], normal[3], texture[2];
} Vertex;

typedef struct {
    ARRAY(Vertex) vertices;
    IdList indices;
} Surface;

/* The track in one square of the map. Its vertices are measured from `origin`, so that single
 * precision is enough however far away it lies. */
typedef struct {
    int32_t i, j;
    Point origin;
    Surface parts[PART_COUNT];
} Patch;

typedef struct {
    double gauge;
    ARRAY(Patch) patches; /* sorted by j, then i */
    uint64_t vertex_count;
} Model;

/* Adds a track, whose heights are those of the rail tops. False if the model would be too large. */
bool model_add_track(Model *model, Pose start, const PieceShapes *pieces);
void model_free(Model *model);
