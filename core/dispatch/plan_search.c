#include "core/dispatch/plan_search.h"

#include "core/dispatch/detours.h"
#include "core/dispatch/moves.h"
#include "core/dispatch/rules.h"

/* A choice of ways is judged by what lies this far ahead, though less is booked. */
#define LOOK_SECONDS 120.0
/* A shorter wait is not worth looking for a detour. */
#define TRIFLING_SECONDS 6.0
/* Detours are sought this far beyond where the search has been, and cost at most this much. */
#define CORRIDOR_BEYOND 6000.0
#define MOST_DETOUR 30000.0
/* What standing aside costs where others cannot pass, across other lines, or with no known way on.
 */
#define NOT_PASSING_SECONDS 90.0
#define FOULING_SECONDS 300.0
#define LOST_SECONDS 600.0

/* A search that has taken this much work hurries, and more so each time that it has again. */
enum { UNHURRIED_WORK = 4000, LEAST_WORK_FOR_DETOURS = 256 };
#define FIRST_HURRY 0.1
#define MOST_HURRY 1.5

/* Where a plan may end */

static bool is_at_passing_place(PlanSearch *search, uint32_t index) {
    Probe *probe = search_probe(search, index);
    const Track *track = network_track(search->rules.network, probe->head.track);
    if (!berth_holds(&probe->berth, probe->s)) return probe->halts && track->one_way;
    if (track->preferred == opposite(probe->head.direction) && !probe->halts &&
        probe->parent != NO_ID)
        return false;
    bool turns = probe_reverses(search, index);
    if (turns || probe->passing == UNTESTED) {
        Place head = probe->head;
        if (turns) head.direction = opposite(head.direction);
        bool passing = is_passing_place(&search->passing, search->railway, &search->rules,
                                        search->request.train->id, head);
        if (turns) return passing;
        probe->passing = passing ? IS_PASSING : NOT_PASSING;
    }
    return probe->passing == IS_PASSING;
}

bool plan_starts_at_passing_place(PlanSearch *search) {
    return is_at_passing_place(search, 0);
}

static bool is_at_path_end(const PlanSearch *search, const Probe *probe) {
    return probe->onto == OWN_PATH &&
           probe->s > way_end_s(branch_way(search, OWN_PATH)) - SAME_PLACE &&
           branch_cue(search, OWN_PATH, probe->next_cue) == NULL;
}

/* Whether the train could stand at the probe for ever, as far as other trains' turns go. */
static bool could_stay(PlanSearch *search, uint32_t index) {
    const Probe *probe = search_probe(search, index);
    if (!probe->stands || probe->s < search->request.least_s) return false;
    return probe->enters_depot || probe->followed_to_s == -INFINITY ||
           probe->followed_to_s <= probe_tail_s(search, index);
}

static bool may_end(PlanSearch *search, uint32_t index) {
    if (!could_stay(search, index)) return false;
    const Probe *probe = search_probe(search, index);
    if (probe->must_end || search->request.goal == GOAL_ANYWHERE) return true;
    /* A train that takes the right of way has to end nearer its goal than it began. */
    if (search->request.forced && !probe->halts &&
        probe->s - probe->detour < search->request.train->traffic.booked_s + search->length / 2)
        return false;
    if (search->request.goal == GOAL_BERTH)
        return probe->halts || probe->at_signal || berth_holds(&probe->berth, probe->s) ||
               is_at_path_end(search, probe);
    const Cue *cue = branch_cue(search, probe->onto, probe->next_cue);
    bool shunting =
        !probe->halts && cue && cue->kind == CUE_REVERSE && cue->s < probe->s + SAME_PLACE;
    return !shunting && is_at_passing_place(search, index);
}

static bool is_clear(PlanSearch *search, uint32_t index) {
    double tail_s = probe_tail_s(search, index), head_s = search_probe(search, index)->s;
    Way body = way_between(WAY(&probe_trace_body(search, index)->spans), tail_s, head_s);
    Way others = search->request.keep_clear;
    search->work += body.count * others.count / 16;
    return !stretch_fouls(search->rules.network, body, tail_s, head_s, others);
}

