#include "core/dispatch/replan.h"

#include "core/dispatch/adopt.h"
#include "core/dispatch/driver.h"
#include "core/dispatch/partner.h"
#include "core/dispatch/path_allowance.h"
#include "core/route/placement.h"
#include "core/state/orders.h"
#include "core/state/route.h"
#include "core/state/stop_limits.h"
#include "core/traffic/bookings.h"
#include "core/traffic/waiting.h"

/* The most that one call from the dispatcher may cost. */
#define NODES_FOR_DISPATCHER 100000
/* A plan that its train has overtaken starts again this far ahead, doubled for each time. */
#define LEAD_SECONDS 1.0
/* The most that placing a stored train both ways round may cost. */
#define NODES_TO_PLACE 200000

/* A plan's context, with what it points to. */
typedef struct {
    RouteContext context;
    ParkedToll toll;
} Inputs;

static void gather_inputs(Inputs *inputs, const Railway *railway, const Train *train) {
    inputs->context = (RouteContext){train_rules(railway, train, &inputs->toll), &railway->stops,
                                     &train->orders.schedule};
    inputs->context.rules.toll = toll_parked;
    inputs->context.rules.toll_context = &inputs->toll;
}

/* Asking */

uint32_t replan_orders_to_spare(const Train *train) {
    const Orders *orders = &train->orders;
    uint32_t count = orders->schedule.orders.count;
    if (!orders->schedule.repeat) return count;
    return orders->served_in_place < count ? count - 1 - orders->served_in_place : 0;
}

static const Order *trip_end(const Train *train, uint32_t order) {
    return schedule_trip_end(&train->orders.schedule, order);
}

/* A later trip to a stop with a limit is planned once the train has a place, as one that stands
 * there has already. One to couple is planned when it begins, since the partner may move. */
static bool has_trip_to_plan(const Railway *railway, const Train *train, Fork fork) {
    if (fork.order == NO_ORDER || fork.unforeseen) return false;
    const Order *halt = trip_end(train, fork.order);
    if (halt && halt->kind == ORDER_COUPLE) return fork.on_present_trip;
    if (fork.on_present_trip || !order_needs_place(railway, halt, train)) return true;
    const Order *next = &train->orders.schedule.orders.items[fork.order];
    return fork.kept_cues == 0 && train->route.destination != NO_ID && next->kind != ORDER_VIA &&
           stop_serves(stops_get(&railway->stops, train->route.destination), next);
}

/* It then waits where it is, and does not run on to its waypoints. */
static bool lacks_place(const Railway *railway, const Train *train, Fork fork) {
    const Order *halt = trip_end(train, fork.order);
    return fork.on_present_trip && order_needs_place(railway, halt, train) && !halt->optional &&
           !orders_present(&train->orders)->optional &&
           order_free_stop(railway, halt, train) == NO_ID;
}

static void list_destinations(RouteQuestion *question, const Railway *railway, const Train *train) {
    const Schedule *schedule = &train->orders.schedule;
    question->full_stops.count = question->meetings.count = 0;
    const Order *listed = NULL;
    uint32_t index = question->order;
    for (uint32_t i = 0; i <= question->may_pass_over && index != NO_ORDER; i++) {
        const Order *halt = trip_end(train, index);
        if (halt && halt != listed) {
            order_list_full_stops(railway, halt, train, &question->full_stops);
            partner_list_meetings(railway, train, (uint32_t)(halt - schedule->orders.items),
                                  &question->meetings);
        }
        listed = halt;
        index = schedule->orders.items[index].optional ? schedule_next(schedule, index) : NO_ORDER;
    }
    id_list_sort_unique(&question->full_stops);
}

/* The starts must have been set. A `quiet` question leaves the train's orders out of it. */
static void ask(Drafts *drafts, const Railway *railway, const Train *train, Fork fork, bool quiet) {
    RouteQuestion *question = &drafts->plan.question;
    ParkedToll toll;
    drafts->train = train->id;
    question->order = fork.order;
    question->wants_cause = fork.on_present_order && !quiet;
    question->may_pass_over = question->wants_cause ? replan_orders_to_spare(train) : 0;
    question->heeds_tolls = train_rules(railway, train, &toll).toll != NULL;
    list_destinations(question, railway, train);
    Inputs inputs;
    gather_inputs(&inputs, railway, train);
    route_plan_begin(&drafts->plan, &inputs.context);
}

static void start_at_fork(Drafts *drafts, const Railway *railway, const Train *train, Fork fork) {
    Starts *starts = &drafts->plan.question.starts;
    starts->count = 1;
    train_course_at(train, &railway->network, fork.s, &starts->courses[0]);
    starts->standing = fork.standing;
}

