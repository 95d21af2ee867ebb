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
uint64_t drafts_nodes(const Drafts *drafts);
void drafts_free(Drafts *drafts);
