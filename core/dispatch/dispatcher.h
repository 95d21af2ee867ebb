/* Keeps trains moving. A train that nears the end of its bookings asks for its way to the next
 * passing place, and gets it only if that traps nobody. Safety never depends on any of this. */
#pragma once

#include "core/dispatch/knots.h"
#include "core/dispatch/planner.h"
#include "core/dispatch/rescue.h"
#include "core/train/speed.h"

/* A place in a queue, which is served in the order of these members. */
typedef struct {
    uint64_t asked_tick, since_tick;
    TrainId train;
} Asker;

typedef struct Dispatcher {
    uint64_t debt, rescue_debt; /* nodes spent beyond the budgets */
    uint64_t bookings;

    /* Within one tick. */
    ARRAY(Asker) askers, stuck;
    IdList blockers;
    Board board;
    Lookahead lookahead;
    Rescue rescue;
    Knot knot;
} Dispatcher;

void dispatcher_free(Dispatcher *dispatcher);

/* Call each tick for a train that needs more booked. It costs little while nothing has changed. */
void dispatcher_hear(Dispatcher *dispatcher, const Railway *railway, const Train *train);
/* Answers those trains, the longest waiting first, within a budget of nodes. */
void dispatcher_answer(Dispatcher *dispatcher, Planner *planner, Railway *railway);

static inline bool dispatcher_is_idle(const Dispatcher *dispatcher) {
    return dispatcher->debt == 0 && dispatcher->rescue_debt == 0;
}

/* Whether the train would soon have to brake for the end of its bookings. */
static inline bool train_needs_booking(const Train *train, double tick_seconds) {
    if (train->traffic.booked_s > train->ahead.book_to_s - SAME_PLACE || train->ahead.ceiling == 0)
        return false;
    return train->traffic.booked_s - train->motion.head_s <
           train_room_wanted(train, tick_seconds) + train->motion.speed + 1;
}

static inline bool train_is_cruising(const Train *train, double tick_seconds) {
    return train->motion.speed > 0 && !train_needs_booking(train, tick_seconds);
}
