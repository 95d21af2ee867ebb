#include "core/dispatch/cost_to_go.h"

#include "core/track/walk.h"

/* The way on from the first halt matters only as far as it tells platforms apart. */
#define SIGHT_PAST_HALT 5000.0
enum { MOST_NODES_A_STAGE = 12000, MOST_ROOM_NODES = 64, NODES_PER_WORK = 4 };

/* Where a stage of the path begins, and what the path has cost by there. */
typedef struct {
    Point point;
    double cost;
} StageStart;

typedef struct {
    CostToGo *costs;
    const Network *network;
    StageStart starts[MOST_STAGES];
    const Cue *last_cue; /* at which the corridor ends, or NULL */
    bool any_platform;
    double limit; /* on a stage's cost, from its start */
} Builder;

static uint64_t node_key(Node node) {
    return (uint64_t)node.stage << 34 | (uint64_t)node.junction << 2 | (uint64_t)node.side << 1 |
           node.reversed;
}

double cost_from_node(const CostToGo *costs, Node node) {
    uint32_t index = table_find(&costs->index, node_key(node));
    return index == NO_ID ? INFINITY : costs->nodes.items[index].cost;
}

double cost_from_target(const CostToGo *costs, const Target *target, bool reversed) {
    return costs->target_costs.items[2 * (target - costs->targets.all.items) + reversed];
}

double cost_from_place(const CostToGo *costs, Place head, uint32_t stage, bool reversed) {
    const Rules *rules = costs->rules;
    const Targets *targets = &costs->targets;
    Stride stride = stride_from(rules->network, head);
    if (!rules_allow(rules, &stride.span)) return INFINITY;
    double cost = rules_span_cost(rules, &stride.span, reversed) +
                  cost_from_node(costs, (Node){stride.junction, stride.side, reversed, stage});
    for (uint32_t i = targets_find(targets, stage, head.track); i < targets->all.count; i++) {
        const Target *target = &targets->all.items[i];
        if (target->stage != stage || target->entry.track != head.track) break;
        double offset = span_offset_of(&stride.span, target->entry);
        if (offset < 0) continue;
        Span lead_in = span_clip(&stride.span, 0, offset);
        cost = lesser(cost, rules_span_cost(rules, &lead_in, reversed) +
                                cost_from_target(costs, target, reversed));
    }
    return cost;
}

static Place turned_round(Place place) {
    return (Place){place.track, opposite(place.direction), place.at};
}

double cost_reversing_at(const CostToGo *costs, const Target *target, bool reversed) {
    if (!costs->rules->can_reverse || !costs->targets.stages.items[target->stage].halts)
        return INFINITY;
    return costs->rules->reversal_cost +
           cost_from_place(costs, turned_round(target->entry), target->stage + 1, !reversed);
}

/* Along the path */

/* Notes the junctions in a stretch of the path, and adds its cost to `along_path`. */
static void follow_path(CostToGo *costs, Way path, Interval stretch, Node state) {
    const Rules *rules = costs->rules;
    Way part = way_between(path, stretch.from, stretch.to);
    for (uint32_t i = 0; i < part.count; i++) {
        Span span = span_clip(&part.items[i], stretch.from, stretch.to);
        const Track *track = network_track(rules->network, span.track);
        Interval own = span_interval(&span);
        for (uint32_t k = track_first_mark(track, own.from - SAME_PLACE);
             k < track->marks.count && track->marks.items[k].at < own.to + SAME_PLACE; k++) {
            const Mark *mark = &track->marks.items[k];
            Span before = span_clip(&span, -INFINITY, span_s(&span, mark->at));
            state.junction = mark->junction;
            state.side = mark_exit_side(mark, span.direction);
            double cost = costs->along_path + rules_span_cost(rules, &before, state.reversed);
            ARRAY_PUSH(&costs->on_path, (NodeCost){state, cost, false});
        }
        costs->along_path += rules_span_cost(rules, &span, state.reversed);
    }
}

static bool begin_stage(Builder *builder, const Railway *railway, const Train *train,
                        const Cue *from_cue, double s) {
    CostToGo *costs = builder->costs;
    const Cue *cue = from_cue;
    while (cue < ARRAY_END(&train->route.cues) && cue->kind == CUE_REVERSE) cue++;
    uint32_t stage = costs->targets.stages.count;
    if (cue == ARRAY_END(&train->route.cues) || stage == MOST_STAGES) return false;
    Place place = way_place(WAY(&train->route.path), s);
    builder->starts[stage] = (StageStart){
        track_point(network_track(builder->network, place.track), place.at), costs->along_path};
    /* A detour on the way to couple keeps to the end that the planner chose. */
    Meeting meeting = {cue->order, way_place(WAY(&train->route.path), cue->s)};
    Rules rules = *costs->rules;
    rules.meetings = &(Meetings){&meeting, 1, 1};
    return targets_add(&costs->targets, &railway->stops, &rules,
                       &train->orders.schedule.orders.items[cue->order], cue->order);
}

