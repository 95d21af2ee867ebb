#include "core/route/targets.h"

#include "core/track/walk.h"

#define SHORT_PLATFORM_PENALTY 10000.0

void targets_clear(Targets *targets) {
    targets->stages.count = targets->all.count = targets->approaches.count = 0;
}

void targets_free(Targets *targets) {
    ARRAY_FREE(&targets->stages);
    ARRAY_FREE(&targets->all);
    ARRAY_FREE(&targets->approaches);
    ARRAY_FREE(&targets->scratch);
}

/* Its approach is in `scratch`. */
static void add_target(Targets *targets, const Rules *rules, StopId id, bool enters_depot) {
    Stage *stage = &ARRAY_LAST(&targets->stages);
    const Spans *approach = &targets->scratch;
    ARRAY_EACH (const Span, span, approach) {
        if (!rules_allow(rules, span)) return;
    }
    Place entry = {approach->items[0].track, approach->items[0].direction, approach->items[0].from};
    ARRAY_PUSH(&targets->all,
               (Target){targets->stages.count - 1, id, entry, targets->approaches.count,
                        approach->count, 0, enters_depot});
    ARRAY_EACH (const Span, span, approach) ARRAY_PUSH(&targets->approaches, *span);

    Place end = span_end(&ARRAY_LAST(approach));
    if (landmarks_exist(rules->landmarks))
        landmarks_add_to_goal(rules->landmarks, rules->network, end, &stage->goal);
    Point point = track_point(network_track(rules->network, end.track), end.at);
    Box *box = &stage->bounds;
    *box = (Box){lesser(box->min_x, point.x), lesser(box->min_y, point.y),
                 greater(box->max_x, point.x), greater(box->max_y, point.y)};
}

static void add_stop(Targets *targets, const Stops *stops, const Rules *rules, StopId id) {
    Stage *stage = &ARRAY_LAST(&targets->stages);
    if (stage->halts && rules->full_stops && id_list_has(rules->full_stops, id)) return;
    bool enters_depot = stage->halts && stops_get(stops, id)->depot;
    stage->commits |= enters_depot;
    for (int i = 0; i < 2; i++) {
        stop_approach(stops_get(stops, id), i == 0 ? FORWARD : BACKWARD,
                      stage->halts ? rules->consist->length : 0, &targets->scratch);
        add_target(targets, rules, id, enters_depot);
    }
}

static void add_meeting_places(Targets *targets, const Rules *rules, uint32_t order) {
    ARRAY_EACH (const Meeting, meeting, rules->meetings) {
        if (meeting->order != order) continue;
        Place place = meeting->place;
        targets->scratch.count = 0;
        spans_append(&targets->scratch,
                     (Span){place.track, place.direction, place.at, place.at, 0});
        add_target(targets, rules, NO_ID, false);
    }
}

static int compare_targets(const void *left, const void *right) {
    const Target *a = left, *b = right;
    if (a->entry.track != b->entry.track) return a->entry.track < b->entry.track ? -1 : 1;
    return (a->first_span > b->first_span) - (a->first_span < b->first_span);
}

static double box_gap(Box a, Box b) {
    double x = greater(0, greater(a.min_x - b.max_x, b.min_x - a.max_x));
    double y = greater(0, greater(a.min_y - b.max_y, b.min_y - a.max_y));
    return sqrt(x * x + y * y);
}

double platform_penalty(const Stop *stop, const Consist *consist) {
    return stop->length > consist->length - LENGTH_ROUNDING ? 0 : SHORT_PLATFORM_PENALTY;
}

static void penalise_short_platforms(Targets *targets, const Stops *stops, const Rules *rules,
                                     uint32_t first) {
    Target *begin = targets->all.items + first, *end = targets->all.items + targets->all.count;
    double least = INFINITY;
    for (Target *target = begin; target < end; target++) {
        target->penalty = platform_penalty(stops_get(stops, target->stop), rules->consist);
        least = lesser(least, target->penalty);
    }
    for (Target *target = begin; target < end; target++) target->penalty -= least;
}

/* A train that halts may then reverse, and its head jumps its length for nothing. */
static double free_distance(const Stage *stage, const Rules *rules) {
    return stage->halts ? MOST_STRETCH * rules->consist->length : 0;
}

static void add_gap_to_earlier_stages(Targets *targets, const Rules *rules) {
    Stage *stages = targets->stages.items;
    uint32_t last = targets->stages.count - 1;
    if (last == 0) return;
    double gap = box_gap(stages[last - 1].bounds, stages[last].bounds) -
                 free_distance(&stages[last - 1], rules);
    for (uint32_t i = last; gap > 0 && i-- > 0 && !stages[i].commits;) stages[i].beyond += gap;
}

bool targets_add(Targets *targets, const Stops *stops, const Rules *rules, const Order *order,
                 uint32_t index) {
    StopId single;
    IdList platforms = stops_of_order(stops, order, rules->owner, &single);
    uint32_t first = targets->all.count;
    Box nothing = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    ARRAY_PUSH(&targets->stages, (Stage){.order = index,
                                         .halts = order->kind != ORDER_VIA,
                                         .commits = order->kind == ORDER_STOP,
                                         .bounds = nothing});
    if (landmarks_exist(rules->landmarks))
        ARRAY_LAST(&targets->stages).goal = landmarks_empty_goal(rules->landmarks);
    ARRAY_EACH (const StopId, id, &platforms) add_stop(targets, stops, rules, *id);
    if (order->kind == ORDER_COUPLE && rules->meetings) add_meeting_places(targets, rules, index);
    if (targets->all.count == first) {
        targets->stages.count--;
        return false;
    }
    if (platforms.count > 0) penalise_short_platforms(targets, stops, rules, first);
    qsort(targets->all.items + first, targets->all.count - first, sizeof(Target), compare_targets);
    add_gap_to_earlier_stages(targets, rules);
    return true;
}

bool targets_add_trip(Targets *targets, const Stops *stops, const Rules *rules,
                      const Schedule *schedule, uint32_t first) {
    uint32_t index = first;
    for (int i = 0; i < MAX_STAGES && index != NO_ORDER; i++) {
        const Order *order = &schedule->orders.items[index];
        if (!targets_add(targets, stops, rules, order, index)) return false;
        if (order->kind != ORDER_VIA) return true;
        index = schedule_next(schedule, index);
    }
    return false;
}

uint32_t targets_find(const Targets *targets, uint32_t stage, TrackId track) {
    uint32_t low = 0, high = targets->all.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        const Target *target = &targets->all.items[middle];
        if (target->stage < stage || (target->stage == stage && target->entry.track < track)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

double targets_estimate(const Targets *targets, const Rules *rules, uint32_t stage, Point point,
                        JunctionId junction) {
    if (stage == targets->stages.count) return 0;
    const Stage *next = &targets->stages.items[stage];
    double bound = box_gap(next->bounds, (Box){point.x, point.y, point.x, point.y});
    if (junction != NO_ID && landmarks_exist(rules->landmarks))
        bound = greater(bound, landmarks_bound(rules->landmarks, &next->goal, junction));
    return bound + next->beyond;
}

double targets_estimate_after(const Targets *targets, const Rules *rules, const Target *served) {
    const Stage *stage = &targets->stages.items[served->stage];
    if (stage->commits) return 0;
    Way approach = target_approach(targets, served);
    Place end = span_end(&approach.items[approach.count - 1]);
    Point point = track_point(network_track(rules->network, end.track), end.at);
    double bound = targets_estimate(targets, rules, served->stage + 1, point, NO_ID);
    return greater(0, bound - free_distance(stage, rules));
}
