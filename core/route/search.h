/* A* from a train's place, through waypoints and halts. Stops and reversals depend on the train, so
 * the search makes those edges up as it goes and the network stays untouched. It can pause, and
 * what it finds does not depend on where it paused. */
#pragma once

#include "core/route/targets.h"

typedef struct Step Step;
typedef struct Visit Visit;

/* A train in a depot may start either way round. */
enum { MAX_STARTS = 2 };

/* Each course ends where the train is free to choose, and all at the same distance. */
typedef struct {
    Course courses[MAX_STARTS];
    uint32_t count;
    bool standing; /* so it serves any stop whose centre it covers */
} Starts;

typedef enum {
    SEARCH_PAUSED,
    SEARCH_FOUND,
    SEARCH_PARTIAL, /* a way to the first halt only, or else through some of the waypoints */
    SEARCH_FAILED,
} SearchResult;

/* The caller fills `targets`. The rest is working memory, kept from one search to the next. */
typedef struct {
    Targets targets;
    uint64_t nodes; /* the work of every search so far */
    Course found;   /* begins with its start */

    const Rules *rules;
    const Starts *starts;
    enum { EXPANDING, TRACING, CHECKING } phase;
    uint64_t first_node;
    bool careful;
    Course scratch;
    ARRAY(Step) steps;
    ARRAY(Visit) visits;
    IdList latest_visit; /* by place */
    Heap open;
    uint32_t furthest; /* the cheapest step among those that have served the most stages */
    uint32_t halted;   /* the cheapest that has served the first halt, or NO_ID */
    uint32_t last;     /* of the way that is being traced or checked */
    IdList chain;      /* the steps still to be traced, the next one last */
    uint32_t checked;  /* spans of `found` that are clear of the train's tail */
} Search;

void search_begin(Search *search, const Rules *rules, const Starts *starts);
/* Goes on until it has a result, or `nodes` reaches the limit. The rules and starts must say what
 * they said to search_begin, though they may have moved. */
SearchResult search_run(Search *search, const Rules *rules, const Starts *starts,
                        uint64_t node_limit);
void search_free(Search *search);

/* What a search under these rules makes of a target's penalty. */
double search_penalty(const Rules *rules, double penalty);
void starts_free(Starts *starts);
