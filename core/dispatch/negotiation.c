#include "core/dispatch/negotiation.h"

#include "core/traffic/plans_near.h"
#include "core/traffic/sighting.h"
#include "core/traffic/waiting.h"

/* What counting on a train that cannot move is taken to cost, on top of the wait so far. */
#define STUCK_SECONDS 30.0
/* What leaving a depot may cost at once. */
#define EXIT_SECONDS 10.0
#define LONG_REFUSAL_SECONDS 600.0
#define PARKED_METRES 20000.0
/* Then a train joins a crowded ring anyway, and if that locks it, another is sent round. */
#define LONGEST_KEPT_OUT 1600.0
/* A refused train asks again when a blocker moves, and otherwise after a quarter of its wait. */
#define SOONEST_RETRY 3.0
#define LATEST_RETRY 30.0
enum {
    MOST_DEPTH = 48,
    MOST_ROUNDS = 8,
    MOST_HALTS_AHEAD = 8,
    PLANNER_NODES_PER_WORK = 3,
    LEAST_WORK_FOR_TRIP = 256
};

void negotiation_begin(Negotiation *negotiation, Railway *railway, Drafts *drafts,
                       const Train *first, uint64_t work) {
    negotiation->railway = railway;
    negotiation->drafts = drafts;
    negotiation->first = first;
    negotiation->work_limit = negotiation_work(negotiation) + work;
    negotiation->keep_clear.count = 0;
    table_clear(&negotiation->parties);
}

uint64_t negotiation_work(const Negotiation *negotiation) {
    return plan_search_work(&negotiation->search) + negotiation->ring.work +
           negotiation->other_work;
}

Party party_of(const Negotiation *negotiation, TrainId train) {
    uint32_t party = table_find(&negotiation->parties, train);
    return party == NO_ID ? PARTY_FREE : (Party)party;
}

void party_set(Negotiation *negotiation, TrainId train, Party party) {
    *table_slot(&negotiation->parties, train) = party;
}

static bool add_trip(Negotiation *negotiation, Train *train) {
    uint32_t halts = 0;
    ARRAY_EACH (const Cue, cue, &train->route.cues)
        halts += cue->kind == CUE_HALT && cue->s > train->traffic.booked_s;
    if (halts == 0 || halts >= MOST_HALTS_AHEAD || halts > train->orders.schedule.orders.count ||
        train->route.cues.count > 4 * MAX_STAGES)
        return false;
    uint64_t nodes = drafts_nodes(negotiation->drafts);
    bool added = replan_add_trip(negotiation->drafts, negotiation->railway, train);
    negotiation->other_work += (drafts_nodes(negotiation->drafts) - nodes) / PLANNER_NODES_PER_WORK;
    if (added) train_review(negotiation->railway, train);
    return added;
}

Plan negotiation_search(Negotiation *negotiation, Train *train, PlanRequest request) {
    request.train = train;
    request.context = negotiation;
    for (;;) {
        uint64_t spent = negotiation->ring.work + negotiation->other_work;
        request.work_limit = negotiation->work_limit > spent ? negotiation->work_limit - spent : 0;
        Plan plan = plan_search(&negotiation->search, negotiation->railway, request);
        if (plan.kind != PLAN_ENDLESS || request.goal != GOAL_PASSING_PLACE) return plan;
        if (negotiation_work(negotiation) + LEAST_WORK_FOR_TRIP > negotiation->work_limit)
            return (Plan){PLAN_TOO_HARD, NO_ID};
        if (!add_trip(negotiation, train)) return plan;
    }
}

bool negotiation_propose(Negotiation *negotiation, Plan plan) {
    if (train_is_stored(negotiation->search.request.train)) {
        negotiation->exit = plan;
        return true;
    }
    uint64_t nodes = drafts_nodes(negotiation->drafts);
    bool added = proposal_add(&negotiation->proposal, negotiation->railway, negotiation->drafts,
                              &negotiation->search, plan);
    negotiation->other_work += (drafts_nodes(negotiation->drafts) - nodes) / PLANNER_NODES_PER_WORK;
    negotiation->plans_booked += added;
    return added;
}

