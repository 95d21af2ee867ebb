#include "core/route/search.h"

#include "core/base/assert.h"
#include "core/route/own_tail.h"
#include "core/track/walk.h"

/* A careful search reaches each node this many ways, since the cheapest may lead into the tail. */
#define CAREFUL_VISITS 6
/* Once a waypoint is passed, ways that are this many waypoints behind are given up. */
#define STAGES_IN_PLAY 8
#define MAX_STEPS 4000000
/* A search that has served a stage settles for that after this much work. Any ends at the second.
 */
#define NODES_TO_GO_FURTHER 1000000
#define MAX_NODES 12000000
/* A step that would take more than this to trace is not taken. */
#define MAX_NODES_A_STEP 200000
/* Puts the steps that follow a committing halt ahead of all that precede it. */
#define COMMITTED_COST (-1e12)
/* With no other train in the way, no detour is too long to reach a platform that is long enough. */
#define PENALTY_WEIGHT_ALONE 1000
/* At a station with more ways in, only those that begin on the head's track count as begun. */
#define MAX_APPROACHES_READ 256

typedef enum {
    STEP_START,   /* `side` says which */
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
    bool priced;      /* a turn whose room has been found and paid for */
    bool standing;    /* so it serves the stops that it covers */
    bool running_off; /* it has yet to leave the tracks that are closed to its class */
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
    if (step->kind == STEP_REVERSE) search->nodes += nodes_to_place(search->rules);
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

/* Starts `course` at `origin`, and lists the steps from there to `last`. */
static void begin_trace(Search *search, uint32_t origin, uint32_t last, Course *course) {
    const Step *first = &search->steps.items[origin];
    if (first->kind == STEP_START) {
        course_copy(course, &search->starts->courses[first->side]);
    } else {
        course_begin(course, (Way){NULL, 0}, -INFINITY, 0, first->reversed);
        spans_append(&course->spans, first->span);
    }
    search->chain.count = 0;
    for (uint32_t i = last; i != origin; i = search->steps.items[i].parent)
        ARRAY_PUSH(&search->chain, i);
    search->nodes += (search->chain.count + course->spans.count) / 8;
}

/* False if the step is a turn for which there is no room. */
static bool trace_next(Search *search, Course *course) {
    return replay_step(search, &search->steps.items[search->chain.items[--search->chain.count]],
                       course);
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

static void push_step(Search *search, Step step, Point point) {
    const Targets *targets = &search->targets;
    step.visit = visit_for(search, &step);
    Visit *visit = &search->visits.items[step.visit];
    if (search->careful ? visit->times >= CAREFUL_VISITS : step.cost >= visit->best_cost) return;
    /* Whether there is room for a turn is found out only if its time comes. */
    if (step.kind != STEP_TURN) visit->best_cost = step.cost;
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

static Point junction_point(const Search *search, JunctionId id) {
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
    push_step(search, serving_step(search, parent, index, span, offset), (Point){0});
}

static bool is_being_run_off(const Rules *rules, TrackId track) {
    return rules->runs_off_count > 0 &&
           !track_admits(network_track(rules->network, track), rules->train_class);
}

/* A train that has run off a track that is closed to it may not come back. */
static bool may_run(const Rules *rules, const Step *step, const Span *span) {
    return rules_allow(rules, span) && (step->running_off || !is_being_run_off(rules, span->track));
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
                                            is_being_run_off(rules, stride.span.track));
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

/* From a place that is not a junction: where the train starts, reverses or serves a stop. */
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

/* Serves the step's next stage where the train stands. False if it covers none of its stops. */
static bool serve_on_the_spot(Search *search, uint32_t parent) {
    const Targets *targets = &search->targets;
    uint32_t stage = search->steps.items[parent].stage, best = NO_ID;
    uint32_t first = targets_find(targets, stage, 0), end = targets_find(targets, stage + 1, 0);
    double best_offset = INFINITY;
    for (uint32_t i = first; i < end; i++) {
        const Target *target = &targets->all.items[i];
        double offset = covered_offset(search, target);
        bool rival = best != NO_ID && targets->all.items[best].stop != target->stop;
        if (offset < 0 || rival || offset >= best_offset) continue;
        best = i;
        best_offset = offset;
    }
    search->nodes += (end - first) / 4;
    if (best == NO_ID) return false;
    Step step = serving_step(search, parent, best, (Span){0}, best_offset);
    step.standing = true;
    push_step(search, step, (Point){0});
    return true;
}

/* Expanding */

static void restart(Search *search) {
    const Starts *starts = search->starts;
    search->steps.count = search->visits.count = search->open.count = 0;
    for (uint32_t i = 0; i < starts->count; i++) {
        Step step = {.kind = STEP_START,
                     .parent = NO_ID,
                     .target = i - MAX_STARTS,
                     .side = (uint8_t)i,
                     .reversed = starts->courses[i].reversed,
                     .standing = starts->standing,
                     .running_off = true};
        step.visit = visit_for(search, &step);
        ARRAY_PUSH(&search->steps, step);
        if (search->targets.stages.count > 0) heap_push(&search->open, 0, i);
    }
    search->phase = EXPANDING;
    search->furthest = 0;
    search->halted = NO_ID;
    search->nodes += search->targets.all.count;
}

void search_begin(Search *search, const Rules *rules, const Starts *starts) {
    ASSERT(starts->count > 0);
    search->rules = rules;
    search->starts = starts;
    search->first_node = search->nodes;
    search->careful = false;
    restart(search);
}

static double start_s(const Search *search) {
    return course_end_s(&search->starts->courses[0]);
}

static bool meets_own_tail(Search *search, const Course *course, uint32_t span, double from_s) {
    const Rules *rules = search->rules;
    return own_tail_span_conflict_s(rules->network, WAY(&course->spans), span, from_s,
                                    rules->consist->length, &search->nodes) < INFINITY;
}

/* Sets `scratch` to enough of the way to a step to hold the train. False if it cannot go that way.
 */
static bool trace_body(Search *search, uint32_t index) {
    const Step *step = &search->steps.items[index];
    Course *body = &search->scratch;
    double wanted = MOST_STRETCH * search->rules->consist->length;
    if (search->careful) wanted = 2 * wanted + span_length(&step->span);
    uint64_t node_limit = search->nodes + MAX_NODES_A_STEP;
    begin_trace(search, trace_origin(search, index, wanted), index, body);
    double from_s = course_end_s(body);
    while (search->chain.count > 0) {
        from_s = course_end_s(body);
        if (search->nodes > node_limit || !trace_next(search, body)) return false;
    }
    /* What came before the step was checked when its parent was admitted. */
    uint32_t span = way_index(WAY(&body->spans), from_s + SAME_PLACE);
    for (; search->careful && step->kind != STEP_START && span < body->spans.count; span++) {
        if (search->nodes > node_limit || meets_own_tail(search, body, span, from_s)) return false;
    }
    return true;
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

/* The other ways into the first halt stay in play, in case there is no way on from this one. */
static bool is_left_behind(const Search *search, const Step *step) {
    uint32_t front = search->steps.items[search->furthest].stage;
    if (search->halted != NO_ID && step->stage <= search->steps.items[search->halted].stage)
        front = search->steps.items[search->halted].stage;
    return step->stage + STAGES_IN_PLAY < front;
}

/* Whether the step is worth taking. Unless it is a plain run, `scratch` then leads up to it. */
static bool admit(Search *search, uint32_t index) {
    const Step *step = &search->steps.items[index];
    Visit *visit = &search->visits.items[step->visit];
    if (visit->times >= (search->careful ? CAREFUL_VISITS : 1) || is_left_behind(search, step))
        return false;
    search->nodes++;
    if (step->kind != STEP_RUN || search->careful) {
        if (!trace_body(search, index) || requeue_dearer_turn(search, index)) return false;
    }
    visit->times++;
    return true;
}

static void note_progress(Search *search, uint32_t index) {
    Step *steps = search->steps.items, *step = &steps[index];
    if (step->stage > steps[search->furthest].stage) search->furthest = index;
    if (step->kind != STEP_SERVE) return;
    search->nodes += nodes_to_place(search->rules);
    const Stage *served = &search->targets.stages.items[step->stage - 1];
    if (!served->halts) return;
    bool cheaper =
        search->halted == NO_ID || (!served->commits && step->cost < steps[search->halted].cost);
    if (cheaper) search->halted = index;
    if (served->commits) step->cost = COMMITTED_COST;
}

static void trace_to(Search *search, uint32_t last) {
    search->phase = TRACING;
    search->last = last;
    begin_trace(search, trace_origin(search, last, INFINITY), last, &search->found);
}

static bool is_exhausted(const Search *search) {
    bool has_served = search->steps.items[search->furthest].stage > 0;
    return search->open.count == 0 || search->steps.count >= MAX_STEPS ||
           search->nodes - search->first_node >= (has_served ? NODES_TO_GO_FURTHER : MAX_NODES);
}

static void expand_next(Search *search) {
    uint32_t index = heap_pop(&search->open).value;
    if (!admit(search, index)) return;
    const Step *step = &search->steps.items[index];
    if (step->stage == search->targets.stages.count) {
        trace_to(search, index);
        return;
    }
    note_progress(search, index);
    if (ends_at_junction(step)) {
        expand_junction(search, index);
    } else if (!step->standing || !serve_on_the_spot(search, index)) {
        expand_place(search, index);
    }
}

/* The whole search */

static bool is_complete(const Search *search) {
    return search->steps.items[search->last].stage == search->targets.stages.count;
}

/* Checking every step against the tail is slow, so it is done only after a course has failed.
 * False if there is nothing left to try. */
static bool reject_course(Search *search) {
    if (search->careful) {
        search->phase = EXPANDING;
        return is_complete(search);
    }
    search->careful = true;
    restart(search);
    return true;
}

static SearchResult advance(Search *search) {
    Course *found = &search->found;
    bool legal = true;
    if (search->phase == EXPANDING && !is_exhausted(search)) {
        expand_next(search);
    } else if (search->phase == EXPANDING) {
        if (search->steps.items[search->furthest].stage == 0) return SEARCH_FAILED;
        trace_to(search, search->halted != NO_ID ? search->halted : search->furthest);
    } else if (search->phase == TRACING && search->chain.count > 0) {
        legal = trace_next(search, found);
    } else if (search->phase == TRACING) {
        search->phase = CHECKING;
        search->checked = way_index(WAY(&found->spans), start_s(search) + SAME_PLACE);
    } else if (search->checked < found->spans.count) {
        legal = !meets_own_tail(search, found, search->checked++, start_s(search));
    } else {
        return is_complete(search) ? SEARCH_FOUND : SEARCH_PARTIAL;
    }
    return legal || reject_course(search) ? SEARCH_PAUSED : SEARCH_FAILED;
}

SearchResult search_run(Search *search, const Rules *rules, const Starts *starts,
                        uint64_t node_limit) {
    search->rules = rules;
    search->starts = starts;
    SearchResult result = SEARCH_PAUSED;
    while (result == SEARCH_PAUSED && search->nodes < node_limit) result = advance(search);
    return result;
}

void search_free(Search *search) {
    targets_free(&search->targets);
    course_free(&search->found);
    course_free(&search->scratch);
    ARRAY_FREE(&search->steps);
    ARRAY_FREE(&search->visits);
    ARRAY_FREE(&search->open);
    ARRAY_FREE(&search->latest_visit);
    ARRAY_FREE(&search->chain);
}

void starts_free(Starts *starts) {
    for (int i = 0; i < MAX_STARTS; i++) course_free(&starts->courses[i]);
}
