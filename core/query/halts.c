/* Foretells a train's halts: along its path as far as that is settled, and then as if it were
 * alone. */
#include "core/dispatch/fork.h"
#include "core/query/hindrance.h"
#include "core/query/lone_plan.h"
#include "core/state/timetable.h"
#include "core/world_state.h"

/* Where and when the train is, as the forecast goes on. */
typedef struct {
    const Railway *railway;
    const Train *train;
    Runner runner;
    RoutePlan plan;
    Course course;
    bool on_path; /* the course is the train's own path */
    double s, speed, time;
    double set_off;    /* when it leaves the stop where it is calling, or 0 */
    uint32_t order;    /* the next to be planned */
    uint32_t in_place; /* halts since it last moved */
    Halt *halts;
    uint32_t count, most;
} Forecast;

static const Order *order_at(const Forecast *forecast, uint32_t index) {
    return &forecast->train->orders.schedule.orders.items[index];
}

/* The train's own departures that have been foretold count too. */
static uint64_t headway_end_tick(const Forecast *forecast, const Order *order, StopId id) {
    const Railway *railway = forecast->railway;
    if (order->headway == 0 || id == NO_ID) return 0;
    uint64_t tick = headway_tick(railway, forecast->train, order, stops_get(&railway->stops, id));
    for (const Halt *halt = forecast->halts; halt < forecast->halts + forecast->count; halt++) {
        if (stop_serves(stops_get(&railway->stops, halt->stop), order))
            tick = railway_ticks(railway, halt->departure + order->headway);
    }
    const Train *train = forecast->train;
    StopId first = train->orders.call != CALL_NONE ? train->route.destination : NO_ID;
    if (forecast->set_off > 0) {
        bool left_it = first != NO_ID && stop_serves(stops_get(&railway->stops, first), order);
        uint64_t own = left_it ? railway_ticks(railway, forecast->set_off + order->headway) : 0;
        if (own > tick) tick = own;
    }
    return tick;
}

static double departure_time(const Forecast *forecast, const Order *order, StopId stop,
                             uint64_t ready_tick) {
    const Railway *railway = forecast->railway;
    uint64_t allowed = headway_end_tick(forecast, order, stop);
    if (allowed > ready_tick) ready_tick = timetabled_tick(railway, order, allowed);
    return (double)ready_tick * railway->tick_seconds;
}

/* False if nothing can be foretold beyond this halt. */
static bool call_at(Forecast *forecast, const Cue *cue) {
    const Railway *railway = forecast->railway;
    const Schedule *schedule = &forecast->train->orders.schedule;
    const Order *order = order_at(forecast, cue->order);
    if (order->kind == ORDER_COUPLE) return false;
    forecast->in_place = cue->s > forecast->s + SAME_PLACE ? 1 : forecast->in_place + 1;
    double departure = forecast->time;
    forecast->time += running_time(&forecast->runner, WAY(&forecast->course.spans),
                                   &forecast->course.cues, forecast->s, cue->s, forecast->speed);
    if (forecast->on_path)
        forecast->time =
            hindered_arrival(railway, forecast->train, cue, forecast->s, departure, forecast->time);
    forecast->s = cue->s;
    forecast->speed = 0;
    Halt halt = {cue->order, cue->stop, forecast->time, INFINITY};
    bool leaves = !order->hold && schedule_next(schedule, cue->order) != NO_ORDER &&
                  !(schedule->repeat && forecast->in_place >= schedule->orders.count);
    if (leaves) {
        uint64_t ready =
            timetabled_tick(railway, order, railway_ticks(railway, halt.arrival + order->dwell));
        forecast->time = halt.departure = departure_time(forecast, order, cue->stop, ready);
    }
    forecast->halts[forecast->count++] = halt;
    return leaves && forecast->count < forecast->most;
}

/* Calls at the course's halts, and starts the next plan from its end. */
static bool follow_course(Forecast *forecast) {
    const Railway *railway = forecast->railway;
    const Train *train = forecast->train;
    Course *course = &forecast->course;
    ARRAY_EACH (const Cue, cue, &course->cues) {
        if (cue->kind == CUE_HALT && !call_at(forecast, cue)) return false;
    }
    if (course->cues.count == 0 || ARRAY_LAST(&course->cues).kind != CUE_HALT) return false;
    const Cue *last = &ARRAY_LAST(&course->cues);
    Starts *starts = &forecast->plan.question.starts;
    forecast->order = schedule_next(&train->orders.schedule, last->order);
    if (stops_get(&railway->stops, last->stop)->depot) {
        RailError error;
        forecast->s = 0;
        return start_at_stop(starts, railway, train, last->stop, 0, &error);
    }
    Rules rules = rules_of_stock(&railway->network, &train->stock);
    starts->count = 1;
    starts->standing = true;
    course_begin(&starts->courses[0], WAY(&course->spans), last->s, course_length(course, &rules),
                 course->reversed);
    return true;
}