static RouteResult run(Drafts *drafts, const Railway *railway, uint64_t nodes) {
    Inputs inputs;
    gather_inputs(&inputs, railway, railway_train(railway, drafts->train));
    return route_plan_run(&drafts->plan, &inputs.context, drafts_nodes(drafts) + nodes);
}

/* A train that is told of a waypoint too late to turn off passes it anyway. */
static Fork note_committed_waypoints(const Railway *railway, Train *train, double s) {
    Fork fork = fork_at(railway, train, s);
    const Cue *last = fork.kept_cues ? &train->route.cues.items[fork.kept_cues - 1] : NULL;
    double from_s = last ? last->s + last->retrace : train->motion.head_s;
    /* A detour may pass the waypoint before the place where its cue is. */
    for (uint32_t i = fork.kept_cues; i < train->route.cues.count; i++) {
        if (train->route.cues.items[i].kind != CUE_REVERSE) return fork;
    }
    for (int i = 0; i < MAX_STAGES && fork.order != NO_ORDER; i++) {
        const Order *order = &train->orders.schedule.orders.items[fork.order];
        StopId id = registry_find(&railway->stops.registry, order->target->chars);
        if (order->kind != ORDER_VIA || id == NO_ID) break;
        const Stop *stop = stops_get(&railway->stops, id);
        from_s = way_find(WAY(&train->route.path), stop->track, stop->at, from_s + 2 * SAME_PLACE,
                          fork.s + SAME_PLACE);
        if (from_s == INFINITY) break;
        route_insert_waypoint(train, fork.kept_cues, (Cue){from_s, CUE_VIA, fork.order, id, 0});
        fork = fork_at(railway, train, s);
    }
    return fork;
}

static double first_start_s(const Train *train) {
    double s = train_free_from_s(train);
    if (train->route.plans_lost == 0) return s;
    double lead = LEAD_SECONDS * (1 << train->route.plans_lost) * train->motion.speed;
    double lead_s = lesser(s + lead, way_end_s(WAY(&train->route.path)));
    ARRAY_EACH (const Cue, cue, &train->route.cues) {
        if (cue->kind != CUE_VIA && cue->s > s - SAME_PLACE) lead_s = lesser(lead_s, cue->s);
    }
    return greater(s, lead_s);
}

/* Answering */

static bool has_stop_ahead(const Train *train) {
    ARRAY_EACH (const Cue, cue, &train->route.cues) {
        if (cue->kind != CUE_REVERSE) return true;
    }
    return false;
}

/* A waypoint is no reason to slow, even if it is the last order. The train brakes once past it. */
static void run_out_past_last_waypoint(Railway *railway, Train *train) {
    const Cue *last = train->route.cues.count > 0 ? &ARRAY_LAST(&train->route.cues) : NULL;
    if (last == NULL || last->kind != CUE_VIA ||
        schedule_next(&train->orders.schedule, last->order) != NO_ORDER)
        return;
    double speed = train->stock.performance.max_speed;
    driver_extend_path(railway, train,
                       last->s + speed * (speed / (2 * train->stock.performance.braking) + 2));
}

static Replanning finish(Railway *railway, Train *train) {
    if (train_is_stored(train)) return REPLAN_DONE;
    run_out_past_last_waypoint(railway, train);
    bool must_move = !has_stop_ahead(train) ||
                     way_end_s(WAY(&train->route.path)) > train->motion.head_s + SAME_PLACE;
    if (train->orders.call == CALL_SETTLED && must_move) orders_unsettle(railway, train);
    return REPLAN_DONE;
}

/* Leaves the train no way on from the fork. */
static Replanning end_at(Railway *railway, Train *train, Fork fork, Why why) {
    route_mark_cut(train, false);
    if (train_is_stored(train)) {
        route_drop_exit(train);
    } else {
        path_cut(railway, train, fork.s, fork.kept_cues);
    }
    if (why.cause == CAUSE_TRAIN) {
        route_await_partner(railway, train);
    } else if (why.cause == CAUSE_NONE || why.cause == CAUSE_STOP_FULL) {
        route_mark_reachable(railway, train);
    } else {
        route_mark_unreachable(railway, train, why);
    }
    if (why.cause == CAUSE_STOP_FULL) route_await_place(railway, train);
    return finish(railway, train);
}

static Replanning take_route(RoutePlan *plan, Railway *railway, Train *train, Fork fork) {
    Course *best = &plan->course;
    course_keep_trips(best, railway, train, 2);
    make_room_for_course(best, railway, train);
    route_mark_cut(train, course_keep_allowance(best, railway, train, fork.s, &plan->search.nodes));
    route_mark_reachable(railway, train);
    if (fork.on_present_trip) route_stop_awaiting_place(railway, train);
    train->route.avoids_parked = plan->avoids_parked;
    if (train_is_stored(train)) {
        route_set_exit(railway, train, WAY(&best->spans), course_end_s(best), best->cues.items,
                       best->cues.count);
        return REPLAN_DONE;
    }
    bool had_nowhere_to_go =
        way_end_s(WAY(&train->route.path)) < train->traffic.booked_s + SAME_PLACE;
    bool changed = adopt_route(railway, train, fork, best) || train->route.broken;
    if (changed && train->orders.at_stop == NULL)
        railway_report(railway, EVENT_REROUTED, train, NULL);
    if (changed) train_ask_again(train);
    if (had_nowhere_to_go) waiters_wake(railway, train->id);
    return finish(railway, train);
}

