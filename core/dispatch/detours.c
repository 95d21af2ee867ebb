#include "core/dispatch/detours.h"
#include "core/state/stop_limits.h"

/* What leaving its path costs a train, so that it does so only for a real gain. */
#define LEAVING_SECONDS 3.0

/* A train that stands aside may go where it has no known way on, since it can come back. But that
 * is at least twice the way there. */
static bool is_within_reach(const PlanSearch *search, const Probe *probe, double to_go) {
    double most = search->request.most_detour * search->rules.max_speed;
    if (probe->route_cost + to_go - search->costs.along_path <= most) return true;
    return most == INFINITY ||
           (search->rules.can_reverse && 2 * probe->route_cost < most + 2 * search->length);
}

/* A probe for a branch that is about to be added, with `to_go` from its start. False if that cannot
 * lead to a better plan. */
static bool may_branch(const PlanSearch *search, uint32_t index, double to_go, Probe *entry) {
    *entry = *search_probe(search, index);
    if (search->request.goal != GOAL_ASIDE)
        entry->detour =
            greater(entry->detour, entry->route_cost + to_go - search->costs.along_path);
    else if (!is_within_reach(search, entry, to_go))
        return false;
    if (entry->detour > search->request.most_detour * search->rules.max_speed) return false;
    if (entry->onto == OWN_PATH) entry->lost += LEAVING_SECONDS;
    entry->onto = search->branches.count;
    entry->next_cue = 0;
    return probe_cost(search, entry) < search->bound;
}

static void begin_branch(PlanSearch *search, JunctionId junction, uint8_t side) {
    ARRAY_PUSH(&search->branches,
               (Branch){search->spans.count, 0, search->cues.count, 0, junction, side});
}

static void add_span(PlanSearch *search, Span span, double start_s) {
    Branch *branch = &ARRAY_LAST(&search->branches);
    span.start_s = branch->span_count++ > 0 ? span_end_s(&ARRAY_LAST(&search->spans)) : start_s;
    ARRAY_PUSH(&search->spans, span);
}

static void add_cue(PlanSearch *search, Cue cue) {
    ARRAY_LAST(&search->branches).cue_count++;
    ARRAY_PUSH(&search->cues, cue);
}

static void offer_target(PlanSearch *search, uint32_t index, const Target *target, Span lead_in) {
    const Targets *targets = &search->costs.targets;
    bool reversed = search_probe(search, index)->reversed;
    double to_go = rules_span_cost(&search->rules, &lead_in, reversed) +
                   cost_from_target(&search->costs, target, reversed);
    Probe entry;
    if (to_go == INFINITY || !rules_allow(&search->rules, &lead_in) ||
        !may_branch(search, index, to_go, &entry))
        return;
    begin_branch(search, NO_ID, 0);
    add_span(search, lead_in, entry.s);
    Way approach = target_approach(targets, target);
    for (uint32_t i = 0; i < approach.count; i++) add_span(search, approach.items[i], entry.s);
    const Stage *stage = &targets->stages.items[target->stage];
    add_cue(search, (Cue){.s = span_end_s(&ARRAY_LAST(&search->spans)),
                          .kind = stage->halts ? CUE_HALT : CUE_VIA,
                          .order = stage->order,
                          .stop = target->stop});
    probe_offer(search, &entry);
}

static void offer_stride(PlanSearch *search, uint32_t index, Stride stride) {
    const Targets *targets = &search->costs.targets;
    Probe entry = *search_probe(search, index);
    for (uint32_t i = targets_find(targets, entry.stage, stride.span.track); i < targets->all.count;
         i++) {
        const Target *target = &targets->all.items[i];
        if (target->stage != entry.stage || target->entry.track != stride.span.track) break;
        double offset = span_offset_of(&stride.span, target->entry);
        bool has_room = !targets->stages.items[entry.stage].halts || target->stop == NO_ID ||
                        stop_has_room(search->railway, target->stop, search->request.train);
        if (offset >= 0 && has_room)
            offer_target(search, index, target, span_clip(&stride.span, 0, offset));
    }
    Node end = {stride.junction, stride.side, entry.reversed, entry.stage};
    double to_go = rules_span_cost(&search->rules, &stride.span, entry.reversed) +
                   cost_from_node(&search->costs, end);
    if (!rules_allow(&search->rules, &stride.span) || !may_branch(search, index, to_go, &entry))
        return;
    begin_branch(search, stride.junction, stride.side);
    add_span(search, stride.span, entry.s);
    probe_offer(search, &entry);
}

/* Makes a branch of what has been added to the course since `from_s`. */
static void add_course(PlanSearch *search, const Course *course, double from_s) {
    Way added = way_between(WAY(&course->spans), from_s, INFINITY);
    for (uint32_t i = 0; i < added.count; i++)
        add_span(search, span_clip(&added.items[i], from_s, INFINITY), from_s);
    ARRAY_EACH (const Cue, cue, &course->cues) add_cue(search, *cue);
}

