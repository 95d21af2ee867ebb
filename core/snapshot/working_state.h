/* The planner's and the dispatcher's working state. Only the version of the simulation that wrote
 * it reads it, so its layout may change freely with SIMULATION_VERSION. Under another version each
 * `restart` takes the place of reading. */
#pragma once

#include "core/world_state.h"

/* planner_code.c */

void planner_code(World *world, Codec *codec);
void train_planning_code(Train *train, const Planner *planner, Codec *codec);
/* Cuts a train's path and cues back to its braking point. */
void train_restart_planning(const Railway *railway, Train *train);
/* Queues every train that has somewhere to go. */
void planner_restart(World *world);
/* Does the work of each paused plan again. Returns a fault or NULL. */
const char *planner_resume(World *world);

/* dispatcher_code.c */

void dispatcher_code(World *world, Codec *codec);
void train_traffic_code(Train *train, const Railway *railway, Codec *codec);
/* Gives a train, whose claim is at its braking point, the right to run that far. */
void train_restart_traffic(Train *train);
/* Makes what is derived for a train that has been read and checked. */
void train_revive(Railway *railway, Train *train, bool restarted);
