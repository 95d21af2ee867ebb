#include "core/route/route_plan.h"

#include "core/base/limits.h"

/* More than all the searches for one order can take. */
#define MAX_NODES_STORED 200000000

/* One call's view of a plan. It holds pointers, so it is made afresh each time. */
typedef struct {
    RoutePlan *plan;
    const RouteContext *context;
    Rules rules, tolled_rules;
} View;

static double noted_toll(void *context, Way way, double from_s, double to_s) {
    const View *view = context;
    RoutePlan *plan = view->plan;
    uint64_t number = plan->tolls_asked++;
    plan->search.nodes += way_between(way, from_s, to_s).count / 4;
    if (number < plan->tolls_noted) {
        bool noted = plan->notes_read < plan->notes.count &&
                     plan->notes.items[plan->notes_read].number == number;
        return noted ? plan->notes.items[plan->notes_read++].toll : 0;
    }
    double toll = rules_toll(&view->context->rules, way, from_s, to_s);
    if (toll > 0) ARRAY_PUSH(&plan->notes, (TollNote){number, toll});
    plan->tolls_noted++;
    return toll;
}

static void open_view(View *view, RoutePlan *plan, const RouteContext *context) {
    const RouteQuestion *question = &plan->question;
    *view = (View){.plan = plan, .context = context, .rules = context->rules};
    Rules *rules = &view->rules;
    rules->toll = NULL;
    rules->full_stops = &question->full_stops;
    rules->meetings = &question->meetings;
    if (!question->uses_landmarks) rules->landmarks = NULL;
    rules->runs_off_count = 0;
    for (uint32_t i = 0; i < question->starts.count; i++)
        rules_let_run_off(rules, WAY(&question->starts.courses[i].spans), -INFINITY, INFINITY);
    view->tolled_rules = *rules;
    view->tolled_rules.toll = question->heeds_tolls ? noted_toll : NULL;
    view->tolled_rules.toll_context = view;
}

static Symptom symptom_of(const View *view) {
    const RoutePlan *plan = view->plan;
    return (Symptom){&view->rules, view->context->stops, &plan->question.starts,
                     &view->context->schedule->orders.items[plan->order], plan->order};
}

static bool leads_only_into_depots(const Targets *targets) {
    for (uint32_t i = targets_find(targets, targets->stages.count - 1, 0); i < targets->all.count;
         i++) {
        if (!targets->all.items[i].enters_depot) return false;
    }
    return true;
}

static void list_targets(View *view) {
    const RouteContext *context = view->context;
    Targets *targets = &view->plan->search.targets;
    targets_clear(targets);
    if (!targets_add_trip(targets, context->stops, &view->rules, context->schedule,
                          view->plan->order) ||
        leads_only_into_depots(targets))
        return;
    uint32_t halt = ARRAY_LAST(&targets->stages).order;
    if (order_changes_cars(&context->schedule->orders.items[halt])) return;
    Rules later = view->rules;
    later.full_stops = NULL;
    later.meetings = NULL;
    targets_add_trip(targets, context->stops, &later, context->schedule,
                     schedule_next(context->schedule, halt));
}

/* Looking for parked trains on every edge is slow, so the first search does without. */
static void begin_order(View *view) {
    RoutePlan *plan = view->plan;
    plan->order = plan->question.order;
    for (uint32_t i = 0; i < plan->passed_over; i++)
        plan->order = schedule_next(view->context->schedule, plan->order);
    plan->phase = PLANNING;
    plan->avoids_parked = false;
    plan->first_node = plan->search.nodes++;
    plan->tolls_asked = plan->notes_read = 0;
    plan->searches++;
    list_targets(view);
    search_begin(&plan->search, &view->rules, &plan->question.starts);
}

void route_plan_begin(RoutePlan *plan, const RouteContext *context) {
    View view;
    open_view(&view, plan, context);
    plan->tolls_noted = plan->notes.count = plan->passed_over = 0;
    begin_order(&view);
}

static RouteResult after_failure(View *view) {
    RoutePlan *plan = view->plan;
    const Schedule *schedule = view->context->schedule;
    bool optional = schedule->orders.items[plan->order].optional;
    if (optional && plan->passed_over < plan->question.may_pass_over) {
        if (schedule_next(schedule, plan->order) == NO_ORDER) return ROUTE_NO_ORDERS;
        plan->passed_over++;
        plan->tolls_noted = plan->notes.count = 0;
        begin_order(view);
        return ROUTE_PAUSED;
    }
    /* With nothing else to do, the train waits for the first. */
    if (optional) plan->order = plan->question.order;
    if (!plan->question.wants_cause) return ROUTE_NONE;
    plan->phase = DIAGNOSING;
    Symptom symptom = symptom_of(view);
    diagnosis_begin(&plan->diagnosis, &plan->search, &symptom);
    return ROUTE_PAUSED;
}

static RouteResult after_search(View *view, SearchResult result) {
    RoutePlan *plan = view->plan;
    if (result == SEARCH_FAILED)
        return plan->phase == AVOIDING ? plan->first_result : after_failure(view);
    course_copy(&plan->course, &plan->search.found);
    plan->first_result = result == SEARCH_FOUND ? ROUTE_FOUND : ROUTE_PARTIAL;
    double start_s = course_end_s(&plan->question.starts.courses[0]);
    if (plan->phase == AVOIDING || rules_toll(&view->tolled_rules, WAY(&plan->course.spans),
                                              start_s, course_end_s(&plan->course)) == 0)
        return plan->first_result;
    plan->phase = AVOIDING;
    plan->avoids_parked = true;
    plan->searches++;
    search_begin(&plan->search, &view->tolled_rules, &plan->question.starts);
    return ROUTE_PAUSED;
}