/* Room to reverse in is best found where no train is booked to stay. */
static double toll_rests(void *context, Way way, double from_s, double to_s) {
    const PlanSearch *search = context;
    ReservationQuery rests = {.layer = LAYER_RESTING, .self = search->request.train->id};
    return reservations_count_near(search->railway, rests, way, from_s, to_s);
}

/* Runs past the turnout at the head, reverses and comes back to it. */
static void offer_setting_back(PlanSearch *search, uint32_t index, Node at) {
    Rules rules = search->rules;
    Node back = {at.junction, !at.side, !at.reversed, at.stage};
    double to_go = (rules.consist->length + SET_BACK_MARGIN) * rules.rate[at.reversed] +
                   rules.reversal_cost + cost_from_node(&search->costs, back);
    Probe entry;
    if (!may_branch(search, index, to_go, &entry)) return;
    rules.toll = toll_rests;
    rules.toll_context = search;
    Course *course = probe_trace_body(search, index);
    if (!course_set_back(course, &rules, entry.s, &search->work)) return;
    begin_branch(search, back.junction, back.side);
    add_course(search, course, entry.s);
    probe_offer(search, &entry);
}

static void branch_at_junction(PlanSearch *search, uint32_t index, Node at) {
    const Junction *junction = network_junction(search->rules.network, at.junction);
    const Legs *exits = &junction->sides[at.side];
    ARRAY_EACH (const Leg, leg, exits) offer_stride(search, index, stride_along(leg));
    if (search->rules.can_reverse && exits->count > 0 && junction_is_turnout(junction))
        offer_setting_back(search, index, at);
}

static double cost_reversing(PlanSearch *search, const Probe *probe, Course *body) {
    if (!search->rules.can_reverse || !course_may_move(body, &search->rules, true)) return INFINITY;
    Place tail = way_place(WAY(&body->spans), probe->s - course_length(body, &search->rules));
    tail.direction = opposite(tail.direction);
    return search->rules.reversal_cost +
           cost_from_place(&search->costs, tail, probe->stage, !probe->reversed);
}

static void branch_at_place(PlanSearch *search, uint32_t index) {
    const Probe probe = *search_probe(search, index);
    Course *body = probe_trace_body(search, index);
    if (course_may_move(body, &search->rules, false))
        offer_stride(search, index, stride_from(search->rules.network, probe.head));
    Probe entry;
    if (!probe.stands || !search->rules.can_reverse ||
        !course_may_move(body, &search->rules, true) ||
        !may_branch(search, index, cost_reversing(search, &probe, body), &entry))
        return;
    course_reverse(body, &search->rules);
    begin_branch(search, NO_ID, 0);
    add_course(search, body, probe.s);
    probe_offer(search, &entry);
}

void probe_branch_out(PlanSearch *search, uint32_t index) {
    const Probe *probe = search_probe(search, index);
    Node at = {probe->junction, probe->side, probe->reversed, probe->stage};
    if (probe->onto != OWN_PATH) {
        at.junction = search->branches.items[probe->onto].junction;
        at.side = search->branches.items[probe->onto].side;
    }
    /* A halt right at a junction comes here twice: as a place, and then with a branch of no length.
     */
    if (at.junction == NO_ID || (probe->halts && probe->onto == probe->branch)) {
        branch_at_place(search, index);
    } else {
        branch_at_junction(search, index, at);
    }
}

double probe_cost_to_go(PlanSearch *search, uint32_t index) {
    const Probe *probe = search_probe(search, index);
    return lesser(cost_from_place(&search->costs, probe->head, probe->stage, probe->reversed),
                  cost_reversing(search, probe, probe_trace_body(search, index)));
}

bool probe_reverses(PlanSearch *search, uint32_t index) {
    const Probe *probe = search_probe(search, index);
    const Cue *cue = branch_cue(search, probe->onto, probe->next_cue);
    if (cue && cue->s < probe->s + SAME_PLACE) return cue->kind == CUE_REVERSE;
    if (probe->onto == OWN_PATH || !(probe->halts || search->request.goal == GOAL_ASIDE))
        return false;
    return probe_cost_to_go(search, index) <
           cost_from_place(&search->costs, probe->head, probe->stage, probe->reversed);
}

bool probe_would_be_sent_back(PlanSearch *search, uint32_t index) {
    const Probe *probe = search_probe(search, index);
    /* The way back reverses here and again on the old path, and both seem cheaper to the planner.
     */
    double back =
        cost_reversing(search, probe, probe_trace_body(search, index)) - 2 * search->stopping_cost;
    return back < cost_from_place(&search->costs, probe->head, probe->stage, probe->reversed);
}
