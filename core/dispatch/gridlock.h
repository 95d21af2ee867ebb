/* Trains that follow each other round a block stop for good once it is full, and crawl when it
 * nearly is. So a train does not join such a ring while it would take the last of the room. */
#pragma once

#include "core/traffic/contacts.h"

/* Working memory, and a count of the work done with it. */
typedef struct {
    Overlaps overlaps;
    uint64_t work;
} RingWalk;

/* If the train, booked along its path to `end_s`, would crowd a ring that it is not yet on: the
 * train that it would be behind. Else NO_ID. */
TrainId ring_crowded_by(RingWalk *walk, const Railway *railway, const Train *train, double end_s);
void ring_walk_free(RingWalk *walk);