/* Sets the stages, and `on_path` with the costs from the start. */
static void follow_corridor(Builder *builder, const Railway *railway, const Train *train,
                            Corridor corridor) {
    CostToGo *costs = builder->costs;
    const Cue *cue = ARRAY_FROM(&train->route.cues, corridor.first_cue);
    Node state = {.reversed = corridor.reversed};
    double s = corridor.from_s;
    uint32_t halts = 0;
    for (bool more = begin_stage(builder, railway, train, cue, s); more; cue++) {
        follow_path(costs, WAY(&train->route.path), (Interval){s, lesser(cue->s, corridor.to_s)},
                    state);
        builder->last_cue = NULL;
        if (cue->s > corridor.to_s) return;
        s = cue->s + cue->retrace;
        if (cue->kind == CUE_REVERSE) {
            state.reversed = !state.reversed;
            costs->along_path += costs->rules->reversal_cost;
            continue;
        }
        builder->last_cue = cue;
        builder->any_platform = cue + 1 == ARRAY_END(&train->route.cues) && halts == 0;
        if (cue->kind == CUE_HALT && halts++ == 0) corridor.to_s = s + SIGHT_PAST_HALT;
        state.stage++;
        more = begin_stage(builder, railway, train, cue + 1, s);
    }
}

/* Back from the end */

static void offer(Builder *builder, Node node, double cost) {
    CostToGo *costs = builder->costs;
    Point point = network_junction(builder->network, node.junction)->pose.point;
    Point start = builder->starts[node.stage].point;
    double x = point.x - start.x, y = point.y - start.y, bound = cost + sqrt(x * x + y * y);
    if (bound > builder->limit) return;
    uint32_t *index = table_slot(&costs->index, node_key(node));
    if (*index == NO_ID) {
        *index = costs->nodes.count;
        ARRAY_PUSH(&costs->nodes, (NodeCost){node, INFINITY, false});
    }
    if (cost >= costs->nodes.items[*index].cost) return;
    costs->nodes.items[*index].cost = cost;
    heap_push(&costs->open, bound, *index);
}

/* `back` leads away from a node, against the way that the train would come to it. */
static void offer_behind(Builder *builder, Stride back, Node node, double cost) {
    const Rules *rules = builder->costs->rules;
    Span span = span_reversed(&back.span);
    if (!rules_allow(rules, &span)) return;
    offer(builder, (Node){back.junction, !back.side, node.reversed, node.stage},
          cost + rules_span_cost(rules, &span, node.reversed));
}

static double cost_after(const Builder *builder, const Target *target, bool reversed) {
    const CostToGo *costs = builder->costs;
    if (target->stage + 1 == costs->targets.stages.count) {
        bool ends_here =
            builder->last_cue && (builder->any_platform || target->stop == builder->last_cue->stop);
        return ends_here ? 0 : INFINITY;
    }
    Way approach = target_approach(&costs->targets, target);
    Place head = span_end(&approach.items[approach.count - 1]);
    return lesser(cost_from_place(costs, head, target->stage + 1, reversed),
                  cost_reversing_at(costs, target, reversed));
}

static void offer_target(Builder *builder, uint32_t index, bool reversed) {
    CostToGo *costs = builder->costs;
    const Target *target = &costs->targets.all.items[index];
    Way approach = target_approach(&costs->targets, target);
    double cost = target->penalty + cost_after(builder, target, reversed) +
                  rules_way_cost(costs->rules, approach, 0, way_end_s(approach), reversed);
    costs->target_costs.items[2 * index + reversed] = cost;
    offer_behind(builder, stride_from(builder->network, turned_round(target->entry)),
                 (Node){.reversed = reversed, .stage = target->stage}, cost);
}

/* How far a train could run on that way and come back, counting no further than `enough`. */
static double room_along(const Rules *rules, Stride stride, double enough, int *budget) {
    if (--*budget < 0 || !rules_allow_both_ways(rules, &stride.span)) return 0;
    double length = span_length(&stride.span), beyond = 0;
    ARRAY_EACH (const Leg, leg, stride_exits(rules->network, &stride)) {
        if (length + beyond >= enough) break;
        beyond = greater(beyond, room_along(rules, stride_along(leg), enough - length, budget));
    }
    return length + beyond;
}

