#include "core/route/search_graph.h"

#include "core/track/walk.h"

/* At a station with more ways in, only those that begin on the head's track count as begun. */
#define MAX_APPROACHES_READ 256
/* With no other train in the way, no detour is too long to reach a platform that is long enough. */
#define PENALTY_WEIGHT_ALONE 1000

/* The open list */

/* `latest_visit` is never cleared: an entry counts only if the visit that it names agrees. */
uint32_t search_visit(Search *search, const Step *step) {
    const Rules *rules = search->rules;
    bool finished = step->stage == search->targets.stages.count;
    bool facing = step->reversed && rules->rate[0] != rules->rate[1] && !finished;
    /* Until a stage is served, `target` stands for a start, and wraps to below MAX_STARTS. */
    uint32_t place = ends_at_junction(step)
                         ? 4 * step->junction + step->side
                         : 4 * (step->target + MAX_STARTS) + 2 + (step->kind == STEP_REVERSE);
    uint32_t variant = 2 * step->stage + facing;
    ARRAY_RESERVE(&search->latest_visit, (size_t)place + 1);
    uint32_t *latest = &search->latest_visit.items[place];
    const Visit *visits = search->visits.items;
    if (*latest >= search->visits.count || visits[*latest].place != place) *latest = NO_ID;
    for (uint32_t i = *latest, seen = 1; i != NO_ID; i = visits[i].earlier, seen++) {
        if (visits[i].variant == variant) return i;
        search->nodes += seen % 8 == 0;
    }
    ARRAY_PUSH(&search->visits, (Visit){INFINITY, 0, place, variant, *latest});
    return *latest = search->visits.count - 1;
}

void search_push(Search *search, Step step, Point point) {
    const Targets *targets = &search->targets;
    step.visit = search_visit(search, &step);
    Visit *visit = &search->visits.items[step.visit];
    if (search->careful ? visit->times >= CAREFUL_VISITS : step.cost >= visit->best_cost) return;
    /* Whether there is room to set back is found out only if its time comes. */
    if (step.kind != STEP_SET_BACK) visit->best_cost = step.cost;
    ARRAY_PUSH(&search->steps, step);
    double estimate =
        step.kind == STEP_SERVE
            ? targets_estimate_after(targets, search->rules, &targets->all.items[step.target])
            : targets_estimate(targets, search->rules, step.stage, point,
                               ends_at_junction(&step) ? step.junction : NO_ID);
    heap_push(&search->open, step.cost + estimate, search->steps.count - 1);
}

static Step child_of(const Search *search, uint32_t parent, StepKind kind) {
    const Step *from = &search->steps.items[parent];
    return (Step){.kind = kind,
                  .parent = parent,
                  .target = from->target,
                  .stage = from->stage,
                  .reversed = from->reversed,
                  .running_off = from->running_off,
                  .cost = from->cost};
}

Point search_junction_point(const Search *search, JunctionId id) {
    return network_junction(search->rules->network, id)->pose.point;
}

static Point place_point(const Search *search, Place place) {
    return track_point(network_track(search->rules->network, place.track), place.at);
}

/* Edges */

double search_penalty(const Rules *rules, double penalty) {
    return rules->toll ? penalty : PENALTY_WEIGHT_ALONE * penalty;
}

static Step serving_step(const Search *search, uint32_t parent, uint32_t index, Span span,
                         double offset) {
    const Rules *rules = search->rules;
    const Targets *targets = &search->targets;
    const Target *target = &targets->all.items[index];
    Way approach = target_approach(targets, target);
    Step step = child_of(search, parent, STEP_SERVE);
    step.target = index;
    step.stage = target->enters_depot ? targets->stages.count : step.stage + 1;
    step.standing = targets->stages.items[target->stage].halts;
    step.span = span;
    step.offset = offset;
    step.cost += rules_span_cost(rules, &span, step.reversed) + rules_span_toll(rules, &span) +
                 rules_way_cost(rules, approach, offset, way_end_s(approach), step.reversed) +
                 rules_toll(rules, approach, offset, way_end_s(approach)) +
                 search_penalty(rules, target->penalty);
    return step;
}

static void offer_target(Search *search, uint32_t parent, uint32_t index, Span span,
                         double offset) {
    search_push(search, serving_step(search, parent, index, span, offset), (Point){0});
}

/* A train that has run off a track that is closed to it may not come back. */
static bool may_run(const Rules *rules, const Step *step, const Span *span) {
    return rules_allow(rules, span) && (step->running_off || !rules_run_off(rules, span->track));
}