static bool has_lost_place(const RoutePlan *plan, const Railway *railway, const Train *train) {
    ARRAY_EACH (const Cue, cue, &plan->course.cues) {
        if (cue->kind == CUE_HALT)
            return cue->stop != NO_ID && !stop_has_room(railway, cue->stop, train);
    }
    return false;
}

/* Whether the train is still as a plan that has paused took it to be. */
static bool is_up_to_date(const Drafts *drafts, const Railway *railway, const Train *train,
                          RouteResult result) {
    const RouteQuestion *question = &drafts->plan.question;
    const Course *start = &question->starts.courses[0];
    double s = course_end_s(start);
    if (!train_is_scheduled(train)) return false;
    if ((result == ROUTE_FOUND || result == ROUTE_PARTIAL) &&
        has_lost_place(&drafts->plan, railway, train))
        return false;
    if (train_is_stored(train)) return train->orders.current == question->order;
    Way path = WAY(&train->route.path);
    double free_s = drafts->last_resort ? train_braking_s(train) : train_free_from_s(train);
    if (free_s > s + 4 * SAME_PLACE || way_end_s(path) < s - SAME_PLACE) return false;
    Fork fork = fork_at(railway, train, s);
    double tail_s = greater(start->spans.items[0].start_s, path.items[0].start_s);
    return fork.order == question->order && fork.on_present_order == question->wants_cause &&
           has_trip_to_plan(railway, train, fork) &&
           train_reversed_at(train, s) == start->reversed &&
           way_divergence(path, WAY(&start->spans), tail_s) > s - SAME_PLACE;
}

static Replanning plan_from(Drafts *drafts, Railway *railway, Train *train, double s,
                            uint64_t nodes);

static Replanning answer(Drafts *drafts, Railway *railway, Train *train, Fork fork,
                         RouteResult result, uint64_t nodes) {
    RoutePlan *plan = &drafts->plan;
    if (result == ROUTE_PAUSED) return REPLAN_PAUSED;
    bool found = result == ROUTE_FOUND || result == ROUTE_PARTIAL;
    bool on_first_try = plan->order == plan->question.order;
    if (!(found && on_first_try) && fork.on_present_trip && !drafts->last_resort &&
        fork.s > train_braking_s(train)) {
        drafts->last_resort = true;
        return plan_from(drafts, railway, train, train_braking_s(train), nodes);
    }
    if (result == ROUTE_NO_ORDERS || !on_first_try) {
        if (!train_is_stored(train)) path_cut(railway, train, fork.s, fork.kept_cues);
        orders_go_to(railway, train, result == ROUTE_NO_ORDERS ? NO_ORDER : plan->order);
    }
    if (found && !orders_stay_in_depot(railway, train))
        return take_route(plan, railway, train, fork);
    bool diagnosed = result == ROUTE_NONE && plan->question.wants_cause;
    Why why = diagnosed ? diagnosis_why(&plan->diagnosis, &railway->network) : (Why){0};
    if (why.cause == CAUSE_STOP_GONE && train_wants_to_couple(train))
        why = partner_obstacle(railway, train, orders_present(&train->orders));
    return end_at(railway, train, fork, why);
}

static Replanning plan_from(Drafts *drafts, Railway *railway, Train *train, double s,
                            uint64_t nodes) {
    Fork fork = note_committed_waypoints(railway, train, s);
    if (!has_trip_to_plan(railway, train, fork)) return end_at(railway, train, fork, (Why){0});
    if (lacks_place(railway, train, fork)) {
        Fork soonest = fork_at(railway, train, train_braking_s(train));
        return end_at(railway, train, soonest, (Why){.cause = CAUSE_STOP_FULL});
    }
    start_at_fork(drafts, railway, train, fork);
    ask(drafts, railway, train, fork, false);
    return answer(drafts, railway, train, fork, run(drafts, railway, nodes), nodes);
}

