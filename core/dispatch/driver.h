/* The path of a train that a player drives. It is laid a little ahead of the braking point, so
 * each turnout is chosen once. */
#pragma once

#include "core/railway.h"

/* Extends the path to `wanted_s`, or to the end of the line. True if it grew, and
 * the caller must then review the train. */
bool driver_extend_path(Railway *railway, Train *train, double wanted_s);
/* The track has changed, so choices that are not committed may now be wrong. */
void driver_reconsider(Railway *railway, Train *train);
/* Reverses a train that has been told to go back and now stands. */
void driver_reverse(Railway *railway, Train *train);
/* What keeps a driven train from going on, at the end of the line. */
Why driver_obstacle(const Railway *railway, const Train *train);
/* For a driver who wants to couple. Ends the path short of a partner that stands on it, and closes
 * up from there. True if the train is that near, and so needs no other booking. */
bool driver_meet_partner(Railway *railway, Train *train);

/* Sets `way` to the train's path and as much as it would add as far as `wanted_s`, short of any
 * choice that is left to chance. */
void driver_foresee_path(const Railway *railway, const Train *train, double wanted_s, Spans *way);
