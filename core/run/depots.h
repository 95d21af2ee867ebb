/* Takes trains off the track at depots, and puts them back. A stored train has no path, and is not
 * active. The planner keeps its way out in `route.exit`. */
#pragma once

#include "core/dispatch/dispatcher.h"
#include "core/run/waiting_list.h"

/* Stores the trains that have arrived at a depot in this tick. */
void depots_take_in(Railway *railway, Planner *planner, WaitingList *list);

/* Sets `list->ready` to the trains that are first in their depot's queue and have a way out, the
 * longest wait first. The rest of each queue is told that it waits for them. */
void depots_list_ready(Railway *railway, const Planner *planner, WaitingList *list);
/* Gives a ready train its body, path and cues, with its claim and its bookings ending at its head.
 * No track is reserved and nobody is told. Within the tick, one of the next two must follow. */
void depot_lay_train(const Railway *railway, Train *train);
void depot_take_back(Train *train);
/* The train then stands on the track, with no bookings. */
void depot_bring_out(Railway *railway, Planner *planner, Train *train);

/* Brings out each ready train for which the dispatcher finds a way that traps nobody. */
void depots_open(Railway *railway, Planner *planner, Dispatcher *dispatcher, WaitingList *list);
/* No stored train is waiting to come out. */
bool depots_are_idle(const Railway *railway);
