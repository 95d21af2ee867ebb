/* Finds trains that wait for each other, and reports those that nothing can be done for. */
#pragma once

#include "core/base/table.h"
#include "core/railway.h"

/* Working memory, and a count of the work done with it. */
typedef struct {
    IdList trains;
    Table index_of;
    bool meets_layover; /* a train that is held, or has a long dwell */
    bool meets_parked;  /* they also wait for a parked train */
    uint64_t work;
} WaitGraph;

typedef enum {
    WAIT_OPEN,   /* the train is on no cycle */
    WAIT_CYCLE,  /* it is on one, but some train that they wait for may yet move */
    WAIT_LOCKED, /* it is on one, and none will move unless made to */
} WaitKind;

/* For a refused train. If it is on a cycle, the graph then holds the trains on that. */
WaitKind wait_graph_build(WaitGraph *graph, const Railway *railway, const Train *train);
/* Of the trains on the cycle just found, the one that should force its way now: of those that have
 * failed least, the one that has waited longest. NULL if all of them have just tried. */
Train *wait_graph_choose(const WaitGraph *graph, const Railway *railway);
/* Reports the locked cycle just found, once all on it stand and have failed to force a way. */
void wait_graph_report(WaitGraph *graph, Railway *railway);
void wait_graph_free(WaitGraph *graph);

/* Whether a train that stands with a booking can never use it. */
bool booking_is_hopeless(const Railway *railway, const Train *train);