double train_movable_from(const Railway *railway, const Train *train) {
    if (!train->active || !train_is_scheduled(train) || train->orders.call == CALL_HELD ||
        train->motion.stalled || train_is_held_by_signal(railway, train) ||
        train->traffic.booked_s > way_end_s(WAY(&train->route.path)) - SAME_PLACE)
        return INFINITY;
    ARRAY_EACH (const Cue, cue, &train->route.cues) {
        if (cue->s > train->traffic.booked_s + SAME_PLACE) break;
        if (cue->kind != CUE_HALT) continue;
        if (train->orders.schedule.orders.items[cue->order].hold ||
            railway_is_depot(railway, cue->stop))
            return INFINITY;
    }
    return forecast_ready(railway, train, forecast_arrival(railway, train));
}

/* One train's asking */

typedef struct {
    Negotiation *negotiation;
    Train *train;
    PlanRequest request;
    uint32_t depth;
    Blocker blockers[MAX_BLOCKERS]; /* of its latest plan */
    uint32_t blocker_count;
    IdList in_the_way; /* of all its plans */
    bool exposed;      /* it is not booked to stay at a passing place */
    double retry_after;
} Asker;

/* The longer a player has held a train, the longer that is likely to last. */
static double price_of_hold(const Railway *railway, uint64_t since_tick) {
    return STUCK_SECONDS + (double)(railway->tick - since_tick) * railway->tick_seconds / 4;
}

static double price_of_waiting(void *context, const Train *blocker) {
    const Negotiation *negotiation = context;
    if (!blocker->active) return PARKED_METRES / negotiation->search.rules.max_speed;
    const Railway *railway = negotiation->railway;
    if (blocker->orders.call == CALL_HELD)
        return price_of_hold(railway, blocker->orders.arrived_tick);
    if (train_is_held_by_signal(railway, blocker))
        return price_of_hold(railway, blocker->status == STATUS_WAITING
                                          ? blocker->long_wait.since_tick
                                          : railway->tick);
    if (party_of(negotiation, blocker->id) == PARTY_FREE && !train_is_refused(blocker)) return 0;
    return STUCK_SECONDS +
           greater(0, train_refused_for(railway, blocker) - LONG_REFUSAL_SECONDS) / 2;
}

static bool is_opposed(const Asker *asker) {
    for (uint32_t i = 0; i < asker->blocker_count; i++) {
        if (asker->blockers[i].opposed) return true;
    }
    return false;
}

static bool faces_one_that_cannot_reverse(const Asker *asker) {
    for (uint32_t i = 0; i < asker->blocker_count; i++) {
        const Train *other = railway_train(asker->negotiation->railway, asker->blockers[i].train);
        if (asker->blockers[i].opposed && !other->stock.performance.can_reverse) return true;
    }
    return false;
}

/* With nowhere to pass a train that faces it, a train on a ring can still go the other way round.
 * If forcing has failed, all must go the way of those that cannot reverse, whoever faces them. */
static Plan find_way_round(Asker *asker) {
    PlanRequest request = asker->request;
    request.goal = GOAL_BERTH;
    request.shuns_opposed = true;
    request.expects_reversing =
        asker->train->traffic.refusal.failures > 0 && faces_one_that_cannot_reverse(asker);
    return negotiation_search(asker->negotiation, asker->train, request);
}

