#include "core/route/search.h"

#include "core/route/own_tail.h"
#include "core/track/walk.h"

/* A careful search reaches each node this many ways, since the cheapest may lead into the tail. */
#define CAREFUL_VISITS 6
/* Once a waypoint is passed, ways that are this many waypoints behind are given up. */
#define STAGES_IN_PLAY 8
#define MAX_STEPS 4000000
/* At a station with more ways in, only those that begin on the head's track count as begun. */
#define MAX_APPROACHES_READ 256

typedef enum {
    STEP_START,
    STEP_RUN,     /* over `span`, to a junction */
    STEP_SERVE,   /* over `span`, then the approach to `target` from `offset` on */
    STEP_REVERSE, /* on the spot */
    STEP_TURN,    /* at the turnout `offset` behind the head */
} StepKind;

struct Step {
    StepKind kind;
    uint32_t parent, target, visit;
    uint32_t stage; /* the next to be served */
    JunctionId junction;
    uint8_t side;
    bool reversed;
    bool priced; /* a turn whose room has been found and paid for */
    double cost, offset;
    Span span;
};

/* What is known of a node: a place, with a stage and a way of facing. */
struct Visit {
    double best_cost;
    uint32_t times;
    uint32_t place, variant;
    uint32_t earlier; /* another visit to the same place, or NO_ID */
};

/* Building courses from steps */

static bool replay_step(Search *search, const Step *step, Course *course) {
    if (step->kind == STEP_REVERSE) course_reverse(course, search->rules);
    if (step->kind == STEP_TURN) {
        return course_turn(course, search->rules, course_end_s(course) - step->offset,
                           &search->nodes);
    }
    if (step->kind == STEP_RUN || step->kind == STEP_SERVE)
        spans_append(&course->spans, step->span);
    if (step->kind == STEP_SERVE) {
        const Target *target = &search->targets.all.items[step->target];
        const Stage *stage = &search->targets.stages.items[target->stage];
        Way approach = target_approach(&search->targets, target);
        spans_append_way(&course->spans, approach, step->offset, way_end_s(approach));
        ARRAY_PUSH(&course->cues, (Cue){.s = course_end_s(course),
                                        .kind = stage->halts ? CUE_HALT : CUE_VIA,
                                        .order = stage->order,
                                        .stop = target->stop});
    }
    return true;
}

/* Turns the chain of parents round, from `last` back to `stop`, and returns its new head. */
static uint32_t flip_chain(Search *search, uint32_t last, uint32_t stop, uint32_t tail) {
    while (last != stop) {
        uint32_t parent = search->steps.items[last].parent;
        search->steps.items[last].parent = tail;
        tail = last;
        last = parent;
    }
    return tail;
}

/* The step after which there is enough to show `wanted` metres behind the head. */
static uint32_t trace_origin(const Search *search, uint32_t index, double wanted) {
    for (;;) {
        const Step *step = &search->steps.items[index];
        if (step->kind == STEP_START) return index;
        if (step->kind == STEP_RUN) {
            wanted -= span_length(&step->span);
            if (wanted < 0) return index;
        } else if (step->kind != STEP_SERVE) {
            wanted = greater(wanted, MOST_STRETCH * search->rules->consist->length);
        }
        index = step->parent;
    }
}

/* Builds the course that leads to a step: all of it, or at least its last `wanted` metres. False if
 * it ends in a turn for which there is no room. */
static bool trace(Search *search, uint32_t last, double wanted, Course *course) {
    uint32_t origin = trace_origin(search, last, wanted);
    const Step *first = &search->steps.items[origin];
    if (first->kind == STEP_START) {
        course_copy(course, &search->start);
    } else {
        course_begin(course, (Way){NULL, 0}, -INFINITY, 0, first->reversed);
        spans_append(&course->spans, first->span);
    }
    bool possible = true;
    uint32_t head = flip_chain(search, last, origin, NO_ID);
    for (uint32_t i = head; i != NO_ID && possible; i = search->steps.items[i].parent) {
        possible = replay_step(search, &search->steps.items[i], course);
        search->nodes += search->careful;
    }
    flip_chain(search, head, NO_ID, origin);
    return possible;
}

/* The open list */

static bool ends_at_junction(const Step *step) {
    return step->kind == STEP_RUN || step->kind == STEP_TURN;
}