RouteResult route_plan_run(RoutePlan *plan, const RouteContext *context, uint64_t node_limit) {
    View view;
    open_view(&view, plan, context);
    while (plan->phase != DIAGNOSING) {
        const Rules *rules = plan->phase == AVOIDING ? &view.tolled_rules : &view.rules;
        SearchResult found = search_run(&plan->search, rules, &plan->question.starts, node_limit);
        if (found == SEARCH_PAUSED) return ROUTE_PAUSED;
        RouteResult result = after_search(&view, found);
        if (result != ROUTE_PAUSED) return result;
    }
    Symptom symptom = symptom_of(&view);
    return diagnosis_run(&plan->diagnosis, &plan->search, &symptom, node_limit) ? ROUTE_NONE
                                                                                : ROUTE_PAUSED;
}

void route_plan_free(RoutePlan *plan) {
    starts_free(&plan->question.starts);
    ARRAY_FREE(&plan->question.full_stops);
    ARRAY_FREE(&plan->question.meetings);
    course_free(&plan->course);
    diagnosis_free(&plan->diagnosis);
    search_free(&plan->search);
    ARRAY_FREE(&plan->notes);
}

/* Snapshots */

static void starts_code(Starts *starts, Codec *codec) {
    codec_u32(codec, "starts", &starts->count, MAX_STARTS);
    codec_require(codec, starts->count > 0, "starts");
    codec_bool(codec, "standing", &starts->standing);
    for (Course *start = starts->courses; start < starts->courses + starts->count; start++) {
        spans_code(&start->spans, codec);
        codec_bool(codec, "start reversed", &start->reversed);
        codec_f64(codec, "start", &start->measured_s, -MAX_S, MAX_S);
        codec_f64(codec, "start length", &start->measured_length, MIN_BOGIE_SPACING / 2,
                  2 * MAX_CARS * MAX_CAR_LENGTH);
    }
}

static void meeting_code(Meeting *meeting, Codec *codec) {
    bool forward = meeting->place.direction == FORWARD;
    codec_u32(codec, "meeting order", &meeting->order, MAX_ORDERS);
    codec_u32(codec, "meeting track", &meeting->place.track, UINT32_MAX);
    codec_bool(codec, "meeting direction", &forward);
    codec_f64(codec, "meeting place", &meeting->place.at, 0, MAX_TRACK_LENGTH + 1);
    if (codec_reading(codec)) meeting->place.direction = forward ? FORWARD : BACKWARD;
}

static void question_code(RouteQuestion *question, Codec *codec) {
    starts_code(&question->starts, codec);
    codec_u32(codec, "planned order", &question->order, MAX_ORDERS);
    codec_u32(codec, "orders to spare", &question->may_pass_over, MAX_ORDERS);
    CODEC_ARRAY(codec, "full stops", &question->full_stops, MAX_STOPS);
    ARRAY_EACH (StopId, id, &question->full_stops) codec_u32(codec, "full stops", id, UINT32_MAX);
    CODEC_ARRAY(codec, "meeting places", &question->meetings, UINT32_MAX);
    ARRAY_EACH (Meeting, meeting, &question->meetings) meeting_code(meeting, codec);
    codec_bool(codec, "uses landmarks", &question->uses_landmarks);
    codec_bool(codec, "heeds tolls", &question->heeds_tolls);
    codec_bool(codec, "wants cause", &question->wants_cause);
}

void route_plan_code(RoutePlan *plan, Codec *codec) {
    question_code(&plan->question, codec);
    codec_u32(codec, "orders passed over", &plan->passed_over, plan->question.may_pass_over);
    codec_u64(codec, "tolls noted", &plan->tolls_noted, MAX_COUNTER);
    CODEC_ARRAY(codec, "toll notes", &plan->notes, UINT32_MAX);
    ARRAY_EACH (TollNote, note, &plan->notes) {
        codec_u64(codec, "toll note", &note->number, plan->tolls_noted);
        codec_f64(codec, "toll note", &note->toll, 0, MAX_S);
    }
    uint64_t spent = plan->search.nodes - plan->first_node;
    codec_u64(codec, "nodes spent", &spent, MAX_NODES_STORED);
    if (codec_reading(codec)) plan->search.nodes = spent;
}

bool route_plan_restore(RoutePlan *plan, const RouteContext *context) {
    const Schedule *schedule = context->schedule;
    uint32_t reach = plan->question.order + (schedule->repeat ? 0 : plan->passed_over);
    if (reach >= schedule->orders.count) return false;
    const Starts *starts = &plan->question.starts;
    for (const Course *start = starts->courses; start < starts->courses + starts->count; start++) {
        if (!way_is_on_track(context->rules.network, WAY(&start->spans))) return false;
    }
    ARRAY_EACH (const Meeting, meeting, &plan->question.meetings) {
        Place place = meeting->place;
        Span spot = {place.track, place.direction, place.at, place.at, 0};
        if (!span_is_on_track(context->rules.network, &spot)) return false;
    }
    uint64_t spent = plan->search.nodes;
    plan->search.nodes = 0;
    View view;
    open_view(&view, plan, context);
    begin_order(&view);
    return route_plan_run(plan, context, spent) == ROUTE_PAUSED;
}
