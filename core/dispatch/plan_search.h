/* Finds a train's next plan: the cheapest way, among the turns that others have booked, from the
 * end of its bookings to a place where it may stay. It tries the train's own path first, and looks
 * for detours only if that means waiting. */
#pragma once

#include "core/dispatch/probes.h"

typedef enum {
    PLAN_OPEN,     /* it can be booked */
    PLAN_BLOCKED,  /* it runs where other trains are booked to stay */
    PLAN_ENDLESS,  /* the path has no place to stay on it; it may be blocked as well */
    PLAN_NONE,     /* every way is barred */
    PLAN_TOO_HARD, /* for the work allowed */
} PlanKind;

typedef struct {
    PlanKind kind;
    uint32_t end; /* the probe, for the first three kinds; good until the next search */
} Plan;

Plan plan_search(PlanSearch *search, const Railway *railway, PlanRequest request);

/* A train that a plan counts on to move. */
typedef struct {
    TrainId train;
    bool opposed;
    bool queued;   /* the plan only follows it along plain line */
    uint64_t turn; /* that the plan must come before there */
    double time;   /* when the plan could get to it */
} Blocker;

/* Writes them nearest first, MAX_BLOCKERS at most, and returns their count. */
uint32_t plan_blockers(PlanSearch *search, Plan plan, Blocker *blockers);
/* Whether the train of the latest search is booked to stay at a passing place. */
bool plan_starts_at_passing_place(PlanSearch *search);
