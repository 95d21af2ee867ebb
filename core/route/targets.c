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

static void add_target(Targets *targets, const Stops *stops, const Rules *rules, StopId id,
                       Direction direction) {
    Stage *stage = &ARRAY_LAST(&targets->stages);
    Spans *approach = &targets->scratch;
    stop_approach(stops_get(stops, id), direction, stage->halts ? rules->consist->length : 0,
                  approach);
    ARRAY_EACH (const Span, span, approach) {
        if (!rules_allow(rules, span)) return;
    }
    Place entry = {approach->items[0].track, approach->items[0].direction, approach->items[0].from};
    ARRAY_PUSH(&targets->all, (Target){targets->stages.count - 1, id, entry,
                                       targets->approaches.count, approach->count, 0});
    ARRAY_EACH (const Span, span, approach) ARRAY_PUSH(&targets->approaches, *span);

    Place end = span_end(&ARRAY_LAST(approach));
    if (landmarks_exist(rules->landmarks))
        landmarks_add_to_goal(rules->landmarks, rules->network, end, &stage->goal);
    Point point = track_point(network_track(rules->network, end.track), end.at);
    Box *box = &stage->bounds;
    *box = (Box){lesser(box->min_x, point.x), lesser(box->min_y, point.y),
                 greater(box->max_x, point.x), greater(box->max_y, point.y)};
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

static bool is_long_enough(const Stops *stops, const Rules *rules, const Target *target) {
    return stops_get(stops, target->stop)->length > rules->consist->length - LENGTH_ROUNDING;
}

static void penalise_short_platforms(Targets *targets, const Stops *stops, const Rules *rules,
                                     uint32_t first) {
    Target *begin = targets->all.items + first, *end = targets->all.items + targets->all.count;
    bool fits_somewhere = false;
    for (const Target *target = begin; target < end; target++)
        fits_somewhere |= is_long_enough(stops, rules, target);
    for (Target *target = begin; target < end && fits_somewhere; target++) {
        if (!is_long_enough(stops, rules, target)) target->penalty = SHORT_PLATFORM_PENALTY;
    }
}

bool targets_add(Targets *targets, const Stops *stops, const Rules *rules, const Order *order,
                 uint32_t index) {
    StopId single = registry_find(&stops->registry, order->target->chars);
    IdList platforms = {&single, single != NO_ID, 1};
    if (order->kind == ORDER_STATION) platforms = *stops_of_station(stops, order->target->chars);

    uint32_t first = targets->all.count;
    Box nothing = {INFINITY, INFINITY, -INFINITY, -INFINITY};
    ARRAY_PUSH(&targets->stages,
               (Stage){.order = index, .halts = order->kind != ORDER_VIA, .bounds = nothing});
    if (landmarks_exist(rules->landmarks))
        ARRAY_LAST(&targets->stages).goal = landmarks_empty_goal(rules->landmarks);
    ARRAY_EACH (const StopId, id, &platforms) {
        add_target(targets, stops, rules, *id, FORWARD);
        add_target(targets, stops, rules, *id, BACKWARD);
    }
    if (targets->all.count == first) {
        targets->stages.count--;
        return false;
    }
    penalise_short_platforms(targets, stops, rules, first);
    qsort(targets->all.items + first, targets->all.count - first, sizeof(Target), compare_targets);
    Stage *last = &ARRAY_LAST(&targets->stages);
    double gap = last > targets->stages.items ? box_gap(last[-1].bounds, last->bounds) : 0;
    for (Stage *stage = targets->stages.items; stage < last; stage++) stage->beyond += gap;
    return true;
}

void targets_of_trip(Targets *targets, const Stops *stops, const Rules *rules,
                     const Schedule *schedule, uint32_t first) {
    targets_clear(targets);
    for (uint32_t index = first; index != NO_ORDER && targets->stages.count < MAX_STAGES;
         index = schedule_next(schedule, index)) {
        const Order *order = &schedule->orders.items[index];
        if (!targets_add(targets, stops, rules, order, index) || order->kind != ORDER_VIA) return;
    }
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
