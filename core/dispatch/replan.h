/* Puts a question about one scheduled train to a plan, and gives the train the answer. */
#pragma once

#include "core/dispatch/rules.h"
#include "core/route/route_plan.h"

/* One train's planning, and the memory that it works in. */
typedef struct {
    RoutePlan plan;
    TrainId train;
    bool last_resort; /* it starts at the braking point, whatever was negotiated beyond */
} Drafts;

typedef enum {
    REPLAN_DONE, /* the caller must review the train and refresh its status */
    REPLAN_PAUSED,
    REPLAN_OUTDATED, /* the train has moved on meanwhile */
} Replanning;

/* Plans from where the train is free to choose, with about that many nodes of work. */
Replanning replan_begin(Drafts *drafts, Railway *railway, Train *train, bool with_landmarks,
                        uint64_t nodes);
Replanning replan_continue(Drafts *drafts, Railway *railway, uint64_t nodes);
/* After route_plan_code has read a paused plan. False if it does not suit its train. */
bool replan_restore(Drafts *drafts, const Railway *railway);

/* For the dispatcher. These report nothing, change only the path and cues past `booked_s`, and
 * nothing at all if they fail. Their work is bounded, and counted in drafts_nodes. The caller
 * reviews the train. */

/* Plans afresh from `booked_s`. False if the next order cannot be reached from there. */
bool replan_beyond_bookings(Drafts *drafts, Railway *railway, Train *train);
/* Adds a trip at the end of the path. False if there is none. A trip may have no length, and a
 * repeating schedule never runs out of them. */
bool replan_add_trip(Drafts *drafts, Railway *railway, Train *train);

/* How many optional orders the train may pass over before it is back at one that it has served. */
uint32_t replan_orders_to_spare(const Train *train);

static inline uint64_t drafts_nodes(const Drafts *drafts) {
    return drafts->plan.search.nodes;
}

void drafts_free(Drafts *drafts);
