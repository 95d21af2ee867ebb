#include "core/route/search.h"

#include "core/base/assert.h"
#include "core/route/own_tail.h"
#include "core/route/search_graph.h"

/* Once a waypoint is passed, ways that are this many waypoints behind are given up. */
#define STAGES_IN_PLAY 8
#define MAX_STEPS 4000000
/* After this much work a search settles for the stages that it has served. */
#define NODES_TO_GO_FURTHER 1000000
#define MAX_NODES 12000000
/* A step that would take more than this to trace is not taken. */
#define MAX_NODES_A_STEP 200000
/* Puts the steps that follow a committing halt ahead of all that precede it. */
#define COMMITTED_COST (-1e12)

/* Building courses from steps */

static bool replay_step(Search *search, const Step *step, Course *course) {
    if (step->kind == STEP_REVERSE) {
        search->nodes += nodes_to_place(search->rules);
        course_reverse(course, search->rules);
    }
    if (step->kind == STEP_SET_BACK) {
        return course_set_back(course, search->rules, course_end_s(course) - step->offset,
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

/* False if the step sets back where there is no room. */
static bool trace_next(Search *search, Course *course) {
    return replay_step(search, &search->steps.items[search->chain.items[--search->chain.count]],
                       course);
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
        step.visit = search_visit(search, &step);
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

/* Sets `scratch` to the train as it lies after a step. False if it cannot go that way. */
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

/* A set-back is queued as if its room were plain track. True if it is dearer, and queued again. */
static bool requeue_dearer_set_back(Search *search, uint32_t index) {
    const Rules *rules = search->rules;
    Step step = search->steps.items[index];
    if (step.kind != STEP_SET_BACK || step.priced) return false;
    Way way = WAY(&search->scratch.spans);
    const Cue *cusp = &ARRAY_LAST(&search->scratch.cues);
    double from_s = 2 * cusp->s - way_end_s(way) + step.offset;
    double extra = rules_way_cost(rules, way, from_s, cusp->s, !step.reversed) -
                   (cusp->s - from_s) * rules->rate[!step.reversed] +
                   rules_toll(rules, way, cusp->s - cusp->retrace, cusp->s);
    if (extra < LENGTH_ROUNDING) return false;
    step.cost += extra;
    step.priced = true;
    search_push(search, step, search_junction_point(search, step.junction));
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
        if (!trace_body(search, index) || requeue_dearer_set_back(search, index)) return false;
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
        search_expand_junction(search, index);
    } else if (!step->standing || !search_serve_on_the_spot(search, index)) {
        search_expand_place(search, index);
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
