/* What the rest of its journey would cost a train from places near its path, with no other train
 * about. It is what makes a detour comparable with a wait. A stage is the way to one order. */
#pragma once

#include "core/base/heap.h"
#include "core/base/table.h"
#include "core/railway.h"
#include "core/route/targets.h"

/* A train's head at a junction, about to leave by `side`. */
typedef struct {
    JunctionId junction;
    uint8_t side;
    bool reversed;
    uint32_t stage;
} Node;

typedef struct {
    Node node;
    double cost;
    bool settled;
} NodeCost;

enum { MOST_STAGES = 4 };

typedef struct {
    const Rules *rules;
    uint64_t work;
    double along_path; /* from where the train starts */
    Targets targets;
    ARRAY(double) target_costs; /* from each target's entry, for either end leading */
    ARRAY(NodeCost) nodes, on_path;
    Table index;
    Table room; /* by junction and side: whether the train can reverse beyond it */
    Heap open;
    Course scratch;
} CostToGo;

/* Where on the train's path to start and how far to go, and by how much a detour may cost more. */
typedef struct {
    double from_s, to_s;
    uint32_t first_cue;
    bool reversed;
    double slack;
} Corridor;

/* Costs are counted to the corridor's end. `rules` must outlive the result. */
void cost_to_go_find(CostToGo *costs, const Railway *railway, const Train *train,
                     const Rules *rules, Corridor corridor);

/* These are INFINITY where it is not known. */
double cost_from_node(const CostToGo *costs, Node node);
double cost_from_place(const CostToGo *costs, Place head, uint32_t stage, bool reversed);
double cost_from_target(const CostToGo *costs, const Target *target, bool reversed);
/* From the end of a target's approach, for a train that reverses there. */
double cost_reversing_at(const CostToGo *costs, const Target *target, bool reversed);

void cost_to_go_free(CostToGo *costs);
