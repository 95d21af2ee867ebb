/* What a train is doing, as players see it. */
#pragma once

#include "core/railway.h"

/* Sets `status` and `active` from the rest of the train. */
void train_update_status(Railway *railway, Train *train);
/* The text is borrowed from the train. */
Why train_why(const Railway *railway, const Train *train);

/* When the train will be parked, or reported as delayed, if nothing changes; or NEVER. */
uint64_t train_parking_tick(const Railway *railway, const Train *train);
uint64_t train_delayed_tick(const Railway *railway, const Train *train);
void train_report_delay(Railway *railway, Train *train);