static Replanning plan_exit(Drafts *drafts, Railway *railway, Train *train, uint64_t nodes) {
    Fork fork = fork_at(railway, train, 0);
    const Stop *depot = stops_get(&railway->stops, train->orders.depot);
    if (train->orders.call == CALL_SETTLED &&
        !stop_serves(depot, &train->orders.schedule.orders.items[fork.order]))
        orders_unsettle(railway, train);
    if (train->orders.call != CALL_NONE) return end_at(railway, train, fork, (Why){0});
    if (lacks_place(railway, train, fork))
        return end_at(railway, train, fork, (Why){.cause = CAUSE_STOP_FULL});
    if (orders_stay_in_depot(railway, train)) return end_at(railway, train, fork, (Why){0});
    RailError error;
    Effort effort = {NODES_TO_PLACE};
    bool fits =
        place_at_stop(&railway->network, &train->stock.consist, depot, train->orders.exit_direction,
                      &effort, &drafts->plan.question.starts, &error);
    drafts->plan.search.nodes += (uint64_t)(NODES_TO_PLACE - effort.steps_left);
    if (!fits)
        return end_at(
            railway, train, fork,
            why_at(CAUSE_TOO_LONG, &railway->network, railway_train_place(railway, train)));
    Rules rules = train_rules(railway, train, NULL);
    Place closed;
    if (!starts_drop_trespassing(&drafts->plan.question.starts, &rules, depot, &closed))
        return end_at(railway, train, fork, why_at(CAUSE_ACCESS, &railway->network, closed));
    ask(drafts, railway, train, fork, false);
    return answer(drafts, railway, train, fork, run(drafts, railway, nodes), nodes);
}

/* The last few metres to a partner are no business of the planner's. */
static bool is_closing_up(const Railway *railway, const Train *train) {
    if (!train_wants_to_couple(train)) return false;
    if (train->motion.on_sight && train->route.cues.count == 0) return true;
    Approach approach;
    if (!partner_is_within_reach(railway, train, &approach)) return false;
    ARRAY_FREE(&approach.way);
    return true;
}

Replanning replan_begin(Drafts *drafts, Railway *railway, Train *train, bool with_landmarks,
                        uint64_t nodes) {
    drafts->plan.question.uses_landmarks = with_landmarks;
    drafts->last_resort = train_is_stored(train);
    if (train_is_stored(train)) return plan_exit(drafts, railway, train, nodes);
    return is_closing_up(railway, train)
               ? REPLAN_DONE
               : plan_from(drafts, railway, train, first_start_s(train), nodes);
}

Replanning replan_continue(Drafts *drafts, Railway *railway, uint64_t nodes) {
    Train *train = railway_train(railway, drafts->train);
    RouteResult result = run(drafts, railway, nodes);
    if (result == ROUTE_PAUSED) return REPLAN_PAUSED;
    if (!is_up_to_date(drafts, railway, train, result)) return REPLAN_OUTDATED;
    double s = course_end_s(&drafts->plan.question.starts.courses[0]);
    return answer(drafts, railway, train, fork_at(railway, train, s), result, nodes);
}

bool replan_restore(Drafts *drafts, const Railway *railway) {
    Inputs inputs;
    gather_inputs(&inputs, railway, railway_train(railway, drafts->train));
    return route_plan_restore(&drafts->plan, &inputs.context);
}

/* For the dispatcher */

static bool add_trips(Drafts *drafts, Railway *railway, Train *train, Fork fork, uint32_t trips) {
    drafts->plan.question.uses_landmarks = true;
    start_at_fork(drafts, railway, train, fork);
    ask(drafts, railway, train, fork, true);
    RouteResult result = run(drafts, railway, NODES_FOR_DISPATCHER);
    if (result != ROUTE_FOUND && result != ROUTE_PARTIAL) return false;
    Course *best = &drafts->plan.course;
    course_keep_trips(best, railway, train, trips);
    /* The mark is never cleared here, since a proposal may yet put back the path that was cut. */
    if (course_keep_allowance(best, railway, train, fork.s, &drafts->plan.search.nodes))
        route_mark_cut(train, true);
    route_continue(railway, train, fork.s, fork.kept_cues, WAY(&best->spans), course_end_s(best),
                   best->cues.items, best->cues.count);
    train->route.avoids_parked |= drafts->plan.avoids_parked;
    run_out_past_last_waypoint(railway, train);
    return true;
}

bool replan_beyond_bookings(Drafts *drafts, Railway *railway, Train *train) {
    Fork fork = fork_at(railway, train, train->traffic.booked_s);
    if (has_trip_to_plan(railway, train, fork)) return add_trips(drafts, railway, train, fork, 2);
    run_out_past_last_waypoint(railway, train);
    return true;
}

bool replan_add_trip(Drafts *drafts, Railway *railway, Train *train) {
    if (!train_is_scheduled(train) || train->route.awaits_place || train->route.is_cut)
        return false;
    Fork fork = fork_at(railway, train, way_end_s(WAY(&train->route.path)));
    return has_trip_to_plan(railway, train, fork) && add_trips(drafts, railway, train, fork, 1);
}

void drafts_free(Drafts *drafts) {
    route_plan_free(&drafts->plan);
}
