/* How a train works through its schedule: passing waypoints, calling at stops and leaving them. */
#pragma once

#include "core/dispatch/planner.h"

/* Acts on the cues that the head has reached. */
void train_serve_cues(Railway *railway, Planner *planner, Train *train);
/* The dwell is over: moves on to the next order, unless a timetable keeps the train. */
void train_end_call(Railway *railway, Planner *planner, Train *train);
/* Lets a held train go once its dwell and its timetable allow. */
void train_release(const Railway *railway, Train *train);
/* Reports that the train has left the stop where it stood. */
void train_depart(Railway *railway, Train *train);
/* Makes the next order the present one, or finishes the schedule. */
void train_next_order(Railway *railway, Train *train);