/* Places to stand aside differ in worth, so each is offered as a finished plan with its price. */
static void offer_standing_aside(PlanSearch *search, uint32_t index) {
    if (!could_stay(search, index)) return;
    Probe end = *search_probe(search, index);
    if (!end.enters_depot && !is_clear(search, index)) return;
    /* Being chased up a dead end lets nobody past. */
    Way others = search->request.keep_clear;
    if (end.branch != OWN_PATH &&
        is_shut_in(search->rules.network, end.head, span_end(&others.items[others.count - 1])))
        return;
    if (end.branch != OWN_PATH && !end.must_end) {
        double to_go = probe_cost_to_go(search, index);
        end.detour = to_go < INFINITY
                         ? greater(0, end.route_cost + to_go - search->costs.along_path)
                         : 2 * end.route_cost + LOST_SECONDS * search->rules.max_speed;
    }
    if (end.detour > search->request.most_detour * search->rules.max_speed) return;
    if (!end.must_end && !is_at_passing_place(search, index)) {
        /* A train that cannot back away must not end up facing another. */
        if (!search->rules.can_reverse &&
            !has_way_out(&search->passing, search->railway, &search->rules,
                         search->request.train->id, end.head))
            return;
        bool clear_of_lines = end.halts || berth_holds(&end.berth, end.s);
        /* That makes the next lock harder to solve, so it is the last resort. */
        if (!clear_of_lines && search->request.most_detour < INFINITY) return;
        end.lost += clear_of_lines ? NOT_PASSING_SECONDS : FOULING_SECONDS;
    }
    end.end = index;
    end.finished = true;
    probe_offer(search, &end);
}

/* Whether going on can no longer change where the probe's plan ends. */
static bool is_settled(const PlanSearch *search, const Probe *probe) {
    if (probe->end == NO_ID) return false;
    const Probe *end = search_probe(search, probe->end);
    bool goes_far_enough = end->s >= search->request.wanted_s &&
                           !(end->turns_back && probe->reversed == end->reversed);
    return goes_far_enough || end->halts || probe->blocked != NO_ID;
}

/* The search */

static bool is_finished(const PlanSearch *search, const Probe *probe) {
    const Train *train = search->request.train;
    if (search->request.goal == GOAL_ASIDE) return false;
    if (probe->must_end) return probe->end != NO_ID;
    if (!is_settled(search, probe)) {
        /* With no other way to go, the first train in the way is all that there is to know. */
        return probe->blocked != NO_ID && !search->has_forks && !search->request.forced;
    }
    /* A detour is judged over as much of the journey as the train's own path was. */
    if (!probe->halts && probe->s - probe->detour < search->judged_s) return false;
    if (search->request.shuns_opposed) return probe->stage > 0;
    double look = LOOK_SECONDS * search->rules.max_speed + 2 * search->length;
    return !probe->chose || probe->halts ||
           probe->s - probe->detour >= train->traffic.booked_s + look;
}

static uint64_t mix(uint64_t key, uint64_t value) {
    key = (key ^ value) * 0x9e3779b97f4a7c15U;
    return key ^ key >> 29;
}

/* Of probes in one slot at one place, a dearer one is kept only if it may take a later turn. */
static bool is_worth_following(PlanSearch *search, uint32_t index) {
    const Probe *probe = search_probe(search, index);
    uint64_t key = mix(mix(probe->before, 2 * (uint64_t)probe->stage + probe->reversed), 1);
    bool ends_branch = probe->s > way_end_s(branch_way(search, probe->branch)) - SAME_PLACE;
    if (probe->junction != NO_ID && (probe->branch == OWN_PATH || ends_branch)) {
        key = mix(key, 2 * (uint64_t)probe->junction + probe->side);
    } else {
        double along = probe->s - search->request.train->traffic.booked_s;
        key = mix(mix(key, ~(uint64_t)probe->branch), (uint64_t)(along / SAME_PLACE));
    }
    uint32_t *best = table_slot(&search->best_at, key);
    if (*best != NO_ID) {
        const Probe *rival = search_probe(search, *best);
        bool comes_round = probe->branch == OWN_PATH && rival->branch == OWN_PATH &&
                           probe->s > rival->s + SAME_PLACE;
        if (!comes_round && probe->move.before <= rival->move.before &&
            probe_cost(search, probe) >= probe_cost(search, rival))
            return false;
    }
    *best = index;
    return true;
}

