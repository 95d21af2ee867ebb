/* Lower bounds on distance by rail, which guide searches in a large network.
 *
 * A field gives each junction its distance from a landmark at the edge of the map, or to one. All
 * that a bound needs is that no leg climbs the field by more than its own length. Removing track
 * cannot break that. New track may, and then the lower distances spread from it like any wave of
 * Dijkstra's, within a budget a tick, while searches make do with the other fields. So a field
 * depends on the history of edits. It decides ties and budgets, and is stored with the world. */
#pragma once

#include "core/track/network.h"

/* The first half are measured outwards from their landmarks, and the rest inwards. */
enum { LANDMARK_FIELDS = 16 };

typedef struct {
    int32_t in[LANDMARK_FIELDS];
} Distances;

typedef struct {
    double x, y;          /* each part of the network has its landmark as near here as it can */
    JunctionId next_seed; /* the next to be tried as a landmark; NO_ID once all have been */
    Heap wave;            /* junctions whose distance has fallen, and their neighbours' not yet */
} LandmarkField;

typedef struct {
    ARRAY(LandmarkField) fields; /* none until the network is large and has trains */
    ARRAY(Distances) distances;  /* by junction */
    /* Edits leave the bounds true but ever looser, so the fields are made afresh in turn. */
    uint32_t stale_fields, next_field;
    uint32_t wear; /* junctions changed since a field last went stale */
} Landmarks;

void landmarks_free(Landmarks *landmarks);

/* Call once a tick, in a world that has trains. */
void landmarks_spend_budget(Landmarks *landmarks, const Network *network, uint32_t tick_rate);
bool landmarks_are_idle(const Landmarks *landmarks);
/* Call after every committed change to the network, with the changes from `first` on. */
void landmarks_follow(Landmarks *landmarks, const Network *network, const Changes *changes,
                      uint32_t first);

/* A goal is a set of places, each reached going its own way. It lasts until an edit or tick. */
Distances landmarks_empty_goal(const Landmarks *landmarks);
void landmarks_add_to_goal(const Landmarks *landmarks, const Network *network, Place place,
                           Distances *goal);
/* No way from the junction to the goal is shorter, but for 4 mm of rounding on each track. */
double landmarks_bound(const Landmarks *landmarks, const Distances *goal, JunctionId from);

static inline bool landmarks_exist(const Landmarks *landmarks) {
    return landmarks != NULL && landmarks->fields.count > 0;
}

void landmarks_code(Landmarks *landmarks, const Network *network, Codec *codec);
/* Whether every field that searches may use does give lower bounds. */
bool landmarks_hold(const Landmarks *landmarks, const Network *network);
