/* Keeps every train's path planned, within a budget of search nodes a second, which owners share
 * evenly. A plan that outlasts its turn is paused, and goes on at its owner's next. */
#pragma once

#include "core/dispatch/fair_queue.h"
#include "core/dispatch/replan.h"

/* Each holds the memory of a search. No owner has more than one. */
enum { MAX_PAUSED_PLANS = 4 };
enum { MAX_PLANS_LOST = 8 };

typedef struct Planner {
    FairQueue queue; /* a train that has no usable route is urgent */
    ARRAY(Drafts) paused;
    /* After a change to the world every train is looked at again, in a sweep. */
    uint64_t epoch, edit_epoch; /* counts such changes; and the last that was an edit */
    uint32_t sweep_left, sweep_next;
    uint64_t debt;

    uint64_t extra_nodes, extra_searches; /* work outside `drafts` */
    Drafts drafts;
} Planner;

void planner_free(Planner *planner);

/* The train's path has run out or been cut. */
void planner_request(Planner *planner, Train *train);
/* Some route may have become cheaper or dearer, through an edit or through a parked train. */
void planner_reconsider(Planner *planner, Railway *railway, bool edited);

/* Drops any paused plan for the train, which has changed or gone. */
void planner_interrupt(Planner *planner, Railway *railway, TrainId id);

/* Whether a stored train has a way out that no edit has outdated. */
static inline bool planner_has_exit(const Planner *planner, const Train *train) {
    return train->route.exit.path.count > 0 && train->route.planned_epoch >= planner->edit_epoch;
}

/* Brings the train's status up to date. Other trains' routes may depend on whether it is parked. */
void train_refresh_status(Railway *railway, Planner *planner, Train *train);

void planner_spend_budget(Planner *planner, Railway *railway);
bool planner_is_idle(const Planner *planner);
uint64_t planner_nodes(const Planner *planner);
uint64_t planner_searches(const Planner *planner);
