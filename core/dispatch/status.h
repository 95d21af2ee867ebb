/* What a train is doing, as players see it. */
#pragma once

#include "core/railway.h"

/* Sets `status` and `active` from the rest of the train. True if it has just parked or set off. */
bool train_update_status(Railway *railway, Train *train);
/* Sets whom the train is held up by. The ids must be ascending. */
void train_wait_for(Railway *railway, Train *train, const TrainId *others, uint32_t count);
