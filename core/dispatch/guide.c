#include "core/dispatch/guide.h"

#define MAX_GOALS 64
#define MAX_ROUTE_TURNOUTS 64
/* Turnouts grown from the route: this many, and as many again for each one on it. */
#define GROWTH 64
#define GROWTH_PER_TURNOUT 6
#define MAX_PLAIN_JOINS 4096

/* A side of a turnout. */
typedef uint64_t Node;

static Node node_of(JunctionId junction, uint8_t side) {
    return (Node)junction << 1 | side;
}

static uint64_t cost_key(const Board *board, const Errand *errand, Node node) {
    return (uint64_t)(errand - board->errands.items) << 34 | node;
}

static double known_cost(const Board *board, const Errand *errand, Node node) {
    uint32_t index = table_find(&board->cost_of, cost_key(board, errand, node));
    return index == NO_ID ? INFINITY : board->costs.items[index];
}

static void offer(Board *board, const Errand *errand, Node node, double cost) {
    uint32_t *index = table_slot(&board->cost_of, cost_key(board, errand, node));
    if (*index == NO_ID) {
        *index = board->costs.count;
        ARRAY_PUSH(&board->costs, INFINITY);
    }
    if (cost > board->costs.items[*index] - 1) return;
    board->costs.items[*index] = cost;
    ARRAY_PUSH(&board->frontier, node);
}

static double span_cost(const Rules *rules, const Span *span) {
    if (!rules_allow(rules, span)) return INFINITY;
    return rules_span_cost(rules, span, false) + rules_span_toll(rules, span);
}

/* Walks against the traffic to the turnout that it would come from. */
static void offer_upstream(Board *board, const Errand *errand, const Rules *rules, Stride back,
                           double cost) {
    JunctionId first = back.junction;
    for (int i = 0; i < MAX_PLAIN_JOINS && cost < INFINITY; i++) {
        if (i > 0 && back.junction == first) return; /* a ring with no turnout */
        Span span = span_reversed(&back.span);
        cost += span_cost(rules, &span);
        board->nodes++;
        if (stride_carry_on(rules->network, &back)) continue;
        if (cost < INFINITY &&
            junction_is_turnout(network_junction(rules->network, back.junction))) {
            offer(board, errand, node_of(back.junction, !back.side), cost);
        }
        return;
    }
}

/* Whether a train could run out along the leg, and on, for `length`. */
static bool has_room(Board *board, const Rules *rules, const Legs *legs, double length,
                     int *budget) {
    ARRAY_EACH (const Leg, leg, legs) {
        Stride stride = stride_along(leg);
        if (--*budget < 0 || network_track(rules->network, leg->track)->one_way) continue;
        double left = length - span_length(&stride.span);
        if (left <= 0 ||
            has_room(board, rules, stride_exits(rules->network, &stride), left, budget))
            return true;
    }
    return false;
}

static void grow_from(Board *board, const Errand *errand, const Rules *rules, Node node) {
    JunctionId id = (JunctionId)(node >> 1);
    uint8_t entry_side = !(node & 1);
    const Legs *entries = &network_junction(rules->network, id)->sides[entry_side];
    double cost = known_cost(board, errand, node), length = rules->consist->length + TURN_MARGIN;
    ARRAY_EACH (const Leg, leg, entries)
        offer_upstream(board, errand, rules, stride_along(leg), cost);
    int budget = 64;
    if (rules->can_reverse && has_room(board, rules, entries, length, &budget)) {
        offer(board, errand, node_of(id, entry_side), cost + length + rules->reversal_cost);
    }
}

static void list_goals(Board *board, Errand *errand, const Train *train, const Rules *rules) {
    Targets *targets = &board->targets;
    targets_clear(targets);
    targets_add(targets, &board->railway->stops, rules,
                &train->orders.schedule.orders.items[errand->cue.order], 0);
    Place planned = way_place(WAY(&train->route.path), errand->cue.s);
    errand->goals.first = board->goals.count;
    ARRAY_EACH (const Target, target, &targets->all) {
        /* The cost after a waypoint is known only for the way that the route passes it. */
        bool usable = errand->cue.kind == CUE_HALT || target->entry.direction == planned.direction;
        if (!usable || (errand->goals.count >= MAX_GOALS && target->stop != errand->cue.stop))
            continue;
        Range approach = {board->spans.count, target->span_count};
        for (uint32_t i = 0; i < approach.count; i++) {
            ARRAY_PUSH(&board->spans, targets->approaches.items[target->first_span + i]);
        }
        ARRAY_PUSH(&board->goals, (Goal){target->stop, target->entry, approach});
        errand->goals.count++;
    }
    board->nodes += targets->all.count;
}

static double goal_cost(const Board *board, const Errand *errand, const Rules *rules,
                        const Goal *goal) {
    Way approach = board_way(board, goal->approach);
    return rules_way_cost(rules, approach, 0, way_end_s(approach), false) +
           rules_toll(rules, approach, 0, way_end_s(approach)) + errand->cost_after;
}

/* Costs here leave out pushing, so that they do not depend on which end of the train leads. */
static Rules plain_rules(const Board *board, ActorId actor) {
    Rules rules = board_rules(board, actor);
    rules.rate[0] = rules.rate[1] = 1;
    return rules;
}

