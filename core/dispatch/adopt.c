#include "core/dispatch/adopt.h"

#include "core/dispatch/partner.h"
#include "core/dispatch/rules.h"
#include "core/route/search.h"
#include "core/state/route.h"
#include "core/traffic/bookings.h"

/* A route is changed only for one that is cheaper by more than this. */
#define WORTH_CHANGING 1.0

/* The index of the first halt from `first` on, or the count of cues. */
static uint32_t next_halt(const Cues *cues, uint32_t first) {
    while (first < cues->count && cues->items[first].kind != CUE_HALT) first++;
    return first < cues->count ? first : cues->count;
}

void course_keep_trips(Course *course, const Railway *railway, const Train *train, uint32_t trips) {
    Cues *cues = &course->cues;
    for (uint32_t i = next_halt(cues, 0); i + 1 < cues->count; i = next_halt(cues, i + 1)) {
        if (--trips > 0 && next_trip_is_foreseen(railway, train, cues->items[i].order)) continue;
        spans_truncate(&course->spans, cues->items[i].s);
        cues->count = i + 1;
    }
}

/* Comparing */

/* A way on from the fork. */
typedef struct {
    Way way;
    const Cues *cues;
    uint32_t halts[2]; /* indexes of cues; their count if there is no such halt */
} Option;

typedef struct {
    const Railway *railway;
    const Train *train;
    Rules rules;
    double fork_s;
    bool reversed; /* at the fork */
} Contest;

static Option option_of(Way way, const Cues *cues, uint32_t first_cue) {
    uint32_t first = next_halt(cues, first_cue);
    return (Option){way, cues, {first, next_halt(cues, first + 1)}};
}

static uint32_t trips_of(const Option *option) {
    return (option->halts[0] < option->cues->count) + (option->halts[1] < option->cues->count);
}

static const Cue *halt_of(const Option *option, uint32_t trip) {
    return &option->cues->items[option->halts[trip]];
}

static const Order *order_of(const Contest *contest, const Cue *halt) {
    return &contest->train->orders.schedule.orders.items[halt->order];
}

/* An edit to a stop or a train can outdate a halt without cutting the path. */
static double halt_cost(const Contest *contest, Way way, const Cue *halt) {
    if (halt->stop == NO_ID)
        return partner_is_met_at(contest->railway, contest->train, way, halt) ? 0 : INFINITY;
    const Stop *stop = stops_get(&contest->railway->stops, halt->stop);
    StopId single;
    IdList served = stops_of_order(&contest->railway->stops, order_of(contest, halt),
                                   contest->rules.owner, &single);
    if (!id_list_has(&served, halt->stop)) return INFINITY;
    return search_penalty(&contest->rules, platform_penalty(stop, contest->rules.consist));
}

static double cost_of(const Contest *contest, const Option *option, uint32_t trips) {
    double end_s = halt_of(option, trips - 1)->s;
    double cost = route_cost(&contest->rules, option->way, option->cues, contest->fork_s, end_s,
                             contest->reversed);
    for (uint32_t trip = 0; trip < trips; trip++)
        cost += halt_cost(contest, option->way, halt_of(option, trip));
    Way part = way_between(option->way, contest->fork_s, end_s);
    for (uint32_t i = 0; i < part.count; i++) {
        if (rules_close_track(&contest->rules, part.items[i].track)) return INFINITY;
    }
    return cost;
}

static bool is_as_good(const Contest *contest, const Option *present, const Option *best,
                       uint32_t trips) {
    if (trips_of(present) < trips) return false;
    double cost = cost_of(contest, present, trips);
    return cost < INFINITY && cost <= cost_of(contest, best, trips) + WORTH_CHANGING;
}

/* The way to a single stop is chosen by its own cost, and a platform with the way on from it. */
static bool keeps_whole_route(const Contest *contest, const Option *present, const Option *best) {
    bool commits = order_of(contest, halt_of(best, 0))->kind == ORDER_STOP;
    return is_as_good(contest, present, best, trips_of(best)) &&
           (trips_of(best) == 1 || !commits || is_as_good(contest, present, best, 1));
}

/* Whether the middle of each span in the `length` before `end_s` is on the other way too. */
static bool lies_along(Way way, double end_s, Way other, double other_end_s, double length) {
    Way body = way_between(way, end_s - length, end_s);
    for (uint32_t i = 0; i < body.count; i++) {
        Span span = span_clip(&body.items[i], end_s - length, end_s);
        double s = span.start_s + span_length(&span) / 2;
        if (!same_place(way_place(way, s), way_place(other, s - end_s + other_end_s))) return false;
    }
    return true;
}

