/* Which things reach into a subscriber's region. */
#pragma once

#include "protocol/delta/subscriber.h"

bool region_holds(const World *world, Box region, Kind kind, uint32_t slot);
/* Appends at least every thing of that kind that does, perhaps more than once. Not for trains. */
void region_gather(Publisher *publisher, Box region, Kind kind, IdList *candidates);

/* Appends the trains that may have entered or left since the last call. Most ticks this looks only
 * at a few near the edge. */
void region_gather_trains(Subscriber *subscriber, IdList *candidates);
/* A train that was made or changed by an edit may be anywhere. */
void region_note_train(Subscriber *subscriber, TrainId id);

bool region_holds_event(const World *world, Box region, const Event *event);