static void note_fork(PlanSearch *search, uint32_t index) {
    Probe *probe = search_probe(search, index);
    const Network *network = search->rules.network;
    bool may_reverse =
        search->rules.can_reverse && !network_track(network, probe->head.track)->one_way;
    bool forks = may_reverse && (probe->parent == NO_ID || probe->halts);
    if (probe->junction != NO_ID) {
        const Junction *junction = network_junction(network, probe->junction);
        bool facing = junction->sides[probe->side].count > 1;
        probe->chose |= facing && !is_settled(search, probe);
        forks |= facing || (may_reverse && junction_is_turnout(junction));
    }
    if (search->request.goal == GOAL_ASIDE) forks |= probe->parent == NO_ID || probe->halts;
    if (!forks || probe->must_end || probe->onto != OWN_PATH) return;
    ARRAY_PUSH(&search->forks, index);
    search->has_forks = true;
}

/* False if a better probe has been there. */
static bool test_probe(PlanSearch *search, uint32_t index) {
    if (!is_worth_following(search, index)) return false;
    Probe *probe = search_probe(search, index);
    probe->tested = true;
    if (search->request.goal == GOAL_ASIDE) {
        offer_standing_aside(search, index);
    } else if (!is_settled(search, probe) && may_end(search, index)) {
        probe->end = index;
        probe->turns_back = probe->branch != OWN_PATH && probe_would_be_sent_back(search, index);
    }
    if (search->request.detours) note_fork(search, index);
    return true;
}

static bool has_gone_round(const PlanSearch *search, const Probe *probe) {
    return search->request.goal != GOAL_BERTH &&
           probe->stage > search->request.train->orders.schedule.orders.count + 1;
}

/* Returns the cheapest finished probe, or NO_ID. */
static uint32_t follow_probes(PlanSearch *search, bool branching) {
    uint64_t hurry_at = plan_search_work(search) + UNHURRIED_WORK;
    for (uint32_t index; plan_search_work(search) < search->request.work_limit &&
                         (index = probe_take(search)) != NO_ID;) {
        search->work++;
        if (plan_search_work(search) > hurry_at && search->request.goal != GOAL_ASIDE &&
            search->hurry < MOST_HURRY) {
            probes_hurry(search, greater(FIRST_HURRY, 2 * search->hurry));
            hurry_at += UNHURRIED_WORK;
        }
        if (search_probe(search, index)->finished) return index;
        bool fresh = !search_probe(search, index)->tested;
        if (fresh && !test_probe(search, index)) continue;
        const Probe *probe = search_probe(search, index);
        if (is_finished(search, probe)) return index;
        if (probe->must_end) continue;
        bool on_path = probe->onto == OWN_PATH, settled = is_settled(search, probe);
        bool past_costs = branching && probe->stage >= search->costs.targets.stages.count;
        bool ends = on_path && has_gone_round(search, probe);
        if (ends || !probe_run_on(search, index, settled)) {
            if (on_path && search->request.goal != GOAL_ASIDE && (!branching || settled))
                return index;
            if (!on_path && settled && past_costs) return index;
            if (!on_path) probe_branch_out(search, index);
        }
        for (; branching && search->forks.count > 0; search->forks.count--)
            probe_branch_out(search, ARRAY_LAST(&search->forks));
    }
    return NO_ID;
}

static void find_cost_to_go(PlanSearch *search, double slack) {
    const Train *train = search->request.train;
    const Probe *start = search_probe(search, 0);
    double to_s = greater(start->s, search->request.wanted_s);
    ARRAY_EACH (const Probe, probe, &search->probes) to_s = greater(to_s, probe->s);
    Corridor corridor = {start->s, to_s + CORRIDOR_BEYOND, start->next_cue, start->reversed,
                         lesser(slack, MOST_DETOUR)};
    cost_to_go_find(&search->costs, search->railway, train, &search->rules, corridor);
}

