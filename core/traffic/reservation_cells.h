/* How reservations are filed. Only reservations.c changes this, and only contacts.c reads it. */
#pragma once

#include "core/traffic/reservations.h"

/* Reservations are filed under stretches of track of this length, so a long track is no slower. */
#define CELL_LENGTH 512.0

/* Kept apart from the reservations, and small, so that walking a cell seldom waits for memory. */
typedef struct {
    TrainId train;
    uint32_t next_in_cell;
} CellLink;

typedef struct {
    TrainId train;
    uint32_t next_of_train, cell;
    bool parked;
    /* A copy of the path's span, not of a part of it, so that distances round alike however the
     * reservations happen to be cut. */
    Span span;
    double from_s, to_s;
    uint64_t turn;
} Reservation;

struct Reservations {
    ARRAY(Reservation) pool;
    ARRAY(CellLink) links; /* by reservation */
    uint32_t first_spare;
    /* By track: the first reservation in each cell. NULL until it is needed. */
    ARRAY(uint32_t *) cells;
    IdList parked; /* by track: how many of its reservations are of parked trains */
};

static inline uint32_t cell_index(const Track *track, double at) {
    return (uint32_t)(clamp(at, 0, track->length) * (1 / CELL_LENGTH));
}

static inline uint32_t *cells_of(const Reservations *reservations, TrackId track) {
    return track < reservations->cells.capacity ? reservations->cells.items[track] : NULL;
}
