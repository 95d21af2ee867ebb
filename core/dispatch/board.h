/* The board on which the dispatcher tries out moves. Trains start where their bookings end. Each
 * place that one could stand is a Stand, and each way from there to the next berth is a Hop. Both
 * are made when first needed, and the board is wiped for the next question. */
#pragma once

#include "core/base/table.h"
#include "core/dispatch/berth.h"
#include "core/dispatch/rules.h"
#include "core/route/targets.h"
#include "core/traffic/reservations.h"

typedef uint32_t ActorId, StandId, HopId;

/* A run of items in one of the board's arrays. */
typedef struct {
    uint32_t first, count;
} Range;

/* The part of a train's path that leads to one waypoint or halt. */
typedef struct {
    Cue cue;
    double from_s;
    bool reversed;     /* at `from_s` */
    bool final;        /* the train stays there for good */
    bool open_ended;   /* or at least until it is released */
    bool guided;       /* the rest is known */
    double cost_after; /* from a waypoint to the next halt */
    Range goals;
} Errand;

/* A place at which an errand's order can be served. */
typedef struct {
    StopId stop;
    Place entry;
    Range approach; /* spans */
} Goal;

/* A train on the board. */
typedef struct {
    Train *train;
    Rules rules;
    ParkedToll toll;
    Range errands;
    bool parked;   /* nothing will move it */
    bool held;     /* it will move, but nobody can say when */
    bool detoured; /* it has booked a hop off its path */
    bool rerouted; /* and that has been reported */
    StandId home, stand;
    bool gone;     /* it has been shown to get clear, and is off the board */
    uint8_t gain;  /* passing places that it has reached */
    uint32_t seen; /* the last pass that looked at it */
} Actor;

typedef struct {
    ActorId actor;
    Range body; /* spans */
    double head_s, length;
    bool reversed;
    uint32_t errand; /* the next to be served; the count of them if all are */
    double plan_s;   /* the same place on the train's own path, or INFINITY */
    double to_go;    /* cost to the next halt; negative until it is needed */
    Range hops[2];   /* in `choices`: those on its route, and those off it */
    bool expanded[2];
    uint32_t seen[2]; /* the last search that came here, by its gain so far */
} Stand;

typedef struct {
    StandId from, to;
    Range way, cues; /* the way begins with the body at `from`, on that stand's scale */
    double start_s, end_s, gate_s, clear_s;
    double plan_end_s; /* for a planned hop, its end on the train's own path */
    double roomy_s;    /* from here on, a train has left room behind it on one-way line */
    double rank;       /* its cost, plus the cost from its end */
    bool planned, on_route, halts, reverses, one_way, gated, turnouts;
    int8_t passing; /* whether others can pass a train at its end; negative until it is needed */
    bool surveyed;
    Range contacts;      /* with trains at home */
    uint64_t neighbours; /* a Bloom filter of the tracks on it or near it */
} Hop;

typedef struct {
    Railway *railway;
    ARRAY(Actor) actors;
    ARRAY(Errand) errands;
    ARRAY(Goal) goals;
    ARRAY(Stand) stands;
    ARRAY(Hop) hops;
    IdList choices;
    Spans spans;
    Cues cues;
    Contacts contacts;
    IdList away; /* actors that may not be at home */
    Table actor_of, stand_of;
    uint64_t nodes; /* work done so far, for every question */
    uint64_t tests; /* of whether a hop is open */

    /* For guide.c */
    Table cost_of;
    ARRAY(double) costs;
    ARRAY(uint64_t) frontier;
    Targets targets;
    Course course, probe;
} Board;

/* Leaves `nodes` as it is. */
void board_wipe(Board *board, Railway *railway);
void board_free(Board *board);

/* Pointers into the board last only until something is added to it. */

static inline Actor *board_actor(const Board *board, ActorId id) {
    return &board->actors.items[id];
}

static inline Stand *board_stand(const Board *board, StandId id) {
    return &board->stands.items[id];
}

static inline Hop *board_hop(const Board *board, HopId id) {
    return &board->hops.items[id];
}

static inline Way board_way(const Board *board, Range spans) {
    return (Way){ARRAY_FROM(&board->spans, spans.first), spans.count};
}

/* NULL if the actor has served every errand that is planned. */
static inline Errand *board_errand(const Board *board, ActorId actor, uint32_t index) {
    Range errands = board_actor(board, actor)->errands;
    return index < errands.count ? &board->errands.items[errands.first + index] : NULL;
}

/* Puts the train on the board, unless it is there already. */
ActorId board_enlist(Board *board, TrainId id);
Rules board_rules(const Board *board, ActorId actor);
Range board_keep_way(Board *board, Way way, double from_s, double to_s);
/* The stand at the end of a course. */
StandId board_stand_at(Board *board, ActorId actor, Course *course, uint32_t errand, double plan_s);
void board_course_from(const Board *board, StandId stand, Course *course);
void board_place(Board *board, ActorId actor, StandId stand);

/* The nearest train in the way of a hop, as the board now stands. */
typedef struct {
    double s; /* INFINITY if the hop is open */
    TrainId train;
    bool following;
} Obstacle;

/* Adds every train in the way to `blockers`, which may be NULL. */
Obstacle board_obstacle(Board *board, HopId id, IdList *blockers);
