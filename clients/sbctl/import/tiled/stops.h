/* Stops and stations, which a map marks with objects of those classes. */
#pragma once

#include "clients/sbctl/import/tiled/placing.h"

typedef struct {
    const cJSON *object;
    Cells shift; /* of its layer */
} StopMark;

typedef ARRAY(StopMark) StopMarks;

bool marks_a_stop(const cJSON *object);
/* Call it once the map's track is laid. */
bool lay_marked_stops(const Document *map, const Grid *grid, double tile_size,
                      const StopMarks *marks, Layout *layout);
