#include "core/query/lone_plan.h"

#include "core/dispatch/rules.h"
#include "core/route/placement.h"

Runner runner_of(const Railway *railway, const Train *train) {
    return (Runner){&train->stock, &railway->network, railway->settings.lateral_acceleration,
                    railway->tick_seconds};
}

RouteResult plan_alone(RoutePlan *plan, const Railway *railway, const Train *train,
                       const Schedule *schedule) {
    RouteContext context = {train_rules(railway, train, NULL), &railway->stops, schedule};
    plan->question.uses_landmarks = true;
    route_plan_begin(plan, &context);
    return route_plan_run(plan, &context, NODES_A_QUESTION);
}

bool start_at_stop(Starts *starts, const Railway *railway, const Train *train, StopId stop,
                   Direction direction, RailError *error) {
    return place_at_stop(&railway->network, &train->stock.consist, stops_get(&railway->stops, stop),
                         direction, &(Effort){NODES_A_QUESTION}, starts, error);
}

void start_on_path(Starts *starts, const Railway *railway, const Train *train, double s,
                   bool standing) {
    starts->count = 1;
    starts->standing = standing;
    train_course_at(train, &railway->network, s, &starts->courses[0]);
}

void join_to_path(Course *whole, const Train *train, double s, uint32_t cues,
                  const Course *course) {
    whole->spans.count = whole->cues.count = 0;
    spans_append_way(&whole->spans, WAY(&train->route.path), -INFINITY, s);
    spans_append_way(&whole->spans, WAY(&course->spans), s, course_end_s(course));
    for (uint32_t i = 0; i < cues; i++) ARRAY_PUSH(&whole->cues, train->route.cues.items[i]);
    ARRAY_EACH (const Cue, cue, &course->cues) ARRAY_PUSH(&whole->cues, *cue);
}
