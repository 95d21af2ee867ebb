/* Seeded random railways: 6 to 20 single lines of 400 to 1,800 m, joined by junctions, 200 to
 * 500 m loops and two-platform stations, with trains on a third of the platform and loop tracks. */
#pragma once

#include "core/world_state.h"

typedef enum {
    REGION_TWO_WAY, /* no flat crossings; odd seeds have cycles */
    REGION_ONE_WAY, /* a ring with chords, whose lines may be longer */
    REGION_MIXED,   /* two-way, with flat crossings and some one-way loops and links */
    REGION_KINDS,
} RegionKind;

World *region_create(RegionKind kind, uint64_t seed, uint32_t tick_rate);
/* A round of 2 to 4 different stations. False, and no change, if the world has fewer than 2. */
bool region_give_round(World *world, TrainId id, uint64_t *random);
