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
void driver_turn_back(Railway *railway, Train *train);
/* What keeps a driven train from going on, at the end of the line. */
Why driver_obstacle(const Railway *railway, const Train *train);