/* `latest_visit` is never cleared: an entry counts only if the visit that it names agrees. */
static uint32_t visit_for(Search *search, const Step *step) {
    const Rules *rules = search->rules;
    bool finished = step->stage == search->targets.stages.count;
    bool facing = step->reversed && rules->rate[0] != rules->rate[1] && !finished;
    /* A step that starts the search has no target, and NO_ID wraps to 0. */
    uint32_t place = ends_at_junction(step)
                         ? 4 * step->junction + step->side
                         : 4 * (step->target + 1) + 2 + (step->kind == STEP_REVERSE);
    uint32_t variant = 2 * step->stage + facing;
    ARRAY_RESERVE(&search->latest_visit, (size_t)place + 1);
    uint32_t *latest = &search->latest_visit.items[place];
    const Visit *visits = search->visits.items;
    if (*latest >= search->visits.count || visits[*latest].place != place) *latest = NO_ID;
    for (uint32_t i = *latest; i != NO_ID; i = visits[i].earlier) {
        if (visits[i].variant == variant) return i;
    }
    ARRAY_PUSH(&search->visits, (Visit){INFINITY, 0, place, variant, *latest});
    return *latest = search->visits.count - 1;
}

static void push_step(Search *search, Step step, Point point) {
    step.visit = visit_for(search, &step);
    Visit *visit = &search->visits.items[step.visit];
    if (search->careful ? visit->times >= CAREFUL_VISITS : step.cost >= visit->best_cost) return;
    /* Whether there is room for a turn is found out only if its time comes. */
    if (step.kind != STEP_TURN) visit->best_cost = step.cost;
    ARRAY_PUSH(&search->steps, step);
    double estimate = targets_estimate(&search->targets, search->rules, step.stage, point,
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
                  .cost = from->cost};
}

static Point junction_point(const Search *search, JunctionId id) {
    return network_junction(search->rules->network, id)->pose.point;
}

static Point place_point(const Search *search, Place place) {
    return track_point(network_track(search->rules->network, place.track), place.at);
}

/* Edges */

static void offer_target(Search *search, uint32_t parent, uint32_t index, Span span,
                         double offset) {
    const Rules *rules = search->rules;
    const Target *target = &search->targets.all.items[index];
    Way approach = target_approach(&search->targets, target);
    Step step = child_of(search, parent, STEP_SERVE);
    step.target = index;
    step.stage++;
    step.span = span;
    step.offset = offset;
    step.cost += rules_span_cost(rules, &span, step.reversed) +
                 rules_way_cost(rules, approach, offset, way_end_s(approach), step.reversed) +
                 rules_span_toll(rules, &span) +
                 rules_toll(rules, approach, offset, way_end_s(approach));
    push_step(search, step, place_point(search, target->entry));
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
    if (from->kind == STEP_START) return !search->standing;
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
        double offset = span_offset_of(&stride.span, target->entry);
        if (offset < 0 || repeats_waypoint(search, parent, target, offset)) continue;
        Span lead_in = span_clip(&stride.span, 0, offset);
        if (rules_allow(rules, &lead_in)) offer_target(search, parent, i, lead_in, 0);
    }
    if (!rules_allow(rules, &stride.span)) return;
    step.span = stride.span;
    step.junction = stride.junction;
    step.side = stride.side;
    step.cost +=
        rules_span_cost(rules, &step.span, step.reversed) + rules_span_toll(rules, &step.span);
    __builtin_prefetch(stride_exits(rules->network, &stride)->items);
    push_step(search, step, junction_point(search, step.junction));
}

