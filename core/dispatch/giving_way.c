#include "core/dispatch/giving_way.h"

#include "core/traffic/waiting.h"

/* What it is taken to cost that a train has to stand aside, or the first train has to. */
#define ASIDE_SECONDS 60.0
#define FIRST_ASIDE_SECONDS 200.0
/* A train that is not free to move by then is treated as parked. */
#define LONGEST_WAIT 600.0
enum { MOST_DEPTH = 64, MOST_ROUNDS = 10, MOST_FIRST_ASIDE = 3 };

static uint32_t plans_of(const Negotiation *negotiation, TrainId train) {
    uint32_t count = 0;
    ARRAY_EACH (const ProposedPlan, plan, &negotiation->proposal.plans)
        count += plan->train == train;
    return count;
}

static double price_of_moving(void *context, const Train *blocker) {
    Negotiation *negotiation = context;
    const Railway *railway = negotiation->railway;
    negotiation->inconclusive |=
        blocker->active && (!train_is_refused(blocker) || blocker->motion.speed > 0);
    double movable = train_movable_from(railway, blocker);
    if (movable > railway_seconds(railway) + LONGEST_WAIT &&
        plans_of(negotiation, blocker->id) == 0)
        return INFINITY;
    Party party = party_of(negotiation, blocker->id);
    if (movable == INFINITY || party == PARTY_STUCK) return INFINITY;
    if (party == PARTY_FREE) return ASIDE_SECONDS;
    bool may_step_back =
        blocker == negotiation->first && plans_of(negotiation, blocker->id) < MOST_FIRST_ASIDE;
    return may_step_back ? FIRST_ASIDE_SECONDS : INFINITY;
}

static PlanRequest forced_request(const Negotiation *negotiation, Goal goal) {
    PlanRequest request = plan_request(goal, price_of_moving);
    request.detours = request.asked = request.forced = true;
    request.most_detour = negotiation->most_detour;
    return request;
}

/* The ways from `first_span` on are those of the trains that wait for this one to stand aside. */
typedef struct {
    uint32_t first_span, depth;
} Duty;

static bool stand_aside(Negotiation *negotiation, Train *train, Duty duty);

static Way ways_from(const Negotiation *negotiation, uint32_t first_span) {
    const Spans *spans = &negotiation->keep_clear;
    return (Way){ARRAY_FROM(spans, first_span), spans->count - first_span};
}

static bool rests_on(const Network *network, const Train *train, Way ways) {
    return !train_enters_depot(train) &&
           stretch_fouls(network, WAY(&train->route.path), train->traffic.booked_tail_s,
                         train->traffic.booked_s, ways);
}

/* Has the blockers of the latest plan stand aside. If one cannot, it is marked and none has moved.
 */
static bool clear_way(Negotiation *negotiation, Plan plan, Duty duty) {
    PlanSearch *search = &negotiation->search;
    Blocker blockers[MAX_BLOCKERS];
    uint32_t count = plan_blockers(search, plan, blockers);
    uint32_t own_span = negotiation->keep_clear.count, plans = negotiation->proposal.plans.count;
    const Course *way = probe_trace(search, plan.end, search->request.train->traffic.booked_tail_s);
    ARRAY_EACH (const Span, span, &way->spans) ARRAY_PUSH(&negotiation->keep_clear, *span);

    for (uint32_t i = 0; i < count; i++) {
        Train *other = railway_train(negotiation->railway, blockers[i].train);
        Duty its = {other == negotiation->first ? own_span : duty.first_span, duty.depth + 1};
        if (!rests_on(&negotiation->railway->network, other, ways_from(negotiation, own_span)) ||
            stand_aside(negotiation, other, its))
            continue;
        proposal_withdraw(&negotiation->proposal, negotiation->railway, plans);
        party_set(negotiation, other->id, PARTY_STUCK);
        break;
    }
    negotiation->keep_clear.count = own_span;
    return count > 0;
}

static bool stand_aside(Negotiation *negotiation, Train *train, Duty duty) {
    if (duty.depth > MOST_DEPTH || train_movable_from(negotiation->railway, train) == INFINITY)
        return false;
    Party before = party_of(negotiation, train->id);
    party_set(negotiation, train->id, PARTY_ASKING);
    bool moved = false;
    for (int round = 0; round < MOST_ROUNDS; round++) {
        PlanRequest request = forced_request(negotiation, GOAL_ASIDE);
        request.keep_clear = ways_from(negotiation, duty.first_span);
        Plan plan = negotiation_search(negotiation, train, request);
        moved = plan.kind == PLAN_OPEN && negotiation_propose(negotiation, plan);
        if (plan.kind != PLAN_BLOCKED || !clear_way(negotiation, plan, duty)) break;
    }
    party_set(negotiation, train->id, before);
    return moved;
}

static bool take_right_of_way(Negotiation *negotiation, Train *train) {
    bool driven = train_is_driven(train);
    PlanRequest request = forced_request(negotiation, driven ? GOAL_ANYWHERE : GOAL_PASSING_PLACE);
    request.detours = !driven;
    /* How near its next order the train must get. Having stood aside, it has to do better than
     * get back to where it was. */
    double most_left = driven ? 0 : INFINITY,
           order_s = train_next_order_s(train, train->traffic.booked_s);
    party_set(negotiation, train->id, PARTY_ASKING);
    for (int round = 0; round < MOST_ROUNDS; round++) {
        request.least_s = train_next_order_s(train, train->traffic.booked_s) - most_left -
                          stand_off(&negotiation->railway->network);
        request.wanted_s = request.least_s;
        Plan plan = negotiation_search(negotiation, train, request);
        if (plan.kind == PLAN_ENDLESS && request.goal == GOAL_PASSING_PLACE) {
            request.goal = GOAL_BERTH;
            most_left = 0;
        } else if (plan.kind == PLAN_OPEN) {
            if (!negotiation_propose(negotiation, plan)) break;
            proposal_confirm(&negotiation->proposal, negotiation->railway);
            return true;
        } else if (plan.kind == PLAN_BLOCKED) {
            double left = greater(0, order_s - search_probe(&negotiation->search, plan.end)->s);
            bool had_moved = plans_of(negotiation, train->id) > 0;
            if (!clear_way(negotiation, plan, (Duty){0, 0})) break;
            if (!had_moved && plans_of(negotiation, train->id) > 0)
                most_left = lesser(most_left, left);
        } else {
            break;
        }
    }
    proposal_withdraw(&negotiation->proposal, negotiation->railway, 0);
    return false;
}

bool force_way(Negotiation *negotiation, Train *train, double most_detour) {
    /* The first way out that is found is taken, so those with short detours are tried first. */
    static const double detours[] = {20, 50, 125, 300, INFINITY};
    uint64_t work_limit = negotiation->work_limit;
    negotiation->inconclusive = false;
    for (size_t i = 0; i < COUNT_OF(detours); i++) {
        uint64_t spent = negotiation_work(negotiation);
        if (spent >= work_limit) break;
        negotiation->work_limit = spent + (work_limit - spent) / (COUNT_OF(detours) - i);
        negotiation->most_detour = lesser(detours[i], most_detour);
        table_clear(&negotiation->parties);
        if (take_right_of_way(negotiation, train)) return true;
        if (detours[i] >= most_detour) break;
    }
    negotiation->inconclusive |= negotiation_work(negotiation) >= work_limit;
    return false;
}
