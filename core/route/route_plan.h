/* Plans a train's next two trips: the search, another that avoids parked trains if it meets one,
 * the passing over of optional orders, and the diagnosis if there is no route.
 *
 * A plan can pause for as long as the railway is not edited. All else that it reads and that may
 * change meanwhile is in its question, or is a toll, which it writes down. So a snapshot holds just
 * those and the work done, and loading does that work again. */
#pragma once

#include "core/route/diagnosis.h"

typedef struct {
    Starts starts;
    uint32_t order;
    uint32_t may_pass_over; /* this many orders, as far as they are optional */
    IdList full_stops;      /* ascending; closed to the first trip */
    Meetings meetings;      /* for the first trip */
    bool uses_landmarks, heeds_tolls, wants_cause;
} RouteQuestion;

/* What must not change while a plan is under way, though it may move. */
typedef struct {
    Rules rules; /* with a toll, if the question heeds them */
    const Stops *stops;
    const Schedule *schedule;
} RouteContext;

typedef enum {
    ROUTE_PAUSED,
    ROUTE_FOUND,
    ROUTE_PARTIAL,   /* the train cannot go on from the end of it */
    ROUTE_NONE,      /* see the diagnosis, if the cause was wanted */
    ROUTE_NO_ORDERS, /* every order that was left has been passed over */
} RouteResult;

/* The answer to the nth question about a toll. Those of 0 are left out. */
typedef struct {
    uint64_t number;
    double toll;
} TollNote;

typedef struct {
    RouteQuestion question; /* the caller's to fill */
    uint32_t order;         /* that the result is for */
    Course course;
    bool avoids_parked;
    Diagnosis diagnosis;
    Search search; /* its nodes count all the work */
    uint64_t searches;

    enum { PLANNING, AVOIDING, DIAGNOSING } phase;
    RouteResult first_result;
    uint32_t passed_over;
    uint64_t first_node; /* of the work on this order */
    ARRAY(TollNote) notes;
    uint64_t tolls_asked, tolls_noted;
    uint32_t notes_read;
} RoutePlan;

void route_plan_begin(RoutePlan *plan, const RouteContext *context);
/* Goes on until it has a result, or the search's nodes reach the limit. */
RouteResult route_plan_run(RoutePlan *plan, const RouteContext *context, uint64_t node_limit);
void route_plan_free(RoutePlan *plan);

/* For a paused plan. After reading, route_plan_restore must follow. */
void route_plan_code(RoutePlan *plan, Codec *codec);
/* False if what was read is no paused plan for that context. */
bool route_plan_restore(RoutePlan *plan, const RouteContext *context);
