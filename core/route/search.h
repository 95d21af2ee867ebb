/* A* from a train's place, through waypoints, to a halt. Stops and reversals depend on the train,
 * so the search makes those edges up as it goes and the network stays untouched. */
#pragma once

#include "core/route/targets.h"

typedef struct Step Step;
typedef struct Visit Visit;

/* The caller fills `targets`. The rest is working memory, kept from one search to the next. */
typedef struct {
    Targets targets;
    uint64_t nodes;      /* expanded so far, by every search */
    uint64_t node_limit; /* the search gives up when `nodes` gets here; none after search_begin */

    const Rules *rules;
    Course start, scratch;
    bool standing, careful;
    ARRAY(Step) steps;
    ARRAY(Visit) visits;
    IdList latest_visit; /* by place */
    Heap open;
    uint32_t furthest; /* the cheapest step among those that have served the most stages */
} Search;

/* `start` ends where the train is free to choose. A train that is `standing` there serves any stop
 * whose centre it covers. `rules` must outlive the search. */
void search_begin(Search *search, const Rules *rules, const Course *start, bool standing);
/* Sets `course` to `start` and the next cheapest way to serve every stage. No way into a platform
 * is offered twice. */
bool search_next(Search *search, Course *course);
/* After search_next has found nothing: the way through as many waypoints as can be reached. */
bool search_partial(Search *search, Course *course);
void search_free(Search *search);
