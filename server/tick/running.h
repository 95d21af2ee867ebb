/* Runs a world's ticks, on the clock or for `step`, and publishes what they change. For the thread
 * that holds its room. */
#pragma once

#include "server/tick/host.h"

/* Runs and publishes what is due, for a slice or two. Returns when there will next be more. */
Nanos hosted_run(Worker *worker, HostedWorld *hosted);
/* A world in which nothing moves is left to fall a little behind. Call before showing its tick. */
void hosted_catch_up(Worker *worker, HostedWorld *hosted);
/* Runs and publishes ticks, counting `*ticks` down, until the slice is over. True when done. */
bool hosted_step(Worker *worker, HostedWorld *hosted, uint64_t *ticks);