/* Placing every bogie is slow, so it is done only where the length alone does not settle it. */
static bool has_room(CostToGo *costs, Node at, uint64_t *nodes) {
    const Rules *rules = costs->rules;
    uint32_t *known = table_slot(&costs->room, 2 * (uint64_t)at.junction + at.side);
    if (*known != NO_ID) return *known;
    double enough = MOST_STRETCH * rules->consist->length + 1, room = 0;
    int budget = MOST_ROOM_NODES;
    ARRAY_EACH (const Leg, leg, &network_junction(rules->network, at.junction)->sides[at.side]) {
        if (room < enough)
            room = greater(room, room_along(rules, stride_along(leg), enough, &budget));
    }
    *nodes += (uint64_t)(MOST_ROOM_NODES - budget);
    *known = room >= enough ||
             ((room >= rules->consist->length || budget < 0) &&
              has_room_to_reverse(&costs->scratch, rules, at.junction, at.side, nodes));
    return *known;
}

/* A train may have come to this node by running past the turnout and reversing. */
static void offer_setting_back(Builder *builder, NodeCost to, uint64_t *nodes) {
    CostToGo *costs = builder->costs;
    const Rules *rules = costs->rules;
    const Junction *junction = network_junction(builder->network, to.node.junction);
    if (!rules->can_reverse || !junction_is_turnout(junction)) return;
    Node from = {to.node.junction, !to.node.side, !to.node.reversed, to.node.stage};
    double cost = to.cost + rules->reversal_cost +
                  (rules->consist->length + SET_BACK_MARGIN) * rules->rate[from.reversed];
    if (cost >= cost_from_node(costs, from) || cost > builder->limit) return;
    if (has_room(costs, from, nodes)) offer(builder, from, cost);
}

static void find_stage(Builder *builder, uint32_t stage) {
    CostToGo *costs = builder->costs;
    costs->open.count = 0;
    ARRAY_EACH (const NodeCost, passed, &costs->on_path) {
        if (passed->node.stage == stage)
            offer(builder, passed->node, costs->along_path - passed->cost);
    }
    uint32_t end = targets_find(&costs->targets, stage + 1, 0);
    for (uint32_t i = targets_find(&costs->targets, stage, 0); i < end; i++) {
        offer_target(builder, i, false);
        if (costs->rules->can_reverse) offer_target(builder, i, true);
    }
    uint64_t nodes = 0;
    while (costs->open.count > 0 && nodes < MOST_NODES_A_STAGE) {
        NodeCost *next = &costs->nodes.items[heap_pop(&costs->open).value];
        if (next->settled) continue;
        next->settled = true;
        nodes++;
        NodeCost to = *next;
        const Junction *junction = network_junction(builder->network, to.node.junction);
        ARRAY_EACH (const Leg, leg, &junction->sides[!to.node.side])
            offer_behind(builder, stride_along(leg), to.node, to.cost);
        offer_setting_back(builder, to, &nodes);
    }
    costs->work += nodes / NODES_PER_WORK;
}

void cost_to_go_find(CostToGo *costs, const Railway *railway, const Train *train,
                     const Rules *rules, Corridor corridor) {
    costs->rules = rules;
    costs->along_path = 0;
    costs->nodes.count = costs->on_path.count = 0;
    table_clear(&costs->index);
    table_clear(&costs->room);
    targets_clear(&costs->targets);
    Builder builder = {.costs = costs, .network = &railway->network};
    follow_corridor(&builder, railway, train, corridor);
    costs->work += costs->targets.all.count + costs->on_path.count / NODES_PER_WORK;

    costs->target_costs.count = 0;
    for (uint32_t i = 0; i < 2 * costs->targets.all.count; i++)
        ARRAY_PUSH(&costs->target_costs, INFINITY);
    for (uint32_t stage = costs->targets.stages.count; stage-- > 0;) {
        builder.limit = costs->along_path - builder.starts[stage].cost + corridor.slack;
        find_stage(&builder, stage);
    }
}

void cost_to_go_free(CostToGo *costs) {
    targets_free(&costs->targets);
    ARRAY_FREE(&costs->target_costs);
    ARRAY_FREE(&costs->nodes);
    ARRAY_FREE(&costs->on_path);
    ARRAY_FREE(&costs->open);
    table_free(&costs->index);
    table_free(&costs->room);
    course_free(&costs->scratch);
}
