/* Plans that have been booked on trial. Other searches see them at once, but nobody is told until
 * they are confirmed, and until then they can be withdrawn without trace. */
#pragma once

#include "core/dispatch/plan_search.h"
#include "core/dispatch/replan.h"
#include "core/traffic/bookings.h"

typedef struct {
    TrainId train;
    BookingsMark before;
    /* The path that it had, if the plan left it. */
    uint32_t first_span, span_count, first_cue, cue_count;
    uint32_t first_delay;
    bool gives_way; /* it was sent off its route for another train */
} ProposedPlan;

/* What a plan is expected to cost a train whose turn it goes before. */
typedef struct {
    TrainId train;
    double their_s, seconds;
} Delay;

typedef struct {
    ARRAY(ProposedPlan) plans;
    ARRAY(Delay) delays;
    Spans spans;
    Cues cues;
    /* Working memory. */
    IdList stands; /* the probes at which moves end, last first */
    ARRAY(Booking) bookings;
    ARRAY(uint64_t) last_turns;
    ARRAY(BookingTimes) times;
    Course detour;
} Proposal;

/* Books the open plan that the search has just found. False, with no change, if it is a detour that
 * would run the train into its own tail, leave it with no way on, or only bring it back. */
bool proposal_add(Proposal *proposal, Railway *railway, Drafts *drafts, PlanSearch *search,
                  Plan plan);
/* Withdraws all but the first `count` plans. */
void proposal_withdraw(Proposal *proposal, Railway *railway, uint32_t count);
/* Makes every plan final, and empties the proposal. */
void proposal_confirm(Proposal *proposal, Railway *railway);
void proposal_free(Proposal *proposal);
