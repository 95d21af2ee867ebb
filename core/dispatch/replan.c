#include "core/dispatch/replan.h"

#include "core/dispatch/driver.h"
#include "core/traffic/bookings.h"
#include "core/traffic/waiting.h"

/* A route is changed only for one that is cheaper by more than this. */
#define WORTH_CHANGING 1.0
/* Spent on other ways into a station, looking for one that the train can go on from. */
#define NODES_FOR_ENTRIES 300000
/* The most that one call from the dispatcher may cost. */
#define NODES_FOR_DISPATCHER 100000

/* One train's planning. */
typedef struct {
    Drafts *drafts;
    Railway *railway;
    Train *train;
    Rules rules, tolled_rules;
    ParkedToll toll;
    double start_s;
    uint32_t kept_cues;  /* those up to `start_s` */
    uint32_t order;      /* the first to be served after them */
    uint64_t node_limit; /* on drafts_nodes */
} Job;

static bool is_stop_cue(const Cue *cue) {
    return cue->kind != CUE_REVERSE;
}

/* The end of the last booking that other trains depend on, else the braking point. */
static double free_from_s(const Train *train) {
    double s = train_braking_s(train);
    ARRAY_EACH (const Booking, booking, &train->traffic.bookings) {
        if (booking->negotiated) s = greater(s, booking->end_s);
    }
    return s;
}

/* A train that is told of a waypoint too late to turn off passes it anyway. */
static void note_committed_waypoints(Job *job) {
    Train *train = job->train;
    double from_s =
        job->kept_cues ? train->route.cues.items[job->kept_cues - 1].s : train->motion.head_s;
    if (job->kept_cues) from_s += train->route.cues.items[job->kept_cues - 1].retrace;
    for (int i = 0; i < MAX_STAGES && job->order != NO_ORDER; i++) {
        const Order *order = &train->orders.schedule.orders.items[job->order];
        StopId id = registry_find(&job->railway->stops.registry, order->target->chars);
        if (order->kind != ORDER_VIA || id == NO_ID) return;
        const Stop *stop = stops_get(&job->railway->stops, id);
        from_s = way_find(WAY(&train->route.path), stop->track, stop->at, from_s + 2 * SAME_PLACE,
                          job->start_s + SAME_PLACE);
        if (from_s == INFINITY) return;
        ARRAY_INSERT(&train->route.cues, job->kept_cues, (Cue){from_s, CUE_VIA, job->order, id, 0});
        job->kept_cues++;
        job->order = schedule_next(&train->orders.schedule, job->order);
    }
}

/* A start that rounding has put just past a reversal would face back, with no cue to say so. */
static double short_of_reversal_s(const Train *train, double s) {
    ARRAY_EACH (const Cue, cue, &train->route.cues) {
        double past = s - cue->s;
        if (cue->kind == CUE_REVERSE && past > SAME_PLACE / 4 && past < 4 * SAME_PLACE)
            return cue->s;
    }
    return s;
}

static void begin_at(Job *job, double start_s) {
    Train *train = job->train;
    job->start_s = start_s = short_of_reversal_s(train, start_s);
    job->order = train->orders.call == CALL_NONE
                     ? train->orders.current
                     : schedule_next(&train->orders.schedule, train->orders.current);
    for (job->kept_cues = 0; job->kept_cues < train->route.cues.count; job->kept_cues++) {
        const Cue *cue = &train->route.cues.items[job->kept_cues];
        if (cue->s + cue->retrace > start_s + SAME_PLACE) break;
        if (is_stop_cue(cue)) job->order = schedule_next(&train->orders.schedule, cue->order);
    }
    train_course_at(train, &job->railway->network, start_s, &job->drafts->start);
}

static bool stands_at_start(const Job *job) {
    const Cue *last = job->kept_cues ? &job->train->route.cues.items[job->kept_cues - 1] : NULL;
    if (last && last->s > job->start_s - SAME_PLACE) return last->kind == CUE_HALT;
    return job->train->motion.speed == 0 && job->start_s <= job->train->motion.head_s;
}

static bool ends_in_halt(const Course *course) {
    return course->cues.count > 0 && ARRAY_LAST(&course->cues).kind == CUE_HALT;
}

