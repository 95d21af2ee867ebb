/* Random choices that aim at the edges: numbers on and around each tolerance, and places at the
 * ends of tracks, pieces, stops and trains. */
#pragma once

#include "core/world.h"

typedef struct {
    uint64_t random;
    const World *world;
    double unit;        /* the length of a usual car in this world */
    Point origin;       /* of its railway */
    double usual_nudge; /* so that the same tolerance is often met twice */
    uint32_t names_made;
} Aim;

Aim aim_begin(uint64_t seed);

uint32_t below(Aim *aim, uint32_t bound);

static inline bool one_in(Aim *aim, uint32_t odds) {
    return below(aim, odds) == 0;
}

#define PICK(aim, ...) \
    ((const double[]){__VA_ARGS__})[below(aim, COUNT_OF(((const double[]){__VA_ARGS__})))]

/* Often 0, and else about as large as one of the core's tolerances, with either sign. */
double aim_nudge(Aim *aim);
/* A length of a few cars. */
double aim_length(Aim *aim);
/* A living thing, or NO_ID. */
uint32_t aim_thing(Aim *aim, Kind kind);
/* Within the track. */
double aim_at(Aim *aim, TrackId id);
