/* The places at which a run of orders is served: waypoints, then each way into each platform. */
#pragma once

#include "core/route/course.h"
#include "core/route/stops.h"

/* A trip covers this many orders at most. A longer run of waypoints is planned as it goes. */
enum { MAX_STAGES = 64 };

typedef struct {
    uint32_t order;
    bool halts;
    /* The way here is chosen by its own cost, and not by that of the way on. */
    bool commits;
    Box bounds;     /* of the places at which it is served */
    Distances goal; /* the same places, if there are landmarks */
    double beyond;  /* a lower bound on the distance from there to the last stage */
} Stage;

typedef struct {
    uint32_t stage;
    StopId stop;                     /* NO_ID for a meeting place */
    Place entry;                     /* for a waypoint, its centre */
    uint32_t first_span, span_count; /* the approach: from the entry to the halting point */
    double penalty; /* metres; not 0 if it is too short for the train and another is not */
    bool enters_depot;
} Target;

typedef struct {
    ARRAY(Stage) stages;
    ARRAY(Target) all; /* by stage, then track */
    Spans approaches, scratch;
} Targets;

void targets_clear(Targets *targets);
void targets_free(Targets *targets);

/* Adds an order as the next stage. False, with nothing added, if the train can serve it nowhere. */
bool targets_add(Targets *targets, const Stops *stops, const Rules *rules, const Order *order,
                 uint32_t index);
/* Adds the orders from `first` on, as far as the next halt. False if it stops short of one. */
bool targets_add_trip(Targets *targets, const Stops *stops, const Rules *rules,
                      const Schedule *schedule, uint32_t first);

/* What it costs to halt at a platform that is too short, where there is a choice. */
double platform_penalty(const Stop *stop, const Consist *consist);

/* The index of the first target of that stage on that track, or else of the next in order. */
uint32_t targets_find(const Targets *targets, uint32_t stage, TrackId track);

static inline Way target_approach(const Targets *targets, const Target *target) {
    return (Way){ARRAY_FROM(&targets->approaches, target->first_span), target->span_count};
}

/* A lower bound on the distance from a point through every stage from `stage` on. `junction` is the
 * one at that point, or NO_ID. */
double targets_estimate(const Targets *targets, const Rules *rules, uint32_t stage, Point point,
                        JunctionId junction);
/* The same from a target that has just been served. */
double targets_estimate_after(const Targets *targets, const Rules *rules, const Target *served);
