#include "core/dispatch/probes.h"

#include "core/dispatch/rules.h"

/* A detour also uses track that others might have had, and a long one rests on forecasts that are
 * seldom good. So it costs its own time, and as much again for each so many seconds of it. */
#define DETOUR_DOUBLING_SECONDS 20.0
/* A wait for turns that are already booked is sure, so a detour round it costs little extra. */
#define SURE_DETOUR_WEIGHT 1.5

Way branch_way(const PlanSearch *search, uint32_t branch) {
    if (branch == OWN_PATH) return WAY(&search->request.train->route.path);
    const Branch *own = &search->branches.items[branch];
    return (Way){ARRAY_FROM(&search->spans, own->first_span), own->span_count};
}

const Cue *branch_cue(const PlanSearch *search, uint32_t branch, uint32_t index) {
    const Cues *cues = &search->request.train->route.cues;
    if (branch == OWN_PATH) return index < cues->count ? &cues->items[index] : NULL;
    const Branch *own = &search->branches.items[branch];
    return index < own->cue_count ? &search->cues.items[own->first_cue + index] : NULL;
}

double probe_cost(const PlanSearch *search, const Probe *probe) {
    /* A train that stands aside keeps another waiting until it is there. */
    double seconds = probe->detour / search->rules.max_speed;
    if (search->request.goal == GOAL_ASIDE) {
        seconds += probe->route_cost / 2 / search->rules.max_speed;
    } else {
        double weight = 1 + seconds / DETOUR_DOUBLING_SECONDS;
        seconds *= search->wait_is_sure ? lesser(weight, SURE_DETOUR_WEIGHT) : weight;
    }
    return seconds + probe->lost + probe->delay_cost + probe->earlier_delay_costs +
           probe->stuck_cost + (probe->move.depart - probe->move.ready);
}

double detour_within(const PlanSearch *search, double cost) {
    double seconds =
        DETOUR_DOUBLING_SECONDS * (sqrt(1 + 4 * cost / DETOUR_DOUBLING_SECONDS) - 1) / 2;
    return search->wait_is_sure ? greater(seconds, cost / SURE_DETOUR_WEIGHT) : seconds;
}

/* Of equals the newest comes first, so a way that costs nothing is followed straight on. */
static void enqueue(PlanSearch *search, uint32_t index, double cost) {
    const Probe *probe = search_probe(search, index);
    double progress = probe->s - probe->detour - search->request.train->traffic.booked_s;
    heap_push(&search->open, cost - search->hurry * progress / search->rules.max_speed,
              UINT32_MAX - index);
}

void probe_offer(PlanSearch *search, const Probe *probe) {
    double cost = probe_cost(search, probe);
    bool starts = probe->move.from_s < search->request.train->traffic.booked_s + search->length;
    if (cost >= search->bound || (starts && cost > search->request.most_to_start)) return;
    if (probe->delay_cost + probe->earlier_delay_costs > search->request.most_to_others) return;
    ARRAY_PUSH(&search->probes, *probe);
    enqueue(search, search->probes.count - 1, cost);
}

uint32_t probe_take(PlanSearch *search) {
    while (search->open.count > 0) {
        uint32_t index = UINT32_MAX - heap_pop(&search->open).value;
        if (probe_cost(search, search_probe(search, index)) < search->bound) return index;
    }
    return NO_ID;
}

void probes_hurry(PlanSearch *search, double hurry) {
    search->hurry = hurry;
    uint32_t count = search->open.count;
    search->open.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t index = UINT32_MAX - search->open.items[i].value;
        enqueue(search, index, probe_cost(search, search_probe(search, index)));
    }
    search->work += count / 8;
}

void probe_chain(PlanSearch *search, uint32_t index, double from_s) {
    IdList *chain = &search->chain;
    chain->count = 0;
    for (const Probe *probe;
         (probe = search_probe(search, index))->parent != NO_ID && probe->s >= from_s;
         index = probe->parent) {
        ARRAY_PUSH(chain, index);
    }
    for (uint32_t i = 0; i < chain->count / 2; i++) {
        uint32_t first = chain->items[i];
        chain->items[i] = chain->items[chain->count - 1 - i];
        chain->items[chain->count - 1 - i] = first;
    }
    search->work += chain->count / 8;
}

Course *probe_trace(PlanSearch *search, uint32_t index, double from_s) {
    const Train *train = search->request.train;
    Course *course = &search->course;
    double start_s = train->traffic.booked_s;
    course_begin(course, WAY(&train->route.path), start_s, greater(0, start_s - from_s),
                 search_probe(search, index)->reversed);
    course->measured_s = -INFINITY;
    probe_chain(search, index, from_s);
    ARRAY_EACH (const uint32_t, link, &search->chain) {
        const Probe *probe = search_probe(search, *link);
        spans_append_way(&course->spans, branch_way(search, probe->branch), probe->from_s,
                         probe->s);
    }
    return course;
}

Course *probe_trace_body(PlanSearch *search, uint32_t index) {
    const Probe *probe = search_probe(search, index);
    search->work += 1 + search->rules.consist->cars.count / 8;
    if (probe->parent != NO_ID)
        return probe_trace(search, index, probe->s - MOST_STRETCH * search->length);
    train_course_at(search->request.train, search->rules.network, probe->s, &search->course);
    return &search->course;
}

double probe_tail_s(PlanSearch *search, uint32_t index) {
    const Probe *probe = search_probe(search, index);
    if (probe->s > probe->curved_until_s) return probe->s - search->length;
    return probe->s -
           greater(search->length, course_length(probe_trace_body(search, index), &search->rules));
}

uint64_t plan_search_work(const PlanSearch *search) {
    return search->work + search->slots.work + search->costs.work + search->passing.work;
}

void plan_search_free(PlanSearch *search) {
    ARRAY_FREE(&search->probes);
    ARRAY_FREE(&search->branches);
    ARRAY_FREE(&search->spans);
    ARRAY_FREE(&search->cues);
    ARRAY_FREE(&search->open);
    ARRAY_FREE(&search->forks);
    ARRAY_FREE(&search->chain);
    table_free(&search->best_at);
    course_free(&search->course);
    slots_free(&search->slots);
    cost_to_go_free(&search->costs);
    passing_search_free(&search->passing);
}
