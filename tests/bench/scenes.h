/* Large railways, for benchmarks and for the tests of what makes them fast. */
#pragma once

#include "tests/support/layout.h"

#define BLOCK 2000.0

/* One-way streets a BLOCK apart, which alternate in direction and cross on the flat. At each
 * crossing a curve leads from either street into the other. There are at least that many links
 * between crossings, each with a stop, and about as many tracks. */
World *scene_grid(uint32_t links);
/* Puts that many eight-car trains on a grid, each on a link of its own, with a repeating schedule
 * of three halts in its neighbourhood. */
void scene_fill_grid(World *world, uint32_t trains);

/* That many two-way tracks, winding between junctions that are scattered about a lattice. One link
 * in seven is missing. Each track has a stop. */
World *scene_country(uint32_t tracks);

/* Like any_stop, but in constant time, and so leaving the caches as they are. */
const Stop *scene_any_stop(const World *world, uint64_t *random);
/* An eight-car train that stands at a random stop, with no orders. */
TrainId scene_add_train(World *world, bool can_reverse, uint64_t *random);
/* Lays a curve between the middles of two tracks at random, no further apart than `within`. */
TrackId scene_lay_chord(World *world, double within, uint64_t *random);
