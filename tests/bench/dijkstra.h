/* What route searches are compared with, for speed and for cost. */
#pragma once

#include "core/route/search.h"
#include "core/world_state.h"

/* Working memory. A zeroed one is ready. */
typedef struct {
    ARRAY(double) costs;
    Heap open;
    Search search; /* its `nodes` counts for the textbook too */
    Starts starts;
} Router;

void router_free(Router *router);

/* Each gives the cost from a standing train to its halt at a stop, or INFINITY. */
typedef double Routing(Router *router, World *world, TrainId train, StopId stop);

/* The planner's search. */
Routing route_as_planned;
/* The same, guided by straight lines alone. */
Routing route_without_landmarks;
/* The same with no estimate at all, which makes it Dijkstra's. */
Routing route_without_estimate;
/* Dijkstra from the textbook, on a plain array. It shares no code with the search, and knows
 * nothing of reversing, of tight curves or of the train's own tail. */
Routing route_by_textbook;
