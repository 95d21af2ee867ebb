/* Keeps every train's path planned, within a budget of search nodes a tick. */
#pragma once

#include "core/dispatch/replan.h"

typedef struct Planner {
    IdList queue; /* trains that have no usable route, served first */
    /* After a change to the world every train is looked at again, in a sweep. */
    uint64_t epoch, edit_epoch; /* counts such changes; and the last that was an edit */
    uint32_t sweep_left, sweep_next;
    uint64_t debt;

    uint64_t extra_nodes; /* work outside the searches */
    Drafts drafts;
} Planner;

void planner_free(Planner *planner);

/* The train's path has run out or been cut. */
void planner_request(Planner *planner, Train *train);
/* Some route may have become cheaper or dearer, through an edit or through a parked train. */
void planner_reconsider(Planner *planner, const Railway *railway, bool edited);

/* Brings the train's status up to date. Other trains' routes may depend on whether it is parked. */
void train_refresh_status(Railway *railway, Planner *planner, Train *train);

void planner_spend_budget(Planner *planner, Railway *railway);
/* Plans one train at once, on credit. */
void planner_plan(Planner *planner, Railway *railway, Train *train);
bool planner_is_idle(const Planner *planner);
uint64_t planner_nodes(const Planner *planner);
