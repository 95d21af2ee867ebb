#include "core/dispatch/dispatcher.h"

#include "core/dispatch/answer.h"
#include "core/dispatch/stuck.h"

#define MAX_BOOKINGS_AT_ONCE 64

void dispatcher_hear(Dispatcher *dispatcher, const Railway *railway, const Train *train) {
    const Refusal *refusal = &train->traffic.refusal;
    if (refusal->since_tick == 0 || railway->tick >= refusal->retry_tick ||
        refusal_watched_sum(railway, refusal) != refusal->watched_sum) {
        Asker asker = {refusal->asked_tick ? refusal->asked_tick : railway->tick,
                       refusal->since_tick ? refusal->since_tick : railway->tick, train->id};
        ARRAY_PUSH(&dispatcher->askers, asker);
    }
    bool may_be_stuck = train->motion.speed == 0 || !(train_is_driven(train) || refusal->queueing);
    if (refusal->since_tick != 0 && may_be_stuck && railway->tick >= refusal->rescue_tick) {
        ARRAY_PUSH(&dispatcher->stuck,
                   (Asker){refusal->rescue_tick, refusal->since_tick, train->id});
    }
}

static int compare_askers(const void *left, const void *right) {
    const Asker *a = left, *b = right;
    if (a->asked_tick != b->asked_tick) return a->asked_tick < b->asked_tick ? -1 : 1;
    if (a->since_tick != b->since_tick) return a->since_tick < b->since_tick ? -1 : 1;
    return (a->train > b->train) - (a->train < b->train);
}

static void pay_off(uint64_t *debt, uint64_t nodes) {
    *debt -= *debt < nodes ? *debt : nodes;
}

void dispatcher_answer(Dispatcher *dispatcher, Planner *planner, Railway *railway) {
    pay_off(&dispatcher->debt, ANSWER_BUDGET);
    pay_off(&dispatcher->rescue_debt, RESCUE_BUDGET);
    Request request = {.dispatcher = dispatcher,
                       .planner = planner,
                       .railway = railway,
                       .board = &dispatcher->board};
    ARRAY_SORT_IN_PLACE(&dispatcher->askers, compare_askers);
    ARRAY_EACH (const Asker, asker, &dispatcher->askers) {
        request.train = railway_train(railway, asker->train);
        for (int i = 0;
             i < MAX_BOOKINGS_AT_ONCE && train_needs_booking(request.train, railway->tick_seconds);
             i++) {
            Answer given = request_answer(&request);
            if (given == UNDECIDED) request.train->traffic.refusal.asked_tick = asker->asked_tick;
            if (given != BOOKED) break;
        }
    }
    ARRAY_SORT_IN_PLACE(&dispatcher->stuck, compare_askers);
    ARRAY_EACH (const Asker, stuck, &dispatcher->stuck) {
        if (dispatcher->rescue_debt >= RESCUE_BUDGET) break;
        request.train = railway_train(railway, stuck->train);
        if (request.train->traffic.refusal.since_tick != 0) request_help_stuck(&request);
    }
    dispatcher->askers.count = dispatcher->stuck.count = 0;
}

void dispatcher_free(Dispatcher *dispatcher) {
    ARRAY_FREE(&dispatcher->askers);
    ARRAY_FREE(&dispatcher->stuck);
    ARRAY_FREE(&dispatcher->blockers);
    board_free(&dispatcher->board);
    lookahead_free(&dispatcher->lookahead);
    rescue_free(&dispatcher->rescue);
    knot_free(&dispatcher->knot);
}
