/* Adds to the batch the lines that --record keeps. Without that flag, each does nothing. */
#pragma once

#include "server/tick/host.h"

void recorder_add_world(Worker *worker, HostedWorld *hosted);
void recorder_add_command(Worker *worker, HostedWorld *hosted, const Buffer *record);
void recorder_add_removal(Worker *worker, HostedWorld *hosted);
void recorder_add_hash(Worker *worker, HostedWorld *hosted);
/* Unless hashing has taken over a quarter of a thread's time for longer than a burst. */
void recorder_add_hash_if_affordable(Worker *worker, HostedWorld *hosted);