/* Returns a finished probe that is cheaper than `own`, or else `own`. */
static uint32_t try_detours(PlanSearch *search, uint32_t own) {
    if (own != NO_ID) {
        search->bound = probe_cost(search, search_probe(search, own));
        search->judged_s = search_probe(search, own)->s;
        search->wait_is_sure =
            search_probe(search, own)->stuck_cost == 0 && !search->request.forced;
    }
    probes_hurry(search, 0);
    double seconds = lesser(detour_within(search, search->bound), search->request.most_detour);
    find_cost_to_go(search, seconds * search->rules.max_speed);
    for (; search->forks.count > 0; search->forks.count--)
        probe_branch_out(search, ARRAY_LAST(&search->forks));
    uint32_t other = follow_probes(search, true);
    return other != NO_ID ? other : own;
}

static void begin(PlanSearch *search, const Railway *railway, PlanRequest request) {
    search->railway = railway;
    search->request = request;
    search->rules = train_rules(railway, request.train, NULL);
    const Performance *performance = &request.train->stock.performance;
    search->stopping_cost = performance->max_speed * performance->max_speed / 2 *
                            (1 / performance->acceleration + 1 / performance->braking);
    search->rules.reversal_cost += search->stopping_cost;
    search->length = 1.01 * request.train->stock.consist.length;
    search->bound = INFINITY;
    search->judged_s = -INFINITY;
    search->hurry = 0;
    search->has_forks = search->wait_is_sure = false;
    search->probes.count = search->branches.count = search->spans.count = search->cues.count = 0;
    search->open.count = search->forks.count = 0;
    table_clear(&search->best_at);
    slots_forget_forecasts(&search->slots);
    ARRAY_PUSH(&search->branches, (Branch){.junction = NO_ID});
    Probe start = probe_at_start(search);
    start.tested = true;
    if (train_is_stored(request.train) && !probe_enter_track(search, &start)) return;
    probe_offer(search, &start);
    if (request.detours) note_fork(search, 0);
}

static Plan plan_of(const PlanSearch *search, uint32_t last) {
    if (last == NO_ID) {
        bool spent = plan_search_work(search) >= search->request.work_limit;
        return (Plan){spent ? PLAN_TOO_HARD : PLAN_NONE, NO_ID};
    }
    const Probe *probe = search_probe(search, last);
    if (probe->end != NO_ID) {
        bool open = search_probe(search, probe->end)->blocked == NO_ID;
        return (Plan){open ? PLAN_OPEN : PLAN_BLOCKED, probe->end};
    }
    bool endless = has_gone_round(search, probe) || is_at_path_end(search, probe);
    return (Plan){endless ? PLAN_ENDLESS : PLAN_BLOCKED, last};
}

Plan plan_search(PlanSearch *search, const Railway *railway, PlanRequest request) {
    begin(search, railway, request);
    if (request.goal == GOAL_ASIDE) {
        find_cost_to_go(search, request.most_detour * search->rules.max_speed);
        return plan_of(search, follow_probes(search, true));
    }
    uint32_t last = follow_probes(search, false);
    Plan plan = plan_of(search, last);
    bool waits = last == NO_ID || probe_cost(search, search_probe(search, last)) > TRIFLING_SECONDS;
    if (!waits || search->forks.count == 0 || plan.kind == PLAN_ENDLESS ||
        plan.kind == PLAN_TOO_HARD)
        return plan;
    if (plan_search_work(search) + LEAST_WORK_FOR_DETOURS > request.work_limit)
        return plan.kind == PLAN_OPEN ? plan : (Plan){PLAN_TOO_HARD, NO_ID};
    return plan_of(search, try_detours(search, last));
}

uint32_t plan_blockers(PlanSearch *search, Plan plan, Blocker *blockers) {
    probe_chain(search, plan.end, -INFINITY);
    uint32_t count = 0;
    double start_s = search_probe(search, 0)->s, run = 0;
    ARRAY_EACH (const uint32_t, index, &search->chain) {
        const Probe *probe = search_probe(search, *index);
        const Probe *parent = search_probe(search, probe->parent);
        if (probe->blocker != NO_ID && count < MAX_BLOCKERS) {
            bool queued = !probe->opposed && parent->berth.free_s < start_s &&
                          probe->reversed == search_probe(search, 0)->reversed;
            blockers[count++] =
                (Blocker){probe->blocker, probe->opposed, queued, probe->move.before,
                          search_probe(search, 0)->move.ready + run};
        }
        run += parent->dwell + probe->move.run - (parent->stands ? 0 : parent->move.run);
    }
    return count;
}
