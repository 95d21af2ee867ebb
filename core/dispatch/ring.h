/* Trains cannot pass on a ring with no loops, but all of them get everywhere by running one way
 * round. A train that is told to is circling: for a while its routes keep the same end leading. */
#pragma once

#include "core/base/table.h"
#include "core/track/walk.h"
#include "core/traffic/reservations.h"

typedef struct {
    Stride stride;
    uint32_t parent;
} RingStep;

/* Working memory. */
typedef struct {
    ARRAY(RingStep) steps;
    Table seen;
    IdList chain;
    Spans way;
    IdList told; /* the trains whose routes ring_set_circling has outdated */
} Ring;

static inline bool train_is_circling(const Railway *railway, const Train *train) {
    return railway->tick < train->route.circling_until_tick;
}

static inline bool train_faces_wrong_way(const Railway *railway, const Train *train,
                                         bool reversed) {
    return train_is_circling(railway, train) && reversed != train->route.circling_reversed;
}

/* Each adds its work to `*nodes`. */

/* Sends every train on this one's ring the way round that turns the fewest. False if there is no
 * ring, if a train there cannot go along, or if they all do already. */
bool ring_set_circling(Ring *ring, Railway *railway, const Train *train, uint64_t *nodes);
/* Whether a circling train still has a ring, company on it, and nothing parked in the way. */
bool ring_is_shared(Ring *ring, const Railway *railway, const Train *train, uint64_t *nodes);
void ring_free(Ring *ring);