static void begin_search(Job *job, Search *search, const Rules *rules, const Course *start,
                         uint32_t order, bool standing) {
    targets_of_trip(&search->targets, &job->railway->stops, rules, &job->train->orders.schedule,
                    order);
    search_begin(search, rules, start, standing);
    uint64_t spent = drafts_nodes(job->drafts);
    search->node_limit = search->nodes + (spent < job->node_limit ? job->node_limit - spent : 0);
    job->drafts->searches++;
}

static bool meets_parked_train(const Job *job, const Course *course, double from_s) {
    return rules_toll(&job->tolled_rules, WAY(&course->spans), from_s, course_end_s(course)) > 0;
}

/* Adds the leg that follows the course's halt, so that the dispatcher can see beyond the stop.
 * False if there is such a leg but no way to run it. */
static bool add_onward_trip(Job *job, Course *course) {
    if (!ends_in_halt(course)) return true;
    uint32_t order = schedule_next(&job->train->orders.schedule, ARRAY_LAST(&course->cues).order);
    if (order == NO_ORDER) return true;
    Search *search = &job->drafts->onward_search;
    Course *onward = &job->drafts->onward;
    double halt_s = course_end_s(course), length = course_length(course, &job->rules);
    course_begin(onward, WAY(&course->spans), halt_s, length, course->reversed);
    begin_search(job, search, &job->rules, onward, order, true);
    if (!search_next(search, onward)) return false;
    if (meets_parked_train(job, onward, halt_s)) {
        course_begin(onward, WAY(&course->spans), halt_s, length, course->reversed);
        begin_search(job, search, &job->tolled_rules, onward, order, true);
        if (!search_next(search, onward)) return false;
    }
    spans_append_way(&course->spans, WAY(&onward->spans), halt_s, course_end_s(onward));
    ARRAY_EACH (const Cue, cue, &onward->cues) ARRAY_PUSH(&course->cues, *cue);
    return true;
}

/* Where the first leg of a run of cues ends. */
static double trip_end_s(const Cues *cues, uint32_t first, double otherwise) {
    for (uint32_t i = first; i < cues->count; i++) {
        if (cues->items[i].kind == CUE_HALT) return cues->items[i].s;
    }
    return otherwise;
}

typedef enum { FOUND_NOTHING, FOUND_DEAD_END, FOUND_THROUGH_ROUTE } Found;

/* Sets `best` to the cheapest route from whose end the train can go on, else the cheapest. */
static Found search_route(Job *job, const Rules *rules) {
    Drafts *drafts = job->drafts;
    begin_search(job, &drafts->search, rules, &drafts->start, job->order, stands_at_start(job));
    if (!search_next(&drafts->search, &drafts->best)) {
        return search_partial(&drafts->search, &drafts->best) ? FOUND_DEAD_END : FOUND_NOTHING;
    }
    if (add_onward_trip(job, &drafts->best)) return FOUND_THROUGH_ROUTE;
    if (drafts->onward_search.targets.stages.count == 0) return FOUND_DEAD_END;
    uint64_t node_limit = drafts_nodes(drafts) + NODES_FOR_ENTRIES;
    while (drafts_nodes(drafts) < node_limit && search_next(&drafts->search, &drafts->candidate)) {
        if (!add_onward_trip(job, &drafts->candidate)) continue;
        course_copy(&drafts->best, &drafts->candidate);
        return FOUND_THROUGH_ROUTE;
    }
    return FOUND_DEAD_END;
}

/* Looking for parked trains on every edge is slow, so it is done only if one is in the way. */
static Found find_route(Job *job) {
    Found found = search_route(job, &job->rules);
    if (found == FOUND_NOTHING) return found;
    const Course *best = &job->drafts->best;
    double end_s = trip_end_s(&best->cues, 0, course_end_s(best));
    bool tolled = rules_toll(&job->tolled_rules, WAY(&best->spans), job->start_s, end_s) > 0;
    job->train->route.avoids_parked = tolled;
    return tolled ? search_route(job, &job->tolled_rules) : found;
}

