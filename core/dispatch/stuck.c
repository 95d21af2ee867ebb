#include "core/dispatch/stuck.h"

#define NODES_PER_RESCUE 200000
#define MAX_BACK_OFF_DOUBLINGS 4
#define TRIES_AMID_TRAFFIC 4 /* rescues that must fail before a deadlock is reported */
#define MAX_REROUTES 2       /* in one wait, so that a true deadlock is reported in the end */

/* Seconds that a train waits, if it is not in a knot. */
#define SHOVE_AFTER 120.0
#define BACK_UP_AFTER 900.0

static bool try_rescue(Request *request, RescueKind kind) {
    Dispatcher *dispatcher = request->dispatcher;
    uint64_t before = request->board->nodes;
    request_open_board(request, NODES_PER_RESCUE);
    bool found = rescue_search(&dispatcher->rescue, &dispatcher->lookahead, request->actor, kind);
    dispatcher->rescue_debt += request->board->nodes - before;
    if (found)
        request_grant(request, dispatcher->rescue.plan.items, dispatcher->rescue.plan.count, true);
    return found;
}

/* If a train that a rescue came across is moving, there may be a way out once it has gone by. */
static bool all_are_stuck(const Board *board) {
    ARRAY_EACH (const Actor, actor, &board->actors) {
        if (actor->train->active && actor->train->traffic.refusal.since_tick == 0) return false;
    }
    return true;
}

void request_help_stuck(Request *request) {
    Dispatcher *dispatcher = request->dispatcher;
    Railway *railway = request->railway;
    Refusal *refusal = &request->train->traffic.refusal;
    refusal->rescue_tick = railway->tick + railway_ticks(railway, RETRY_AFTER);
    /* A queue is helped by whatever helps its first train, unless it fills a ring and has none. */
    if (refusal->queueing && !train_is_driven(request->train)) {
        if (queue_is_endless(railway, request->train, &dispatcher->rescue_debt))
            knot_report(&dispatcher->knot, railway, request->train);
        return;
    }
    double waited = (double)(railway->tick - refusal->since_tick) * railway->tick_seconds;
    bool knotted = knot_holds(&dispatcher->knot, railway, request->train);
    dispatcher->rescue_debt += dispatcher->knot.trains.count;
    /* Only its driver can find a driven train another way. */
    if (train_is_driven(request->train)) {
        if (knotted) knot_report(&dispatcher->knot, railway, request->train);
        return;
    }
    if (!knotted && waited < SHOVE_AFTER) return;
    /* A train that has given way to others has the right to make them give way in turn. */
    bool has_given_way = request->train->traffic.times_displaced > 0;
    if (try_rescue(request, RESCUE_SHOVE) || (!knotted && !has_given_way && waited < BACK_UP_AFTER))
        return;
    if (try_rescue(request, RESCUE_BACK_UP)) return;
    if (planner_start_circling(request->planner, railway, request->train)) return;
    /* A train that shuttles in the way for ever has no last halt to wait for. */
    if (!knotted && try_rescue(request, RESCUE_GAMBLE)) return;
    bool is_still = all_are_stuck(request->board);
    if (knotted && refusal->reroutes < MAX_REROUTES &&
        planner_avoid_oncoming(request->planner, railway, request->train)) {
        refusal->reroutes++;
        return;
    }

    refusal->rescue_tick =
        railway->tick + railway_ticks(railway, FIRST_BACK_OFF * (1 << refusal->rescues_failed));
    if (refusal->rescues_failed < MAX_BACK_OFF_DOUBLINGS) refusal->rescues_failed++;
    if (knotted && (is_still || refusal->rescues_failed >= TRIES_AMID_TRAFFIC))
        knot_report(&dispatcher->knot, railway, request->train);
}
