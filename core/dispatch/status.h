/* What a train is doing, as players see it. */
#pragma once

#include "core/railway.h"

/* Sets `status` and `active` from the rest of the train. True if it has just parked or set off. */
bool train_update_status(Railway *railway, Train *train);
