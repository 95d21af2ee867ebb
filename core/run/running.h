/* The two passes that a tick makes over the trains. */
#pragma once

#include "core/dispatch/dispatcher.h"

/* Ends dwells, and tells the dispatcher which trains need more booked. */
void trains_prepare(Railway *railway, Dispatcher *dispatcher);
/* Extends each train's claim, moves it, places its bogies and serves its cues. */
void trains_advance(Railway *railway, Planner *planner);
