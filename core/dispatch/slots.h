/* Other trains' visits to a piece of track, in the order of their turns, and the gaps between them.
 * A gap of any size will do, since the later train waits. What that costs it is forecast. */
#pragma once

#include "core/base/table.h"
#include "core/traffic/contacts.h"
#include "core/traffic/forecast.h"

/* A turn is the time at which its move should begin, in these parts of a second, or as near to that
 * as the order allows. That keeps turns in step across the railway, with room between them. */
enum { TURNS_A_SECOND = 65536 };
#define LAST_TURN UINT64_MAX

/* The delay that a move would cause to the train that comes next. */
typedef struct {
    TrainId train;  /* NO_ID if none does */
    uint32_t queue; /* how many trains already wait to come after that one */
    double their_s;
    double latest; /* a move that sets off after this holds that train up */
} NextTrain;

#define NO_NEXT_TRAIN ((NextTrain){.train = NO_ID, .latest = INFINITY})

/* Times are those at which the move that runs over the piece would set off. */
typedef struct {
    Overlap overlap;
    uint64_t first_turn, last_turn; /* the first is 0 if the train is there, or has claimed it */
    double earliest;                /* to come after it */
    double latest;                  /* to go before it */
    double needed;                  /* on the clock: when it wants the track */
    bool waits; /* for other trains on its way here, so it has no time to spare */
} TrackVisit;

typedef struct {
    uint32_t earlier;       /* how many visits come before it */
    uint64_t after, before; /* a turn in it lies strictly between these */
    double earliest;
    NextTrain next;
    double needed;        /* the soonest that a later visit wants any of the piece */
    double followed_to_s; /* the furthest that a later visit touches, or -INFINITY */
} Slot;

/* A train running over a piece of track. */
typedef struct {
    Span span;
    double run_from, run_to; /* seconds into its move at either end */
    double lead;             /* seconds for which track must be free before the head gets there */
    double trail;            /* seconds from the head to the tail */
    double reach;            /* how near another train may come on the same rails */
    double block_run; /* seconds into its move at which it needs all of its block, or INFINITY */
} Transit;

typedef struct {
    Overlaps overlaps;
    ARRAY(TrackVisit) visits;
    ARRAY(Slot) slots;
    /* The forecasts of the trains that have been met. */
    Table first_time;
    ARRAY(BookingTimes) times;
    uint64_t work;
} Slots;

/* Call whenever trains may have moved or booked. */
void slots_forget_forecasts(Slots *slots);
/* Sets `visits` and `slots` from `overlaps`. A train that is booked to stay is taken to move on
 * when it can, so a slot after such a visit is open only if it does. */
void slots_find(Slots *slots, const Railway *railway, const Transit *transit);
void slots_free(Slots *slots);
