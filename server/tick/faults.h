/* A fault in one world's tick, request or delta is that world's crash, and no other's: it is set
 * aside, and all that was acknowledged of it stays stored. */
#pragma once

#include "server/tick/host.h"

/* Runs work that touches only the world and its service. False if the world is now set aside.
 * `what` names the work in the log. */
bool hosted_attempt(Worker *worker, HostedWorld *hosted, const char *what,
                    void (*work)(void *context), void *context);
