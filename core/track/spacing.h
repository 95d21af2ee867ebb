/* A clearance and headroom, with all in a network that follows from them. It is swapped in whole,
 * so that a change of spacing can be tried and taken back. */
#pragma once

#include "core/track/index.h"

typedef struct {
    Zones zones;
    double reach;
    uint32_t zones_caused;
} TrackSpacing;

typedef struct {
    double clearance, headroom;
    uint64_t band_count;
    ARRAY(TrackSpacing) tracks; /* by id */
} Spacing;

/* A track that `spacing` has no entry for is left with no zones. */
void spacing_swap(Network *network, Spacing *spacing);
void spacing_free(Spacing *spacing);