/* On a railway with nowhere to pass, any berth has to do. */
static Plan find_plan(Asker *asker) {
    PlanSearch *search = &asker->negotiation->search;
    Plan plan = negotiation_search(asker->negotiation, asker->train, asker->request);
    bool may_be_blocked = plan.kind == PLAN_BLOCKED || plan.kind == PLAN_ENDLESS;
    asker->blocker_count = may_be_blocked ? plan_blockers(search, plan, asker->blockers) : 0;
    if (plan.kind == PLAN_ENDLESS && asker->request.goal == GOAL_PASSING_PLACE &&
        !is_opposed(asker)) {
        asker->request.goal = GOAL_BERTH;
        return find_plan(asker);
    }
    if (asker->blocker_count > 0) asker->exposed = !plan_starts_at_passing_place(search);
    if (plan.kind != PLAN_ENDLESS || !is_opposed(asker)) return plan;
    Plan round = find_way_round(asker);
    return round.kind == PLAN_OPEN ? round : plan;
}

static bool book(Negotiation *negotiation, Plan plan) {
    if (!negotiation_propose(negotiation, plan)) return false;
    proposal_confirm(&negotiation->proposal, negotiation->railway);
    return true;
}

/* How far a train is wanted to go, and before which turn. */
typedef struct {
    double s;
    uint64_t turn;
} Wish;

static Answer ask(Negotiation *negotiation, Train *train, Wish wish, uint32_t depth);

typedef enum { MOVED, FOUND_STUCK, NO_NEWS } Reply;

/* A blocker is asked only if it is free to move by the time that this train could get there. A turn
 * that was booked any earlier would be in the way of trains that are ready. */
static bool may_ask(Asker *asker, const Blocker *blocker) {
    const Railway *railway = asker->negotiation->railway;
    const Train *other = railway_train(railway, blocker->train);
    double too_soon = train_movable_from(railway, other) - blocker->time;
    if (too_soon > 0) asker->retry_after = lesser(asker->retry_after, greater(too_soon, 1));
    return too_soon <= 0 && party_of(asker->negotiation, other->id) == PARTY_FREE;
}

/* The place that a train has left goes to the waiter of highest rank, not to whoever asked. */
static void let_first_waiter_ask(Asker *asker, const Train *moved) {
    Negotiation *negotiation = asker->negotiation;
    const Railway *railway = negotiation->railway;
    Train *waiter = waiters_first(railway, moved->id);
    if (waiter == NULL || party_of(negotiation, waiter->id) != PARTY_FREE ||
        train_rank(railway, waiter) <= train_rank(railway, asker->train) ||
        train_movable_from(railway, waiter) == INFINITY)
        return;
    Wish wish = {waiter->traffic.booked_s + waiter->stock.consist.length, LAST_TURN};
    ask(negotiation, waiter, wish, asker->depth + 1);
}

static Reply ask_blockers(Asker *asker) {
    Negotiation *negotiation = asker->negotiation;
    Railway *railway = negotiation->railway;
    /* The train in front will ask for itself soon enough. */
    if (asker->blocker_count == 0 ||
        (asker->depth == 0 && asker->blockers[0].queued && !train_is_stored(asker->train)) ||
        asker->depth == MOST_DEPTH)
        return NO_NEWS;
    for (uint32_t i = 0; i < asker->blocker_count; i++) {
        if (!may_ask(asker, &asker->blockers[i])) return NO_NEWS;
    }
    Train *other = railway_train(railway, asker->blockers[0].train);
    double room = greater(other->stock.consist.length, asker->train->stock.consist.length);
    uint64_t turn = asker->blockers[0].turn < asker->request.wanted_turn
                        ? asker->blockers[0].turn
                        : asker->request.wanted_turn;
    Wish wish = {other->traffic.booked_s + room, turn};
    bool just_refused = train_is_refused(other) && other->motion.speed == 0 &&
                        railway->tick < other->traffic.refusal.retry_tick;
    if (!just_refused && ask(negotiation, other, wish, asker->depth + 1) == ANSWER_BOOKED) {
        let_first_waiter_ask(asker, other);
        return MOVED;
    }
    party_set(negotiation, other->id, PARTY_STUCK);
    return FOUND_STUCK;
}