/* If the train's present leg is as good as the one in `best`, puts that there instead. */
static void prefer_present_route(Job *job, Found found) {
    const Train *train = job->train;
    Course *best = &job->drafts->best, *present = &job->drafts->candidate;
    Way path = WAY(&train->route.path), way = WAY(&best->spans);
    double end_s = trip_end_s(&train->route.cues, job->kept_cues, INFINITY);
    double best_end_s = trip_end_s(&best->cues, 0, INFINITY);
    if (end_s == INFINITY || best_end_s == INFINITY) return;
    if (end_s < job->start_s + SAME_PLACE || best_end_s < job->start_s + SAME_PLACE) return;
    if (way_divergence(path, way, job->start_s) > greater(end_s, best_end_s) - SAME_PLACE) return;

    bool reversed = job->drafts->start.reversed;
    double cost =
        route_cost(&job->tolled_rules, path, &train->route.cues, job->start_s, end_s, reversed);
    double best_cost =
        route_cost(&job->tolled_rules, way, &best->cues, job->start_s, best_end_s, reversed);
    if (best_cost < cost - WORTH_CHANGING) return;

    course_copy(present, &job->drafts->start);
    spans_append_way(&present->spans, path, job->start_s, end_s);
    for (uint32_t i = job->kept_cues; !ends_in_halt(present); i++) {
        ARRAY_PUSH(&present->cues, train->route.cues.items[i]);
        present->reversed ^= train->route.cues.items[i].kind == CUE_REVERSE;
    }
    if (add_onward_trip(job, present) || found == FOUND_DEAD_END) course_copy(best, present);
}

static bool same_cue(const Cue *a, const Cue *b) {
    return a->kind == b->kind && a->order == b->order && a->stop == b->stop &&
           fabs(a->s - b->s) < SAME_PLACE;
}

/* Replaces the path from where it first differs from `best`. True if the present leg changed. */
static bool adopt_route(Job *job, Found found) {
    Train *train = job->train;
    const Course *best = &job->drafts->best;
    double old_end_s = way_end_s(WAY(&train->route.path));
    double old_trip_end_s =
        trip_end_s(&train->route.cues, 0,
                   train->route.cues.count ? ARRAY_LAST(&train->route.cues).s : old_end_s);
    double fork_s = way_divergence(WAY(&train->route.path), WAY(&best->spans), job->start_s);
    uint32_t same = 0, kept = job->kept_cues;
    for (; same < best->cues.count && kept < train->route.cues.count; same++, kept++) {
        const Cue *cue = &train->route.cues.items[kept];
        if (!same_cue(cue, &best->cues.items[same]) || cue->s + cue->retrace > fork_s + SAME_PLACE)
            break;
    }
    /* The dispatcher may have added trips beyond those that were planned here. */
    if (found == FOUND_THROUGH_ROUTE && same == best->cues.count && ends_in_halt(best))
        return false;
    if (kept < train->route.cues.count) fork_s = lesser(fork_s, train->route.cues.items[kept].s);
    if (same < best->cues.count) fork_s = lesser(fork_s, best->cues.items[same].s);
    fork_s = greater(fork_s, job->start_s);
    bool ends_alike = fork_s > greater(old_end_s, course_end_s(best)) - SAME_PLACE;
    if (ends_alike && same == best->cues.count && kept == train->route.cues.count) return false;

    path_cut(job->railway, train, fork_s, kept);
    spans_append_way(&train->route.path, WAY(&best->spans), fork_s, course_end_s(best));
    for (; same < best->cues.count; same++) ARRAY_PUSH(&train->route.cues, best->cues.items[same]);
    railway_path_changed(job->railway, train);
    return fork_s < old_trip_end_s - SAME_PLACE;
}

static bool has_stop_ahead(const Train *train) {
    ARRAY_EACH (const Cue, cue, &train->route.cues) {
        if (is_stop_cue(cue)) return true;
    }
    return false;
}

/* A waypoint is no reason to slow, even if it is the last order. The train brakes once past it. */
static void run_out_past_last_waypoint(Job *job) {
    Train *train = job->train;
    const Cue *last = train->route.cues.count > 0 ? &ARRAY_LAST(&train->route.cues) : NULL;
    if (last == NULL || last->kind != CUE_VIA ||
        schedule_next(&train->orders.schedule, last->order) != NO_ORDER)
        return;
    double speed = train->stock.performance.max_speed;
    driver_extend_path(job->railway, train,
                       last->s + speed * (speed / (2 * train->stock.performance.braking) + 2));
}

