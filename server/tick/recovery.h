/* Puts worlds as they are stored: all of them at the start, and any that loses a write later. */
#pragma once

#include "server/tick/host.h"

/* A world that will not load is set aside. False only if the folder cannot be read at all. */
bool recovery_load_worlds(Worker *worker, RailError *error);
/* At the start of each turn: takes the world back if it lost a write, and freezes or thaws it. */
void recovery_follow_storage(Worker *worker, HostedWorld *hosted);
/* Under the host's lock. Gives a room to each world whose removal was not stored. */
void recovery_reopen_removed(Host *host, Nanos now);

/* Logs what loading changed in a world, if anything. */
void log_load_report(const char *id, const LoadReport *report);
