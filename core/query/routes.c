/* Questions about routes, which change nothing in a world. */
#include <stdio.h>

#include "core/dispatch/planner.h"
#include "core/query/lone_plan.h"
#include "core/world_state.h"

static void add_spans(RouteReport *route, Way way, double from_s, double to_s) {
    spans_append_way(&route->spans, way, from_s, to_s);
    route->length += greater(0, to_s - from_s);
}

/* Adds what the head runs over from `from_s`, as far as the first halt or the end. */
static void add_run(RouteReport *route, Way way, const Cues *cues, double from_s) {
    double to_s = way_end_s(way);
    ARRAY_EACH (const Cue, cue, cues) {
        if (cue->kind == CUE_HALT) {
            route->stop = cue->stop;
            to_s = cue->s;
            break;
        }
        if (cue->kind != CUE_REVERSE) continue;
        add_spans(route, way, from_s, cue->s);
        from_s = cue->s + cue->retrace;
        route->reversals++;
    }
    add_spans(route, way, from_s, to_s);
}

static bool fail_no_route(RailError *error, const Train *train, RouteQuery query, Why why) {
    char advice[256];
    why_advise(why.cause, why.track ? why.track->chars : "", why.at, advice, sizeof advice);
    rail_describe(error, RAIL_NO_ROUTE, query.kind == ORDER_STATION ? "station" : "stop",
                  "train \"%s\" has no route to \"%s\": %s", train->thing.id->chars, query.target,
                  advice);
    error->why.cause = (int)why.cause;
    error->why.at = why.at;
    snprintf(error->why.track, sizeof error->why.track, "%s", why.track ? why.track->chars : "");
    return false;
}

static bool search_route(RoutePlan *plan, const Railway *railway, const Train *train,
                         RouteQuery query, RailError *error) {
    Order order = {.kind = query.kind, .target = text_new(query.target)};
    plan->question.wants_cause = true;
    RouteResult result = plan_alone(plan, railway, train, &(Schedule){.orders = {&order, 1, 1}});
    text_release(order.target);
    if (result == ROUTE_FOUND) return true;
    if (result == ROUTE_NONE)
        return fail_no_route(error, train, query,
                             diagnosis_why(&plan->diagnosis, &railway->network));
    if (plan->phase == DIAGNOSING) return fail_no_route(error, train, query, (Why){0});
    return rail_fail(error, RAIL_LIMIT, "", "finding that route takes more than %d steps",
                     NODES_A_QUESTION);
}

bool world_find_route(const World *world, TrainId id, RouteQuery query, RouteReport *route,
                      RailError *error) {
    const Railway *railway = &world->railway;
    const Train *train = railway_train(railway, id);
    RoutePlan plan = {0};
    Starts *starts = &plan.question.starts;
    Course whole = {0};
    bool on_path = query.from == NO_ID && !train_is_stored(train), found = true;
    double start_s = on_path ? train_braking_s(train) : 0;
    if (on_path) {
        start_on_path(starts, railway, train, start_s, train->motion.speed == 0);
    } else if (query.from == NO_ID) {
        found = start_at_stop(starts, railway, train, train->orders.depot,
                              train->orders.exit_direction, error);
    } else {
        found = start_at_stop(starts, railway, train, query.from, 0, error) ||
                (snprintf(error->path, sizeof error->path, "from"), false);
    }
    *route = (RouteReport){.stop = NO_ID};
    found = found && search_route(&plan, railway, train, query, error);
    if (found) {
        if (on_path) join_to_path(&whole, train, start_s, 0, &plan.course);
        const Course *course = on_path ? &whole : &plan.course;
        double from_s = on_path ? train->motion.head_s : 0;
        Runner runner = runner_of(railway, train);
        add_run(route, WAY(&course->spans), &course->cues, from_s);
        route->duration = running_time(&runner, WAY(&course->spans), &course->cues, from_s,
                                       course_end_s(course), on_path ? train->motion.speed : 0);
    }
    course_free(&whole);
    route_plan_free(&plan);
    return found;
}

void world_get_route(const World *world, TrainId id, RouteReport *route) {
    const Train *train = railway_train(&world->railway, id);
    const Exit *exit = &train->route.exit;
    *route = (RouteReport){.stop = NO_ID};
    if (!train_is_stored(train)) {
        add_run(route, WAY(&train->route.path), &train->route.cues, train->motion.head_s);
    } else if (planner_has_exit(world->planner, train)) {
        add_run(route, WAY(&exit->path), &exit->cues, 0);
    }
}