static void plan_schedule(Job *job) {
    Train *train = job->train;
    begin_at(job, free_from_s(train));
    note_committed_waypoints(job);
    Found found = job->order == NO_ORDER ? FOUND_NOTHING : find_route(job);
    if (found == FOUND_NOTHING && job->order != NO_ORDER && job->start_s > train_braking_s(train) &&
        trip_end_s(&train->route.cues, 0, INFINITY) > job->start_s + SAME_PLACE) {
        begin_at(job, train_braking_s(train));
        note_committed_waypoints(job);
        found = find_route(job);
    }
    if (found == FOUND_NOTHING) {
        path_cut(job->railway, train, job->start_s, job->kept_cues);
    } else {
        prefer_present_route(job, found);
        bool changed = adopt_route(job, found) || train->route.broken;
        if (changed && train->orders.at_stop == NULL)
            railway_report(job->railway, EVENT_REROUTED, train, NULL);
        if (changed) train_ask_again(train);
    }
    run_out_past_last_waypoint(job);
    bool unreachable = train->orders.call == CALL_NONE && !has_stop_ahead(train);
    if (unreachable && !train->route.unreachable)
        railway_report(job->railway, EVENT_NO_ROUTE, train, NULL);
    train->route.unreachable = unreachable;

    bool must_move = !has_stop_ahead(train) ||
                     way_end_s(WAY(&train->route.path)) > train->motion.head_s + SAME_PLACE;
    if (train->orders.call == CALL_SETTLED && must_move) {
        train->orders.call = CALL_DWELLING;
        train->orders.served_in_place = 0;
    }
}

static void begin_job(Job *job, Drafts *drafts, Railway *railway, Train *train, uint64_t nodes) {
    *job = (Job){.drafts = drafts,
                 .railway = railway,
                 .train = train,
                 .node_limit = drafts_nodes(drafts) + nodes};
    job->rules = train_rules(railway, train, NULL);
    job->tolled_rules = train_rules(railway, train, &job->toll);
}

void replan(Drafts *drafts, Railway *railway, Train *train) {
    Job job;
    begin_job(&job, drafts, railway, train, UINT32_MAX);
    plan_schedule(&job);
}

/* Replaces the path past the job's start with `best`, as far as that many halts. */
static void append_trips(Job *job, uint32_t trips) {
    Route *route = &job->train->route;
    const Course *best = &job->drafts->best;
    double end_s = course_end_s(best);
    spans_truncate(&route->path, job->start_s);
    route->cues.count = job->kept_cues;
    ARRAY_EACH (const Cue, cue, &best->cues) {
        ARRAY_PUSH(&route->cues, *cue);
        if (cue->kind != CUE_HALT || --trips > 0) continue;
        end_s = cue->s;
        break;
    }
    spans_append_way(&route->path, WAY(&best->spans), job->start_s, end_s);
    railway_path_changed(job->railway, job->train);
    run_out_past_last_waypoint(job);
}

bool replan_beyond_bookings(Drafts *drafts, Railway *railway, Train *train) {
    Job job;
    begin_job(&job, drafts, railway, train, NODES_FOR_DISPATCHER);
    begin_at(&job, train->traffic.booked_s);
    if (job.order == NO_ORDER) {
        run_out_past_last_waypoint(&job);
        return true;
    }
    if (find_route(&job) == FOUND_NOTHING) return false;
    append_trips(&job, 2);
    return true;
}

bool replan_add_trip(Drafts *drafts, Railway *railway, Train *train) {
    if (!train_is_scheduled(train)) return false;
    Job job;
    begin_job(&job, drafts, railway, train, NODES_FOR_DISPATCHER);
    begin_at(&job, way_end_s(WAY(&train->route.path)));
    bool avoided_parked = train->route.avoids_parked;
    bool found = job.order != NO_ORDER && find_route(&job) != FOUND_NOTHING;
    train->route.avoids_parked |= avoided_parked;
    if (found) append_trips(&job, 1);
    return found;
}

uint64_t drafts_nodes(const Drafts *drafts) {
    return drafts->search.nodes + drafts->onward_search.nodes;
}

void drafts_free(Drafts *drafts) {
    search_free(&drafts->search);
    search_free(&drafts->onward_search);
    course_free(&drafts->start);
    course_free(&drafts->best);
    course_free(&drafts->candidate);
    course_free(&drafts->onward);
}
