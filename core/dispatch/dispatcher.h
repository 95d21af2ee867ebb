/* Keeps trains moving. A train that nears the end of its bookings asks for its way to the next
 * place where it may stay. This decides who is answered when, within a budget of counted work.
 * Safety never depends on any of it. */
#pragma once

#include "core/dispatch/negotiation.h"
#include "core/dispatch/planner.h"
#include "core/dispatch/wait_cycles.h"
#include "core/dispatch/work_budget.h"
#include "core/traffic/waiting.h"
#include "core/train/speed.h"

/* A train that outranks others books this far ahead, so as to have its turns before they claim. */
#define PRIORITY_LEAD_SECONDS 90.0

/* A place in a queue. The lowest rank is served first. */
typedef struct {
    double rank;
    TrainId train;
} Question;

typedef ARRAY(Question) Questions;

typedef struct Dispatcher {
    WorkBudget budget;
    uint64_t least_priority_until; /* the tick until which the railway's least priority holds */

    /* Within one tick. */
    Questions asking, forcing;
    Negotiation negotiation;
    WaitGraph wait_graph;
} Dispatcher;

void dispatcher_free(Dispatcher *dispatcher);

/* Call each tick for a train that is not cruising. It costs little while nothing has changed. */
void dispatcher_hear(Dispatcher *dispatcher, const Railway *railway, const Train *train);
/* Answers those trains, by priority and then the longest waiting first. */
void dispatcher_answer(Dispatcher *dispatcher, Planner *planner, Railway *railway);
/* Whether a train that has been laid at its depot may come out. If so, call dispatcher_book_exit as
 * soon as it has. If not, it is refused. */
bool dispatcher_allows_exit(Dispatcher *dispatcher, Planner *planner, Railway *railway,
                            Train *train);
void dispatcher_book_exit(Dispatcher *dispatcher, const Train *train);
/* Whether a train that is ready to leave its depot is worth laying there now. */
bool dispatcher_would_hear_exit(const Dispatcher *dispatcher, const Railway *railway,
                                const Train *train);

/* All that it has ever spent. */
uint64_t dispatcher_work(const Dispatcher *dispatcher);

static inline bool dispatcher_is_idle(const Dispatcher *dispatcher) {
    return dispatcher->budget.debtors.count == 0;
}

/* How far the train should be booked by now. */
static inline double train_needed_s(const Railway *railway, const Train *train) {
    double s = train->motion.head_s + train_room_wanted(train, railway->tick_seconds) +
               train->motion.speed + 1;
    if (train->stock.priority <= railway->least_priority) return s;
    return s + PRIORITY_LEAD_SECONDS * train->ahead.ceiling;
}

/* Whether the train would soon have to brake for the end of its bookings. */
static inline bool train_needs_booking(const Railway *railway, const Train *train) {
    return train->traffic.booked_s <= train->ahead.book_to_s - SAME_PLACE &&
           train->ahead.ceiling > 0 && train->traffic.booked_s < train_needed_s(railway, train);
}

static inline bool train_is_cruising(const Railway *railway, const Train *train) {
    return train->motion.speed > 0 && !train_needs_booking(railway, train);
}