/* Whether the train would stand on the same rails, the same way round, at each first halt. */
static bool halt_alike(const Contest *contest, const Option *present, const Course *course,
                       const Option *best) {
    const Cue *a = halt_of(present, 0), *b = halt_of(best, 0);
    bool reversed = contest->reversed;
    for (uint32_t i = 0; i < best->halts[0]; i++)
        reversed ^= course->cues.items[i].kind == CUE_REVERSE;
    if (a->stop != b->stop || train_reversed_at(contest->train, a->s) != reversed) return false;
    double length = MOST_STRETCH * contest->rules.consist->length;
    if (lesser(a->s, b->s) - length < contest->fork_s) return false;
    return lies_along(present->way, a->s, best->way, b->s, length) &&
           lies_along(best->way, b->s, present->way, a->s, length);
}

/* Puts the train's present trip in place of the first trip of `course`. */
static void graft_present_trip(Course *course, const Option *present, const Option *best,
                               Fork fork) {
    double halt_s = halt_of(present, 0)->s, best_halt_s = halt_of(best, 0)->s;
    Course grafted = {0};
    spans_append_way(&grafted.spans, present->way, -INFINITY, halt_s);
    spans_append_way(&grafted.spans, best->way, best_halt_s, way_end_s(best->way));
    for (uint32_t i = fork.kept_cues; i <= present->halts[0]; i++)
        ARRAY_PUSH(&grafted.cues, present->cues->items[i]);
    for (uint32_t i = best->halts[0] + 1; i < best->cues->count; i++) {
        ARRAY_PUSH(&grafted.cues, best->cues->items[i]);
        ARRAY_LAST(&grafted.cues).s += halt_s - best_halt_s;
    }
    course_free(course);
    *course = grafted;
}

/* True if the train should keep all that it has. Else `course` may be given its present trip. */
static bool prefer_present_route(const Railway *railway, const Train *train, Fork fork,
                                 Course *course) {
    Option present = option_of(WAY(&train->route.path), &train->route.cues, fork.kept_cues);
    Option best = option_of(WAY(&course->spans), &course->cues, 0);
    if (trips_of(&present) == 0 || trips_of(&best) == 0) return false;
    double halt_s = halt_of(&present, 0)->s, best_halt_s = halt_of(&best, 0)->s;
    if (lesser(halt_s, best_halt_s) < fork.s + SAME_PLACE) return false;
    bool same_trip =
        way_divergence(present.way, best.way, fork.s) > greater(halt_s, best_halt_s) - SAME_PLACE;
    if (same_trip && trips_of(&present) < 2) return false;

    ParkedToll toll;
    Contest contest = {railway, train, train_rules(railway, train, &toll), fork.s,
                       train_reversed_at(train, fork.s)};
    bool ends_at_halt = ARRAY_LAST(&course->cues).kind == CUE_HALT;
    bool goes_no_further = present.halts[0] + 1 == train->route.cues.count;
    bool comparable = trips_of(&best) == 2 || goes_no_further;
    if (ends_at_halt && comparable && keeps_whole_route(&contest, &present, &best)) return true;
    if (!same_trip && halt_alike(&contest, &present, course, &best) &&
        is_as_good(&contest, &present, &best, 1))
        graft_present_trip(course, &present, &best, fork);
    return false;
}

/* Adopting */

static bool same_cue(const Cue *a, const Cue *b) {
    return a->kind == b->kind && a->order == b->order && a->stop == b->stop &&
           fabs(a->s - b->s) < SAME_PLACE;
}

static double present_trip_end_s(const Route *route) {
    uint32_t halt = next_halt(&route->cues, 0);
    if (halt < route->cues.count) return route->cues.items[halt].s;
    return route->cues.count > 0 ? ARRAY_LAST(&route->cues).s : way_end_s(WAY(&route->path));
}

bool adopt_route(Railway *railway, Train *train, Fork fork, Course *best) {
    if (prefer_present_route(railway, train, fork, best)) return false;
    const Cues *cues = &train->route.cues;
    Way path = WAY(&train->route.path);
    double old_trip_end_s = present_trip_end_s(&train->route);
    double s = way_divergence(path, WAY(&best->spans), fork.s);
    uint32_t same = 0, kept = fork.kept_cues;
    for (; same < best->cues.count && kept < cues->count; same++, kept++) {
        const Cue *cue = &cues->items[kept];
        if (!same_cue(cue, &best->cues.items[same]) || cue->s + cue->retrace > s + SAME_PLACE)
            break;
    }
    if (kept < cues->count) s = lesser(s, cues->items[kept].s);
    if (same < best->cues.count) s = lesser(s, best->cues.items[same].s);
    s = greater(s, fork.s);
    bool ends_alike = s > greater(way_end_s(path), course_end_s(best)) - SAME_PLACE;
    if (ends_alike && same == best->cues.count && kept == cues->count) return false;

    path_cut(railway, train, s, kept);
    route_continue(railway, train, s, cues->count, WAY(&best->spans), course_end_s(best),
                   ARRAY_FROM(&best->cues, same), best->cues.count - same);
    return s < old_trip_end_s - SAME_PLACE;
}