/* A waypoint that the head is already on has been served, if it is also the one before. */
static bool repeats_waypoint(const Search *search, uint32_t parent, const Target *target,
                             double offset) {
    if (offset > SAME_PLACE || search->targets.stages.items[target->stage].halts) return false;
    const Step *from = &search->steps.items[parent];
    while (from->kind == STEP_RUN && span_length(&from->span) < SAME_PLACE) {
        from = &search->steps.items[from->parent];
    }
    /* One that stands has served all that it covers, and this is on the next track. */
    if (from->standing) return false;
    if (from->kind == STEP_START) return true;
    return from->kind == STEP_SERVE && search->targets.all.items[from->target].stop == target->stop;
}

static void offer_stride(Search *search, uint32_t parent, Stride stride) {
    const Rules *rules = search->rules;
    const Targets *targets = &search->targets;
    Step step = child_of(search, parent, STEP_RUN);
    for (uint32_t i = targets_find(targets, step.stage, stride.span.track); i < targets->all.count;
         i++) {
        const Target *target = &targets->all.items[i];
        if (target->stage != step.stage || target->entry.track != stride.span.track) break;
        search->nodes += i % 16 == 15;
        double offset = span_offset_of(&stride.span, target->entry);
        if (offset < 0 || repeats_waypoint(search, parent, target, offset)) continue;
        Span lead_in = span_clip(&stride.span, 0, offset);
        if (may_run(rules, &step, &lead_in)) offer_target(search, parent, i, lead_in, 0);
    }
    if (!may_run(rules, &step, &stride.span)) return;
    step.running_off = step.running_off && (span_length(&stride.span) < SAME_PLACE ||
                                            rules_run_off(rules, stride.span.track));
    step.span = stride.span;
    step.junction = stride.junction;
    step.side = stride.side;
    step.cost +=
        rules_span_cost(rules, &step.span, step.reversed) + rules_span_toll(rules, &step.span);
    __builtin_prefetch(stride_exits(rules->network, &stride)->items);
    search_push(search, step, search_junction_point(search, step.junction));
}

static void offer_setting_back(Search *search, uint32_t parent, JunctionId junction, uint8_t side,
                               double behind) {
    const Rules *rules = search->rules;
    Step step = child_of(search, parent, STEP_SET_BACK);
    double onward = greater(0, rules->consist->length + SET_BACK_MARGIN - behind);
    step.cost += onward * rules->rate[step.reversed] + rules->reversal_cost +
                 SET_BACK_MARGIN * rules->rate[!step.reversed];
    step.reversed = !step.reversed;
    step.junction = junction;
    step.side = !side;
    step.offset = behind;
    search_push(search, step, search_junction_point(search, junction));
}

/* How far the head of the course has come along an approach, or -1 if it has not come that way. */
static double progress_along(Course *course, const Rules *rules, Way approach) {
    Place head = course_end(course);
    double offset = way_find(approach, head.track, head.at, -SAME_PLACE, INFINITY);
    if (offset == INFINITY || way_place(approach, offset).direction != head.direction) return -1;
    double back = lesser(offset, course_length(course, rules)) - 2 * SAME_PLACE;
    Place came_from = way_place(WAY(&course->spans), course_end_s(course) - back);
    Place entered = way_place(approach, offset - back);
    return back <= 0 || same_place(came_from, entered) ? greater(offset, 0) : -1;
}

/* Offers the halts whose approach the train in `scratch` has already begun. */
static void offer_begun_approaches(Search *search, uint32_t parent) {
    const Targets *targets = &search->targets;
    uint32_t stage = search->steps.items[parent].stage;
    if (!targets->stages.items[stage].halts) return;
    uint32_t first = targets_find(targets, stage, 0), end = targets_find(targets, stage + 1, 0);
    if (end - first > MAX_APPROACHES_READ) {
        first = targets_find(targets, stage, course_end(&search->scratch).track);
        end = targets_find(targets, stage, course_end(&search->scratch).track + 1);
    }
    for (uint32_t i = first; i < end; i++) {
        Way approach = target_approach(targets, &targets->all.items[i]);
        double offset = progress_along(&search->scratch, search->rules, approach);
        if (offset >= 0) offer_target(search, parent, i, (Span){0}, offset);
    }
    search->nodes += (end - first) / 16;
}