/* A train that others cannot pass anyway may as well wait right behind the one in its way. */
static bool close_up(Asker *asker) {
    if (asker->blocker_count == 0 || !asker->exposed || train_is_stored(asker->train) ||
        is_opposed(asker))
        return false;
    const Train *ahead = railway_train(asker->negotiation->railway, asker->blockers[0].train);
    if (asker->request.goal != GOAL_PASSING_PLACE || (!asker->blockers[0].queued && ahead->active))
        return false;
    PlanRequest request = asker->request;
    request.goal = GOAL_BERTH;
    request.detours = false;
    Plan plan = negotiation_search(asker->negotiation, asker->train, request);
    return plan.kind == PLAN_OPEN && book(asker->negotiation, plan);
}

/* A train hangs back from a signal at which it would foul other lines. But if it has to wait there
 * indefinitely, and no other train is bound that way, it stops where the player meant it to. */
static bool draw_up_to_signal(Asker *asker) {
    Negotiation *negotiation = asker->negotiation;
    const Railway *railway = negotiation->railway;
    Train *train = asker->train;
    if (!railway_has_signals(railway) || asker->blocker_count == 0 || train_is_stored(train) ||
        !train_is_scheduled(train))
        return false;
    const Train *ahead = railway_train(railway, asker->blockers[0].train);
    if (ahead->motion.speed > 0 || train_movable_from(railway, ahead) < INFINITY) return false;
    PlanRequest request = asker->request;
    request.goal = GOAL_ANYWHERE;
    request.wanted_s = INFINITY;
    request.detours = false;
    Plan plan = negotiation_search(negotiation, train, request);
    if (plan.kind != PLAN_OPEN) return false;
    const Probe *end = search_probe(&negotiation->search, plan.end);
    bool is_near = end->s < train->traffic.booked_s + train->stock.consist.length + LONGEST_FOULING;
    return end->at_signal && is_near && !berth_holds(&end->berth, end->s) &&
           !stretch_is_wanted(railway, train, train->traffic.booked_s, end->s) &&
           book(negotiation, plan);
}

/* The train that this one would be behind on a ring that it had better keep out of, or NO_ID. */
static TrainId would_crowd(Asker *asker, Plan plan) {
    Negotiation *negotiation = asker->negotiation;
    const Train *train = asker->train;
    const Probe *end = search_probe(&negotiation->search, plan.end);
    if (end->berth.free_s < train->traffic.booked_s || end->branch != OWN_PATH ||
        !train_is_scheduled(train) || train_waited(negotiation->railway, train) > LONGEST_KEPT_OUT)
        return NO_ID;
    return ring_crowded_by(&negotiation->ring, negotiation->railway, train, end->s);
}

/* Waiting in the depot is in nobody's way, so a train comes out only if it can set off at once and
 * costs others little. The longer it has waited, the less particular it is. */
static void limit_cost_of_exit(PlanRequest *request, double waited) {
    request->most_to_start = EXIT_SECONDS + waited / 4;
    request->most_to_others = 4 * request->most_to_start;
}

void negotiation_book_exit(Negotiation *negotiation) {
    book(negotiation, negotiation->exit);
}

/* A parked train beyond one that faces this one is not what it waits for. Nor is a running train
 * beyond one that has long been stuck, or it would hide a lock. */
static void note_blockers(Asker *asker) {
    const Railway *railway = asker->negotiation->railway;
    bool past_opposed = false, past_stuck = false;
    for (uint32_t i = 0; i < asker->blocker_count && asker->in_the_way.count < MAX_BLOCKERS; i++) {
        const Blocker *blocker = &asker->blockers[i];
        const Train *other = railway_train(railway, blocker->train);
        bool is_stuck = train_refused_for(railway, other) > LONG_REFUSAL_SECONDS;
        if (other->active ? is_stuck || !past_stuck : !past_opposed)
            id_list_add(&asker->in_the_way, other->id);
        past_opposed |= other->active && blocker->opposed;
        past_stuck |= is_stuck;
    }
}

/* Every way out of its depot cost too much, so it waits for the first train that is booked there.
 */
