/* What the search for a plan works on. A probe is one way of getting to one place: over which
 * track, between which other trains' turns, and by when. Distances are on the train's own scale. */
#pragma once

#include "core/dispatch/berths.h"
#include "core/dispatch/cost_to_go.h"
#include "core/dispatch/passing_places.h"
#include "core/dispatch/slots.h"

/* Where a plan may end. */
typedef enum {
    GOAL_PASSING_PLACE,
    GOAL_BERTH,    /* or a halt, on a railway with nowhere to pass */
    GOAL_ANYWHERE, /* for a driver, who takes what is free */
    GOAL_ASIDE,    /* clear of other trains' ways, even if that is backwards */
} Goal;

/* Seconds to add for counting on a train to move out of the way. INFINITY if it will not. */
typedef double BlockerPrice(void *context, const Train *blocker);

typedef struct {
    const Train *train;
    Goal goal;
    double wanted_s; /* a plan ends at the first place from here on, or else as near as it can */
    double least_s;  /* and never before here */
    uint64_t wanted_turn; /* its turns should come before this one if they can */
    bool detours;
    bool shuns_opposed;     /* its way to its next halt must meet no train that faces it */
    bool expects_reversing; /* unless that one can reverse */
    bool asked;             /* by another train, which will rely on the plan */
    bool forced;    /* every train in its way will be made to stand aside, each at its price */
    Way keep_clear; /* for GOAL_ASIDE */
    /* Limits in seconds: on its detour, on its cost until it is under way, and on others' delay. */
    double most_detour, most_to_start, most_to_others;
    BlockerPrice *price;
    void *context;
    uint64_t work_limit;
} PlanRequest;

/* For the nearest such place on the train's own path, with no limits. */
static inline PlanRequest plan_request(Goal goal, BlockerPrice *price) {
    return (PlanRequest){.goal = goal,
                         .wanted_s = -INFINITY,
                         .least_s = -INFINITY,
                         .wanted_turn = LAST_TURN,
                         .most_detour = INFINITY,
                         .most_to_start = INFINITY,
                         .most_to_others = INFINITY,
                         .price = price};
}

/* The run from one standing place to the next, which becomes one booking. */
typedef struct {
    uint64_t after, before; /* its turn lies strictly between these */
    double from_s;
    double ready, depart; /* it could set off, and it can */
    double pause;         /* of the time before `ready`, what is spent at a stop */
    double run;           /* seconds from `depart` to where the probe is */
    /* From here on it is in a signal's block, or INFINITY; and the `run` at which it needs that. */
    double block_s, block_run;
    NextTrain next;
    bool meets; /* any other train's bookings */
} Move;

static inline bool move_is_in_block(const Move *move) {
    return move->block_s < INFINITY;
}

/* A stretch of way and its cues, which probes run along. The first is the train's own path. */
typedef struct {
    uint32_t first_span, span_count, first_cue, cue_count;
    JunctionId junction; /* at its end, or NO_ID */
    uint8_t side;
} Branch;

enum { OWN_PATH = 0 };

typedef enum { UNTESTED, IS_PASSING, NOT_PASSING } Passing;

typedef struct {
    uint32_t parent;
    /* The piece that it ran, and the cues that it served at the end. */
    uint32_t branch, first_cue, end_cue;
    double from_s, s;
    Place head;
    JunctionId junction; /* at the head, or NO_ID */
    uint8_t side;
    /* What it runs along next. */
    uint32_t onto, next_cue;

    uint32_t stage;
    bool reversed;
    bool stands;   /* its move ends here */
    bool halts;    /* for an order */
    bool must_end; /* nothing can be planned beyond that halt or signal */
    bool enters_depot;
    bool chose;           /* it passed a facing turnout on the way to `end` */
    bool in_traffic;      /* its piece was near other trains */
    bool at_signal;       /* which it passes as soon as it runs on */
    bool block_has_berth; /* since its latest signal */
    bool turns_back;      /* out of its detour, if its plan ends here */
    bool tested, finished;
    Passing passing; /* the stretch of line that it is on */
    double speed, dwell;
    double curved_until_s; /* tight curves may stretch the train until the head is here */
    double signal_s;       /* the latest signal that it has come to */
    BerthWalk berth;
    Move move;
    /* Later turns on its piece, and the furthest that any touches its way so far. */
    uint64_t before;
    double needed, piece_followed_to_s, followed_to_s;

    double route_cost, detour; /* metres: so far, and beyond the train's own path in all */
    double lost;               /* seconds, in earlier moves and behind other trains */
    TrainId delayed;           /* the train that it has most lately held up */
    double delay_cost, earlier_delay_costs;
    double stuck_cost; /* the highest price of a train that it counts on to move */

    uint32_t end;     /* the probe at which the plan would end, or NO_ID */
    uint32_t blocked; /* the latest probe that ran where a train is booked to stay, or NO_ID */
    TrainId blocker;  /* for such a probe */
    bool opposed;
} Probe;

/* Working memory, kept from one search to the next. */
typedef struct {
    const Railway *railway;
    PlanRequest request;
    Rules rules;
    double length;        /* of the train, with a little to spare */
    double stopping_cost; /* metres that it adds to the planner's cost of a reversal */
    double bound;         /* the cost of the best plan so far */
    double hurry; /* seconds of cost that a second of progress makes up for, in the order of work */
    double judged_s;   /* how far along its path that plan looked */
    bool wait_is_sure; /* the plan on its own path waits only for trains that are running */
    bool has_forks;
    uint64_t work;

    ARRAY(Probe) probes;
    ARRAY(Branch) branches;
    Spans spans;
    Cues cues;
    Heap open;
    Table best_at;
    IdList forks; /* probes at which the train could leave its path */
    IdList chain;
    Course course;
    Slots slots;
    CostToGo costs;
    PassingSearch passing;
} PlanSearch;

static inline Probe *search_probe(const PlanSearch *search, uint32_t index) {
    return &search->probes.items[index];
}

Way branch_way(const PlanSearch *search, uint32_t branch);
/* NULL past the last. */
const Cue *branch_cue(const PlanSearch *search, uint32_t branch, uint32_t index);

/* In seconds. */
double probe_cost(const PlanSearch *search, const Probe *probe);
/* The longest detour, in seconds, that costs no more than that. */
double detour_within(const PlanSearch *search, double cost);
/* Adds the probe, unless it cannot beat the best plan so far. */
void probe_offer(PlanSearch *search, const Probe *probe);
/* Takes the most promising probe that can still beat the best plan, or NO_ID. */
uint32_t probe_take(PlanSearch *search);
/* Favours probes that have got far, which finds a plan sooner but maybe not the best. */
void probes_hurry(PlanSearch *search, double hurry);
/* Sets `chain` to the probes that lead to this one, in order, from the one that passes `from_s`. */
void probe_chain(PlanSearch *search, uint32_t index, double from_s);
/* Sets `course` to the way that leads to the probe, from `from_s` on. It has no cues. */
Course *probe_trace(PlanSearch *search, uint32_t index, double from_s);
/* Sets `course` to enough of that way to hold the train. */
Course *probe_trace_body(PlanSearch *search, uint32_t index);
/* Where the tail is, or a little further back. */
double probe_tail_s(PlanSearch *search, uint32_t index);

/* All that has been spent, by every search. */
uint64_t plan_search_work(const PlanSearch *search);
void plan_search_free(PlanSearch *search);
