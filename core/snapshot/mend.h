/* Makes valid what a version with looser edits has stored, so that no world is lost to it. Each
 * mend is counted in the report. */
#pragma once

#include "core/world_state.h"

/* NULL, or a fault that cannot be mended. */
const char *mend_stops(Railway *railway, LoadReport *report);

/* For a train that has only its path to its braking point, and nothing derived. It stays where it
 * is if it can, and else moves on by the least that gives it room. It may still not be valid. */
void mend_train(const Network *network, Train *train, LoadReport *report);