static void offer_turn(Search *search, uint32_t parent, JunctionId junction, uint8_t side,
                       double behind) {
    const Rules *rules = search->rules;
    Step step = child_of(search, parent, STEP_TURN);
    double onward = greater(0, rules->consist->length + TURN_MARGIN - behind);
    step.cost += onward * rules->rate[step.reversed] + rules->reversal_cost +
                 TURN_MARGIN * rules->rate[!step.reversed];
    step.reversed = !step.reversed;
    step.junction = junction;
    step.side = !side;
    step.offset = behind;
    push_step(search, step, junction_point(search, junction));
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
    uint32_t first = targets_find(targets, stage, 0), end = targets->all.count;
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

static void expand_junction(Search *search, uint32_t index) {
    Step step = search->steps.items[index];
    const Junction *junction = network_junction(search->rules->network, step.junction);
    const Legs *exits = &junction->sides[step.side];
    ARRAY_EACH (const Leg, leg, exits) prefetch_beyond(search, leg);
    ARRAY_EACH (const Leg, leg, exits) offer_stride(search, index, stride_along(leg));
    if (search->rules->can_reverse && exits->count > 0 && junction_is_turnout(junction)) {
        offer_turn(search, index, step.junction, step.side, 0);
    }
    if (step.kind == STEP_TURN) offer_begun_approaches(search, index);
}

/* From a place that is not a junction: where the train starts, reverses or passes a waypoint. */
static void expand_place(Search *search, uint32_t index) {
    const Rules *rules = search->rules;
    Course *course = &search->scratch;
    double head_s = course_end_s(course), tail_s = head_s - course_length(course, rules);
    Way way = WAY(&course->spans);
    if (course_may_move(course, rules, false)) {
        offer_begun_approaches(search, index);
        offer_stride(search, index, stride_from(rules->network, course_end(course)));
        Passages under = passages_begin(rules->network, way, tail_s + TURN_MARGIN, head_s);
        for (Passage passage; rules->can_reverse && passages_next(&under, &passage);) {
            offer_turn(search, index, passage.junction, passage.side, head_s - passage.s);
        }
    }
    if (rules->can_reverse && search->steps.items[index].kind != STEP_REVERSE &&
        course_may_move(course, rules, true)) {
        Step step = child_of(search, index, STEP_REVERSE);
        step.reversed = !step.reversed;
        step.cost += rules->reversal_cost;
        push_step(search, step, place_point(search, way_place(way, tail_s)));
    }
}

/* Starting */

/* If the standing train covers the target's centre, how far along the approach it serves the stop
 * from: its head, if it can move up to the halting point, or else the end. Otherwise -1. */
static double covered_offset(Search *search, const Target *target) {
    Course *start = &search->start;
    Way approach = target_approach(&search->targets, target);
    double length = way_end_s(approach), head_s = course_end_s(start);
    double tail_s = head_s - course_length(start, search->rules);
    Place centre = way_place(approach, length / 2), head = course_end(start);
    double centre_s = way_find(WAY(&start->spans), centre.track, centre.at, tail_s - SAME_PLACE,
                               head_s + SAME_PLACE);
    if (centre_s == INFINITY) return -1;
    double offset = greater(0, length / 2 + head_s - centre_s);
    bool moves_up = offset < length && same_place(way_place(approach, offset), head) &&
                    course_may_move(start, search->rules, false);
    return moves_up ? offset : length;
}

/* Serves the step's next stage where the train stands, if it can. Returns the new step or NO_ID. */
static uint32_t serve_on_the_spot(Search *search, uint32_t parent) {
    const Targets *targets = &search->targets;
    Step best = child_of(search, parent, STEP_SERVE);
    best.stage++;
    best.offset = INFINITY;
    for (uint32_t i = targets_find(targets, best.stage - 1, 0); i < targets->all.count; i++) {
        const Target *target = &targets->all.items[i];
        if (target->stage == best.stage) break;
        double offset = covered_offset(search, target);
        bool rival = best.offset < INFINITY && targets->all.items[best.target].stop != target->stop;
        if (offset < 0 || rival || offset >= best.offset) continue;
        best.target = i;
        best.offset = offset;
    }
    if (best.offset == INFINITY) return NO_ID;
    ARRAY_PUSH(&search->steps, best);
    return search->steps.count - 1;
}

static void restart(Search *search) {
    search->steps.count = search->visits.count = search->open.count = 0;
    ARRAY_PUSH(&search->steps, (Step){.kind = STEP_START,
                                      .parent = NO_ID,
                                      .target = NO_ID,
                                      .reversed = search->start.reversed});
    uint32_t root = 0, stages = search->targets.stages.count;
    while (search->standing && search->steps.items[root].stage < stages) {
        uint32_t served = serve_on_the_spot(search, root);
        if (served == NO_ID) break;
        root = served;
    }
    search->furthest = root;
    search->steps.items[root].visit = visit_for(search, &search->steps.items[root]);
    if (stages > 0) heap_push(&search->open, 0, root);
    search->nodes += search->targets.all.count;
}

void search_begin(Search *search, const Rules *rules, const Course *start, bool standing) {
    search->rules = rules;
    course_copy(&search->start, start);
    search->standing = standing;
    search->careful = false;
    search->node_limit = UINT64_MAX;
    restart(search);
}

/* Searching */

static bool runs_into_itself(const Search *search, const Course *course, double from_s) {
    const Rules *rules = search->rules;
    return own_tail_conflict_s(rules->network, WAY(&course->spans), from_s,
                               rules->consist->length) < INFINITY;
}

/* A turn is queued as if its room were plain track. True if it is dearer, and queued again. */
static bool requeue_dearer_turn(Search *search, uint32_t index) {
    const Rules *rules = search->rules;
    Step step = search->steps.items[index];
    if (step.kind != STEP_TURN || step.priced) return false;
    Way way = WAY(&search->scratch.spans);
    const Cue *cusp = &ARRAY_LAST(&search->scratch.cues);
    double from_s = 2 * cusp->s - way_end_s(way) + step.offset;
    double extra = rules_way_cost(rules, way, from_s, cusp->s, !step.reversed) -
                   (cusp->s - from_s) * rules->rate[!step.reversed] +
                   rules_toll(rules, way, cusp->s - cusp->retrace, cusp->s);
    if (extra < LENGTH_ROUNDING) return false;
    step.cost += extra;
    step.priced = true;
    push_step(search, step, junction_point(search, step.junction));
    return true;
}

/* Whether the step is worth taking. Unless it is a plain run, `scratch` then leads up to it. */
static bool admit(Search *search, uint32_t index) {
    const Step *step = &search->steps.items[index];
    if (step->stage + STAGES_IN_PLAY < search->steps.items[search->furthest].stage) return false;
    Visit *visit = &search->visits.items[step->visit];
    if (visit->times >= (search->careful ? CAREFUL_VISITS : 1)) return false;
    search->nodes++;
    if (step->kind != STEP_RUN || search->careful) {
        double wanted = MOST_STRETCH * search->rules->consist->length;
        if (search->careful) wanted = 2 * wanted + span_length(&step->span);
        if (!trace(search, index, wanted, &search->scratch)) return false;
        bool from_start = trace_origin(search, index, wanted) == 0;
        double from_s = from_start ? course_end_s(&search->start) : 0;
        if (search->careful && runs_into_itself(search, &search->scratch, from_s)) return false;
        if (requeue_dearer_turn(search, index)) return false;
    }
    bool finished = step->stage == search->targets.stages.count;
    visit->times = finished ? CAREFUL_VISITS : visit->times + 1;
    return true;
}

static uint32_t next_finish(Search *search) {
    while (search->open.count > 0 && search->steps.count < MAX_STEPS &&
           search->nodes < search->node_limit) {
        uint32_t index = heap_pop(&search->open).value;
        if (!admit(search, index)) continue;
        const Step *step = &search->steps.items[index];
        if (step->stage == search->targets.stages.count) return index;
        if (step->stage > search->steps.items[search->furthest].stage) search->furthest = index;
        if (ends_at_junction(step)) {
            expand_junction(search, index);
        } else {
            expand_place(search, index);
        }
    }
    return NO_ID;
}

static bool trace_legal(Search *search, uint32_t last, Course *course) {
    bool legal = trace(search, last, INFINITY, course) &&
                 !runs_into_itself(search, course, course_end_s(&search->start));
    search->nodes += course->spans.count;
    return legal;
}

/* Checking every step against the tail is slow, so it is done only after a course has failed. */
bool search_next(Search *search, Course *course) {
    for (uint32_t last; (last = next_finish(search)) != NO_ID;) {
        if (trace_legal(search, last, course)) return true;
        if (search->careful) continue;
        search->careful = true;
        restart(search);
    }
    return false;
}

bool search_partial(Search *search, Course *course) {
    return search->steps.items[search->furthest].stage > 0 &&
           trace_legal(search, search->furthest, course);
}

void search_free(Search *search) {
    targets_free(&search->targets);
    course_free(&search->start);
    course_free(&search->scratch);
    ARRAY_FREE(&search->steps);
    ARRAY_FREE(&search->visits);
    ARRAY_FREE(&search->open);
    ARRAY_FREE(&search->latest_visit);
}
