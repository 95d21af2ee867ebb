#include "core/dispatch/choices.h"

#include "core/dispatch/guide.h"
#include "core/dispatch/ring.h"
#include "core/route/own_tail.h"

/* A train takes another way to get past others if it costs no more than this extra. */
#define DETOUR_ALLOWANCE 400.0
#define MAX_TURNOUTS 48
#define MAX_STRIDES 2048

/* A depth-first walk from a stand to the berths round it. */
typedef struct {
    Board *board;
    StandId from;
    ActorId actor;
    Rules rules;
    bool on_route;
    double to_go; /* from the stand */
    struct {
        uint64_t node;
        double cost;
    } turnouts[MAX_TURNOUTS];
    uint32_t turnout_count, strides;
    HopId found[MAX_HOPS];
    uint32_t found_count;
} Foray;

/* One branch of it. */
typedef struct {
    BerthWalk walk;
    uint32_t errand;
    double cost_less_s; /* the cost so far, less the distance on the course's scale */
    /* The first plain join since a turnout or a waypoint. To meet it again is to have gone round.
     */
    JunctionId first_join;
} Branch;

static bool is_known(const Foray *foray, const Hop *hop) {
    const Board *board = foray->board;
    Range planned = board_stand(board, foray->from)->hops[0];
    for (uint32_t i = 0; i < foray->found_count + (foray->on_route ? 0 : planned.count); i++) {
        HopId id = i < foray->found_count
                       ? foray->found[i]
                       : board->choices.items[planned.first + i - foray->found_count];
        const Hop *known = board_hop(board, id);
        if (known->to == hop->to && fabs(known->end_s - hop->end_s) < 0.01) return true;
    }
    return false;
}

static void finish_branch(Foray *foray, const Branch *branch, Course *course) {
    Board *board = foray->board;
    double start_s = branch->walk.start_s, end_s = course_end_s(course);
    if (foray->found_count == MAX_HOPS || end_s < start_s + 1) return;
    if (own_tail_conflict_s(foray->rules.network, WAY(&course->spans), start_s,
                            foray->rules.consist->length) < INFINITY) {
        return;
    }
    double cost = branch->cost_less_s + end_s +
                  rules_toll(&foray->rules, WAY(&course->spans), start_s, end_s);
    HopId id = hop_add(board, foray->from, course, hop_of_walk(&branch->walk, end_s), INFINITY);
    double to_go = guide_from_stand(board, board_hop(board, id)->to);
    Hop *hop = board_hop(board, id);
    if (to_go == INFINITY || is_known(foray, hop)) return;
    if (hop->halts) to_go = 0;
    hop->rank = cost + to_go;
    hop->on_route = foray->on_route;
    bool worthwhile = foray->on_route
                          ? to_go < foray->to_go && hop->rank <= foray->to_go + DETOUR_ALLOWANCE
                          : hop->gated;
    if (worthwhile) foray->found[foray->found_count++] = id;
}

/* Walks what has been added to the course. True if the hop has ended in it. */
static bool reaches_berth(Foray *foray, Branch *branch) {
    Course *course = &foray->board->course;
    double rest_s = berth_walk(&branch->walk, WAY(&course->spans), course_end_s(course));
    if (rest_s == INFINITY) return false;
    /* The end can lie a little before this branch began, in spans that other branches share. */
    Course *part = &foray->board->probe;
    course_copy(part, course);
    spans_truncate(&part->spans, rest_s);
    while (part->cues.count > 0 && ARRAY_LAST(&part->cues).s > rest_s) part->cues.count--;
    finish_branch(foray, branch, part);
    return true;
}

/* Serves the errand if its goal lies on the span, which is then shortened. True if the hop ends. */
static bool meets_goal(Foray *foray, Branch *branch, Span *span) {
    Board *board = foray->board;
    Course *course = &board->course;
    for (const Errand *errand;
         foray->on_route && (errand = guide_errand(board, foray->actor, branch->errand));) {
        double offset = 0;
        const Goal *goal = guide_goal_on(board, errand, span, &offset);
        Span lead_in = span_clip(span, -INFINITY, span->start_s + offset);
        if (goal == NULL || !rules_allow(&foray->rules, &lead_in)) break;
        bool just_passed = course->cues.count > 0
                               ? ARRAY_LAST(&course->cues).s > course_end_s(course) - SAME_PLACE
                               : course_end_s(course) < branch->walk.start_s + SAME_PLACE;
        if (offset < SAME_PLACE && errand->cue.kind == CUE_VIA && just_passed) break;
        Way approach = board_way(board, goal->approach);
        spans_append(&course->spans, lead_in);
        spans_append_way(&course->spans, approach, 0, way_end_s(approach));
        Cue cue = {course_end_s(course), errand->cue.kind, errand->cue.order, goal->stop, 0};
        if (reaches_berth(foray, branch)) return true;
        ARRAY_PUSH(&course->cues, cue);
        if (cue.kind == CUE_HALT) {
            finish_branch(foray, branch, &foray->board->course);
            return true;
        }
        *span = span_clip(span, span->start_s + offset, INFINITY);
        branch->errand++;
        branch->first_join = NO_ID;
    }
    return false;
}

/* False if the turnout is too far off the route, or has been reached more cheaply. */
static bool worth_passing(Foray *foray, const Branch *branch, JunctionId junction, uint8_t side,
                          double extra) {
    double cost = branch->cost_less_s + course_end_s(&foray->board->course) + extra;
    double to_go = guide_from_turnout(foray->board, foray->actor, branch->errand, junction, side);
    if (foray->on_route && cost + to_go > foray->to_go + DETOUR_ALLOWANCE) return false;
    uint64_t node = (uint64_t)branch->errand << 34 | (uint64_t)junction << 1 | side;
    uint32_t index = 0;
    while (index < foray->turnout_count && foray->turnouts[index].node != node) index++;
    if (index == MAX_TURNOUTS ||
        (index < foray->turnout_count && cost > foray->turnouts[index].cost - 1))
        return false;
    if (index == foray->turnout_count) foray->turnout_count++;
    foray->turnouts[index].node = node;
    foray->turnouts[index].cost = cost;
    return true;
}

