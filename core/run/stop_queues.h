/* Gives out places at stops that have a limit: by priority, and then by longest wait. */
#pragma once

#include "core/dispatch/planner.h"
#include "core/run/waiting_list.h"

/* Call before the planner, which then finds only places that nobody was waiting for. */
void stop_queues_serve(Railway *railway, Planner *planner, WaitingList *list);
