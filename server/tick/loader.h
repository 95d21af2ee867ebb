/* --load and --demo. */
#pragma once

#include "core/base/error.h"

typedef struct Worker Worker;

/* Plays the script as an admin, if one is asked for and the default world is empty. Stops at the
 * first refusal, with "FILE:LINE: cause", or when the server is asked to stop. */
bool load_first_script(Worker *worker, RailError *error);
