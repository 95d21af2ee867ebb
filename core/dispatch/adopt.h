/* Gives a train a route that has been planned for it, unless the one that it has is as good. */
#pragma once

#include "core/dispatch/fork.h"
#include "core/route/course.h"

/* Cuts a course short after that many halts, and before any later trip that needs a place. */
void course_keep_trips(Course *course, const Railway *railway, const Train *train, uint32_t trips);

/* `best` begins at the fork, and may be changed. True if the present trip has changed. */
bool adopt_route(Railway *railway, Train *train, Fork fork, Course *best);