static void note_passing_train(Asker *asker) {
    const Train *train = asker->train;
    ReservationQuery booked = {.layer = LAYER_BOOKED, .self = train->id, .body = true};
    Contact first = reservations_nearest(asker->negotiation->railway, booked,
                                         WAY(&train->route.path), train_tail_s(train), INFINITY);
    if (first.train != NO_ID) id_list_add(&asker->in_the_way, first.train);
}

static Answer ask_in_rounds(Asker *asker) {
    for (int round = 0; round < MOST_ROUNDS; round++) {
        Plan plan = find_plan(asker);
        if (plan.kind == PLAN_TOO_HARD) return ANSWER_TOO_HARD;
        TrainId crowding = plan.kind == PLAN_OPEN ? would_crowd(asker, plan) : NO_ID;
        if (crowding != NO_ID && asker->request.wanted_s > -INFINITY) {
            asker->request.wanted_s = -INFINITY;
            continue;
        }
        if (crowding != NO_ID) {
            asker->in_the_way.count = 0;
            asker->blockers[0] = (Blocker){.train = crowding, .queued = true};
            asker->blocker_count = 1;
            id_list_add(&asker->in_the_way, crowding);
            return ANSWER_REFUSED;
        }
        if (plan.kind == PLAN_OPEN) {
            if (book(asker->negotiation, plan)) return ANSWER_BOOKED;
            asker->request.detours = false;
            continue;
        }
        Reply reply = ask_blockers(asker);
        if (reply == MOVED) continue;
        note_blockers(asker);
        if (reply == NO_NEWS) break;
    }
    return close_up(asker) || draw_up_to_signal(asker) ? ANSWER_BOOKED : ANSWER_REFUSED;
}

static Answer ask(Negotiation *negotiation, Train *train, Wish wish, uint32_t depth) {
    Railway *railway = negotiation->railway;
    TrainId in_the_way[MAX_BLOCKERS];
    PlanRequest request =
        plan_request(train_is_driven(train) ? GOAL_ANYWHERE : GOAL_PASSING_PLACE, price_of_waiting);
    request.wanted_s = wish.s;
    request.wanted_turn = wish.turn;
    request.detours = train_is_scheduled(train);
    request.asked = depth > 0;
    if (train_is_stored(train)) limit_cost_of_exit(&request, train_waited(railway, train));
    Asker asker = {.negotiation = negotiation,
                   .train = train,
                   .request = request,
                   .depth = depth,
                   .in_the_way = {in_the_way, 0, MAX_BLOCKERS},
                   .retry_after =
                       clamp(train_refused_for(railway, train) / 4, SOONEST_RETRY, LATEST_RETRY)};
    party_set(negotiation, train->id, PARTY_ASKING);
    Answer answer = ask_in_rounds(&asker);
    party_set(negotiation, train->id, PARTY_FREE);
    if (answer != ANSWER_REFUSED) return answer;
    bool queued =
        asker.in_the_way.count == 1 && asker.blocker_count > 0 && asker.blockers[0].queued;
    if (train_is_stored(train) && asker.in_the_way.count == 0) note_passing_train(&asker);
    train_refuse(railway, train, in_the_way, asker.in_the_way.count, queued, asker.retry_after);
    return answer;
}

Answer negotiate(Negotiation *negotiation, Train *train, double wanted_s) {
    return ask(negotiation, train, (Wish){wanted_s, LAST_TURN}, 0);
}

bool negotiate_next_berth(Negotiation *negotiation, Train *train) {
    PlanRequest request =
        plan_request(train_is_driven(train) ? GOAL_ANYWHERE : GOAL_BERTH, price_of_waiting);
    Plan plan = negotiation_search(negotiation, train, request);
    return plan.kind == PLAN_OPEN && book(negotiation, plan);
}

void negotiation_free(Negotiation *negotiation) {
    plan_search_free(&negotiation->search);
    proposal_free(&negotiation->proposal);
    ring_walk_free(&negotiation->ring);
    table_free(&negotiation->parties);
    ARRAY_FREE(&negotiation->keep_clear);
}
