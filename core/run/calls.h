/* How a train works through its schedule: passing waypoints, calling at stops and leaving them. */
#pragma once

#include "core/dispatch/planner.h"
#include "core/run/waiting_list.h"

/* Acts on the cues that the head has reached. */
void train_serve_cues(Railway *railway, Planner *planner, Train *train);
/* Does what is due for the trains whose alarms have come: ends their calls, in the order in which
 * they became ready, parks those that have stood for long, and reports delays. */
void calls_attend(Railway *railway, Planner *planner, WaitingList *list);
/* Whether the train's alarm will come in time. */
bool calls_alarm_holds(const Railway *railway, const Train *train);