static void seed_from_route(Board *board, const Errand *errand, const Train *train,
                            const Rules *rules) {
    Way path = WAY(&train->route.path);
    double s = errand->from_s;
    double cost =
        errand->cost_after + route_cost(rules, path, &train->route.cues, s, errand->cue.s, false);
    Passages passages = passages_begin(rules->network, path, s, errand->cue.s);
    Passage passage;
    for (int i = 0; i < MAX_ROUTE_TURNOUTS && passages_next(&passages, &passage); i++) {
        if (train_skips(train, passage.s)) continue;
        cost -= route_cost(rules, path, &train->route.cues, s, passage.s, false);
        s = passage.s;
        offer(board, errand, node_of(passage.junction, passage.side), greater(cost, 0));
    }
    board->nodes += path.count / 4;
}

static void survey_errand(Board *board, ActorId actor, Errand *errand) {
    const Train *train = board_actor(board, actor)->train;
    Rules rules = plain_rules(board, actor);
    if (errand->cue.kind == CUE_VIA) {
        const Cue *halt = train->route.cues.items;
        while (halt < &ARRAY_LAST(&train->route.cues) &&
               (halt->s < errand->cue.s || halt->kind != CUE_HALT))
            halt++;
        errand->cost_after = route_cost(&rules, WAY(&train->route.path), &train->route.cues,
                                        errand->cue.s, halt->s, false);
    }
    list_goals(board, errand, train, &rules);
    board->frontier.count = 0;
    seed_from_route(board, errand, train, &rules);
    for (uint32_t i = 0; i < errand->goals.count; i++) {
        const Goal *goal = &board->goals.items[errand->goals.first + i];
        Place back = {goal->entry.track, opposite(goal->entry.direction), goal->entry.at};
        offer_upstream(board, errand, &rules, stride_from(rules.network, back),
                       goal_cost(board, errand, &rules, goal));
    }
    uint32_t limit = GROWTH + GROWTH_PER_TURNOUT * board->frontier.count;
    for (uint32_t i = 0; i < board->frontier.count && i < limit; i++) {
        grow_from(board, errand, &rules, board->frontier.items[i]);
    }
    errand->guided = true;
}

const Errand *guide_errand(Board *board, ActorId actor, uint32_t errand) {
    Errand *found = board_errand(board, actor, errand);
    if (found && !found->guided) survey_errand(board, actor, found);
    return found;
}

double guide_from_turnout(Board *board, ActorId actor, uint32_t errand, JunctionId junction,
                          uint8_t side) {
    const Errand *guided = guide_errand(board, actor, errand);
    return guided ? known_cost(board, guided, node_of(junction, side)) : INFINITY;
}

const Goal *guide_goal_on(const Board *board, const Errand *errand, const Span *span,
                          double *offset) {
    const Goal *first = NULL;
    for (uint32_t i = 0; i < errand->goals.count; i++) {
        const Goal *goal = &board->goals.items[errand->goals.first + i];
        double along = span_offset_of(span, goal->entry);
        if (along < 0 || (first && along >= *offset)) continue;
        first = goal;
        *offset = along;
    }
    return first;
}

static double cost_from_place(Board *board, const Errand *errand, const Rules *rules, Place place) {
    double cost = 0, offset = 0;
    Stride stride = stride_from(rules->network, place);
    JunctionId first = stride.junction;
    for (int i = 0; i < MAX_PLAIN_JOINS && cost < INFINITY; i++) {
        board->nodes++;
        const Goal *goal = guide_goal_on(board, errand, &stride.span, &offset);
        if (goal) {
            Span lead_in = span_clip(&stride.span, 0, offset);
            return cost + span_cost(rules, &lead_in) + goal_cost(board, errand, rules, goal);
        }
        if (i > 0 && stride.junction == first) break; /* a ring with no turnout */
        cost += span_cost(rules, &stride.span);
        if (!stride_carry_on(rules->network, &stride)) {
            return cost + known_cost(board, errand, node_of(stride.junction, stride.side));
        }
    }
    return INFINITY;
}

double guide_from_stand(Board *board, StandId id) {
    Stand stand = *board_stand(board, id);
    if (stand.to_go >= 0) return stand.to_go;
    const Errand *errand = guide_errand(board, stand.actor, stand.errand);
    if (errand == NULL) return 0;
    Rules rules = plain_rules(board, stand.actor);
    Way body = board_way(board, stand.body);
    double cost = cost_from_place(board, errand, &rules, span_end(&body.items[body.count - 1]));
    if (rules.can_reverse && way_allows(rules.network, body, -INFINITY, INFINITY, true)) {
        Span last_car = span_reversed(&body.items[0]);
        cost = lesser(cost, rules.reversal_cost +
                                cost_from_place(board, errand, &rules, span_end(&last_car)));
    }
    /* A train that queues within the approach to its stop is past the goal's entry. */
    bool approaching = errand->cue.s - stand.plan_s < rules.consist->length;
    if (stand.plan_s < INFINITY && (cost == INFINITY || approaching)) {
        const Train *train = board_actor(board, stand.actor)->train;
        cost = errand->cost_after + route_cost(&rules, WAY(&train->route.path), &train->route.cues,
                                               stand.plan_s, errand->cue.s, false);
    }
    return board_stand(board, id)->to_go = cost;
}
