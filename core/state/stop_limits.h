/* A stop's limit is a number of places. A train takes one from when it sets out for the stop until
 * its call there ends. It has no way planned to such a stop before it has a place. */
#pragma once

#include "core/railway.h"

/* Whether the train has a place at the stop, or could take one. */
static inline bool stop_has_room(const Railway *railway, StopId id, const Train *train) {
    const Stop *stop = stops_get(&railway->stops, id);
    return !stop->limited || train->route.destination == id ||
           railway_stop_use(railway, id).bound < stop->limit;
}

/* Whether any stop that the order names has a limit. Takes NULL too. */
bool order_needs_place(const Railway *railway, const Order *order, const Train *train);
/* The first of the order's stops that has room, or NO_ID. */
StopId order_free_stop(const Railway *railway, const Order *order, const Train *train);
/* Appends those that have none. Takes NULL too. */
void order_list_full_stops(const Railway *railway, const Order *order, const Train *train,
                           IdList *full);
