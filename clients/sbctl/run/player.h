/* Plays a script's steps to a server. */
#pragma once

#include "clients/sbctl/connection/connection.h"
#include "clients/sbctl/run/steps.h"

/* Stops at the first failure, which it reports as "FILE:LINE: cause". No later step is applied.
 * With `print`, each result and awaited event goes to stdout. */
bool play_steps(Connection *connection, const char *file, const Steps *steps, bool print);
