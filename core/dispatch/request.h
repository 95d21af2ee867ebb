/* One train's request for more track, and the two ways to settle it. */
#pragma once

#include "core/dispatch/dispatcher.h"

/* Nodes a tick. */
#define ANSWER_BUDGET 16000
#define RESCUE_BUDGET 4000

/* Seconds. */
#define RETRY_AFTER 10.0
#define FIRST_BACK_OFF 30.0

typedef struct {
    Dispatcher *dispatcher;
    Planner *planner;
    Railway *railway;
    Board *board;
    Train *train;
    ActorId actor;
    bool unopposed_only;
    uint32_t moves_tried;
} Request;

typedef enum { BOOKED, REFUSED, UNDECIDED } Answer;

/* Wipes the board and puts the train on it. Looking ahead may then do `nodes` of work. */
void request_open_board(Request *request, uint64_t nodes);
/* Books the hops in order, for whichever trains they belong to. The board is then out of date. */
void request_grant(Request *request, const HopId *hops, uint32_t count, bool negotiated);
/* The trains in the way are in the dispatcher's `blockers`. Those in `met` may matter as well. */
Answer request_refuse(Request *request, const IdList *met, bool queueing);

/* Changes whenever a train that the refusal depends on books, cancels, parks or sets off. */
uint64_t refusal_watched_sum(const Railway *railway, const Refusal *refusal);