/* Sets `plan.course` to the next trip. Stops that are closed are taken to stay so. */
static bool plan_trip(Forecast *forecast) {
    const Schedule *schedule = &forecast->train->orders.schedule;
    RoutePlan *plan = &forecast->plan;
    if (forecast->order == NO_ORDER) return false;
    plan->question.order = forecast->order;
    plan->question.may_pass_over = schedule->orders.count - 1;
    RouteResult result = plan_alone(plan, forecast->railway, forecast->train, schedule);
    if (result != ROUTE_FOUND && result != ROUTE_PARTIAL) return false;
    Course *course = &plan->course;
    course->reversed = plan->question.starts.courses[0].reversed;
    for (uint32_t i = 0; i < course->cues.count; i++) {
        course->reversed ^= course->cues.items[i].kind == CUE_REVERSE;
        if (course->cues.items[i].kind != CUE_HALT) continue;
        spans_truncate(&course->spans, course->cues.items[i].s);
        course->cues.count = i + 1;
    }
    return true;
}

/* The first halt on the path at or past the end of the train's bookings, or else its last. */
static const Cue *last_settled_halt(const Train *train) {
    const Cue *last = NULL;
    ARRAY_EACH (const Cue, cue, &train->route.cues) {
        if (cue->kind != CUE_HALT) continue;
        last = cue;
        if (cue->s > train->traffic.booked_s - SAME_PLACE) break;
    }
    return last;
}

static bool follow_path(Forecast *forecast) {
    const Railway *railway = forecast->railway;
    const Train *train = forecast->train;
    Starts *starts = &forecast->plan.question.starts;
    const Cue *halt = last_settled_halt(train);
    Fork fork = fork_at(railway, train, halt ? halt->s : train_free_from_s(train));
    start_on_path(starts, railway, train, fork.s, fork.standing);
    forecast->order = fork.order;
    if (halt == NULL && !plan_trip(forecast)) return false;
    const Course *rest = halt ? &starts->courses[0] : &forecast->plan.course;
    join_to_path(&forecast->course, train, fork.s, fork.kept_cues, rest);
    forecast->course.reversed = rest->reversed;
    forecast->course.measured_s = -INFINITY;
    forecast->on_path = halt != NULL;
    return follow_course(forecast);
}

static void list_closed_stops(const Stops *stops, IdList *closed) {
    for (StopId id = 0; id < stops->all.count; id++) {
        if (stops_get(stops, id)->limited && stops_get(stops, id)->limit == 0)
            ARRAY_PUSH(closed, id);
    }
}

uint32_t world_foretell_halts(const World *world, TrainId id, Halt *halts, uint32_t most) {
    const Railway *railway = &world->railway;
    const Train *train = railway_train(railway, id);
    const Orders *orders = &train->orders;
    if (most == 0 || !train_is_scheduled(train) || orders->call == CALL_HELD ||
        orders->call == CALL_SETTLED || train->route.awaits_place || train->route.unreachable ||
        train->motion.stalled)
        return 0;
    Forecast forecast = {.railway = railway,
                         .train = train,
                         .runner = runner_of(railway, train),
                         .s = train->motion.head_s,
                         .speed = train->motion.speed,
                         .time = (double)railway->tick * railway->tick_seconds,
                         .order = orders->call == CALL_NONE ? orders->current : orders_next(orders),
                         .in_place = orders->served_in_place,
                         .halts = halts,
                         .most = most};
    if (orders->call == CALL_DWELLING) {
        double departure = departure_time(&forecast, orders_present(orders),
                                          train->route.destination, orders->ready_tick);
        forecast.set_off = forecast.time = greater(forecast.time, departure);
    }
    list_closed_stops(&railway->stops, &forecast.plan.question.full_stops);
    RailError error;
    bool goes_on = train_is_stored(train)
                       ? start_at_stop(&forecast.plan.question.starts, railway, train,
                                       orders->depot, orders->exit_direction, &error)
                       : follow_path(&forecast);
    while (goes_on && plan_trip(&forecast)) {
        forecast.on_path = false;
        course_copy(&forecast.course, &forecast.plan.course);
        goes_on = follow_course(&forecast);
    }
    course_free(&forecast.course);
    route_plan_free(&forecast.plan);
    return forecast.count;
}
