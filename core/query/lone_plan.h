/* Plans for a real train as if it were alone, in memory that is not the world's. */
#pragma once

#include "core/railway.h"
#include "core/route/route_plan.h"
#include "core/route/timing.h"

/* The most that one question may cost: about a fifth of a second. */
#define NODES_A_QUESTION 1500000

Runner runner_of(const Railway *railway, const Train *train);
bool start_at_stop(Starts *starts, const Railway *railway, const Train *train, StopId stop,
                   Direction direction, RailError *error);
void start_on_path(Starts *starts, const Railway *railway, const Train *train, double s,
                   bool standing);
/* ROUTE_PAUSED once all the work done with this plan has passed the limit. */
RouteResult plan_alone(RoutePlan *plan, const Railway *railway, const Train *train,
                       const Schedule *schedule);
/* Sets `whole` to the train's path as far as `s`, its first cues, and then the course. */
void join_to_path(Course *whole, const Train *train, double s, uint32_t cues, const Course *course);
