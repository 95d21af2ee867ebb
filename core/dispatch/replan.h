/* Plans one scheduled train's path again, from where it is free to choose. */
#pragma once

#include "core/dispatch/rules.h"
#include "core/route/search.h"

/* Working memory, and a count of the work done with it. */
typedef struct {
    uint64_t searches;
    Search search, onward_search;
    Course start, best, candidate, onward;
} Drafts;

/* The caller must then review the train and refresh its status. */
void replan(Drafts *drafts, Railway *railway, Train *train);

/* For the dispatcher. These report nothing, change only the path and cues past `booked_s`, and
 * nothing at all if they fail. Their work is bounded, and counted in drafts_nodes. The caller
 * reviews the train. */

/* Plans afresh from `booked_s`. False if the next order cannot be reached from there. */
bool replan_beyond_bookings(Drafts *drafts, Railway *railway, Train *train);
/* Adds a trip at the end of the path. False if there is none. A trip may have no length, and a
 * repeating schedule never runs out of them. */
bool replan_add_trip(Drafts *drafts, Railway *railway, Train *train);

uint64_t drafts_nodes(const Drafts *drafts);
void drafts_free(Drafts *drafts);