/* In a large network each of these misses the cache, and it is quicker to miss them all at once. */
PREFETCHER prefetch_beyond(const Search *search, const Leg *leg) {
    const Rules *rules = search->rules;
    if (!landmarks_exist(rules->landmarks)) return;
    memory_prefetch(network_track(rules->network, leg->track), offsetof(Track, pieces));
    memory_prefetch(network_junction(rules->network, leg->end_junction), sizeof(Junction));
    __builtin_prefetch(&network_track(rules->network, leg->track)->one_way);
    const Distances *distances = &rules->landmarks->distances.items[leg->end_junction];
    __builtin_prefetch(&distances->in[0]);
    __builtin_prefetch(&distances->in[LANDMARK_FIELDS - 1]);
    if (4 * leg->end_junction < search->latest_visit.capacity)
        __builtin_prefetch(&search->latest_visit.items[4 * leg->end_junction]);
}

void search_expand_junction(Search *search, uint32_t index) {
    Step step = search->steps.items[index];
    const Junction *junction = network_junction(search->rules->network, step.junction);
    const Legs *exits = &junction->sides[step.side];
    ARRAY_EACH (const Leg, leg, exits) prefetch_beyond(search, leg);
    ARRAY_EACH (const Leg, leg, exits) offer_stride(search, index, stride_along(leg));
    if (search->rules->can_reverse && exits->count > 0 && junction_is_turnout(junction)) {
        offer_setting_back(search, index, step.junction, step.side, 0);
    }
    if (step.kind == STEP_SET_BACK) offer_begun_approaches(search, index);
}

/* From a place that is not a junction: where the train starts, reverses or serves a stop. */
void search_expand_place(Search *search, uint32_t index) {
    const Rules *rules = search->rules;
    Course *course = &search->scratch;
    double head_s = course_end_s(course), tail_s = head_s - course_length(course, rules);
    Way way = WAY(&course->spans);
    if (course_may_move(course, rules, false)) {
        offer_begun_approaches(search, index);
        offer_stride(search, index, stride_from(rules->network, course_end(course)));
        Passages under = passages_begin(rules->network, way, tail_s + SET_BACK_MARGIN, head_s);
        for (Passage passage; rules->can_reverse && passages_next(&under, &passage);) {
            offer_setting_back(search, index, passage.junction, passage.side, head_s - passage.s);
        }
    }
    if (rules->can_reverse && search->steps.items[index].kind != STEP_REVERSE &&
        course_may_move(course, rules, true)) {
        Step step = child_of(search, index, STEP_REVERSE);
        step.reversed = !step.reversed;
        step.cost += rules->reversal_cost;
        search_push(search, step, place_point(search, way_place(way, tail_s)));
    }
}

/* If the train that stands in `scratch` covers the target's centre, how far along the approach it
 * serves the stop from: its head, if it can move up to the halting point, or else the end.
 * Otherwise -1. */
static double covered_offset(Search *search, const Target *target) {
    Course *body = &search->scratch;
    Way approach = target_approach(&search->targets, target);
    double length = way_end_s(approach), head_s = course_end_s(body);
    double tail_s = head_s - course_length(body, search->rules);
    Place centre = way_place(approach, length / 2), head = course_end(body);
    double centre_s = way_find(WAY(&body->spans), centre.track, centre.at, tail_s - SAME_PLACE,
                               head_s + SAME_PLACE);
    if (centre_s == INFINITY) return -1;
    double offset = greater(0, length / 2 + head_s - centre_s);
    bool moves_up = offset < length && same_place(way_place(approach, offset), head) &&
                    course_may_move(body, search->rules, false);
    return moves_up ? offset : length;
}

bool search_serve_on_the_spot(Search *search, uint32_t parent) {
    const Targets *targets = &search->targets;
    uint32_t stage = search->steps.items[parent].stage, best = NO_ID;
    uint32_t first = targets_find(targets, stage, 0), end = targets_find(targets, stage + 1, 0);
    double best_offset = INFINITY;
    for (uint32_t i = first; i < end; i++) {
        const Target *target = &targets->all.items[i];
        double offset = target->stop == NO_ID ? -1 : covered_offset(search, target);
        bool rival = best != NO_ID && targets->all.items[best].stop != target->stop;
        if (offset < 0 || rival || offset >= best_offset) continue;
        best = i;
        best_offset = offset;
    }
    search->nodes += (end - first) / 4;
    if (best == NO_ID) return false;
    Step step = serving_step(search, parent, best, (Span){0}, best_offset);
    step.standing = true;
    search_push(search, step, (Point){0});
    return true;
}