static void explore(Foray *foray, Branch branch, Stride stride);

static void explore_exits(Foray *foray, const Branch *branch, const Legs *exits) {
    ARRAY_EACH (const Leg, leg, exits) explore(foray, *branch, stride_along(leg));
}

static void explore_turn(Foray *foray, Branch branch, const Stride *arrival) {
    Course *course = &foray->board->course;
    const Rules *rules = &foray->rules;
    double length = rules->consist->length;
    if (!worth_passing(foray, &branch, arrival->junction, !arrival->side,
                       length + rules->reversal_cost))
        return;
    if (!course_turn(course, rules, course_end_s(course), &foray->board->nodes)) return;
    branch.cost_less_s += rules->reversal_cost - length;
    if (berth_walk(&branch.walk, WAY(&course->spans), course_end_s(course)) < INFINITY) return;
    explore_exits(foray, &branch,
                  &network_junction(rules->network, arrival->junction)->sides[!arrival->side]);
}

static void explore_beyond(Foray *foray, Branch *branch, const Stride *stride) {
    const Network *network = foray->rules.network;
    const Legs *exits = stride_exits(network, stride);
    if (exits->count == 0) {
        bool fits = berth_holds(&branch->walk, course_end_s(&foray->board->course));
        if (fits) finish_branch(foray, branch, &foray->board->course);
    } else if (!junction_is_turnout(network_junction(network, stride->junction))) {
        if (stride->junction == branch->first_join) return;
        if (branch->first_join == NO_ID) branch->first_join = stride->junction;
        explore_exits(foray, branch, exits);
    } else {
        branch->first_join = NO_ID;
        if (worth_passing(foray, branch, stride->junction, stride->side, 0))
            explore_exits(foray, branch, exits);
        if (foray->on_route && foray->rules.can_reverse) explore_turn(foray, *branch, stride);
    }
}

static void explore(Foray *foray, Branch branch, Stride stride) {
    if (++foray->strides > MAX_STRIDES || foray->found_count == MAX_HOPS) return;
    Course *course = &foray->board->course;
    CourseMark mark = course_mark(course);
    foray->board->nodes++;
    if (!meets_goal(foray, &branch, &stride.span) && rules_allow(&foray->rules, &stride.span)) {
        spans_append(&course->spans, stride.span);
        if (!reaches_berth(foray, &branch)) explore_beyond(foray, &branch, &stride);
    }
    course_rewind(course, mark);
}

static void explore_both_ways(Foray *foray) {
    Board *board = foray->board;
    Course *course = &board->course;
    Stand stand = *board_stand(board, foray->from);
    Branch branch = {hop_walk_from(board, &stand), stand.errand, -stand.head_s, NO_ID};
    branch.walk.must_leave = !foray->on_route;
    board_course_from(board, foray->from, course);
    if (course_may_move(course, &foray->rules, false)) {
        explore(foray, branch, stride_from(foray->rules.network, course_end(course)));
    }
    if (!foray->rules.can_reverse || !course_may_move(course, &foray->rules, true)) return;
    course_reverse(course, &foray->rules);
    branch.cost_less_s += foray->rules.reversal_cost - stand.length;
    explore(foray, branch, stride_from(foray->rules.network, course_end(course)));
}

static Range find_hops(Board *board, StandId from, bool on_route) {
    Stand stand = *board_stand(board, from);
    if (stand.expanded[!on_route]) return stand.hops[!on_route];
    Foray foray = {.board = board, .from = from, .actor = stand.actor, .on_route = on_route};
    foray.rules = board_rules(board, stand.actor);
    board_stand(board, from)->expanded[!on_route] = true;
    if (board_errand(board, stand.actor, stand.errand)) {
        HopId planned = on_route ? hop_planned(board, from) : NO_ID;
        if (planned != NO_ID) foray.found[foray.found_count++] = planned;
        bool no_choice = planned != NO_ID && board_hop(board, planned)->one_way &&
                         !board_hop(board, planned)->gated;
        const Train *train = board_actor(board, stand.actor)->train;
        if (on_route && train_is_circling(board->railway, train)) {
            foray.rules.can_reverse = false;
            no_choice |= train_faces_wrong_way(board->railway, train, stand.reversed);
        }
        foray.to_go = no_choice ? INFINITY : guide_from_stand(board, from);
        if (foray.to_go < INFINITY) explore_both_ways(&foray);
    }
    Range hops = {board->choices.count, foray.found_count};
    for (uint32_t i = 0; i < hops.count; i++) {
        uint32_t slot = board->choices.count;
        double rank = board_hop(board, foray.found[i])->rank;
        while (slot > hops.first && board_hop(board, board->choices.items[slot - 1])->rank > rank)
            slot--;
        ARRAY_INSERT(&board->choices, slot, foray.found[i]);
    }
    return board_stand(board, from)->hops[!on_route] = hops;
}

Range hops_on_route(Board *board, StandId from) {
    return find_hops(board, from, true);
}

HopId hop_best(Board *board, StandId from) {
    Range hops = hops_on_route(board, from);
    return hops.count > 0 ? board->choices.items[hops.first] : NO_ID;
}

Range hops_off_route(Board *board, StandId from) {
    hops_on_route(board, from);
    return find_hops(board, from, false);
}
