/* When an order lets a train leave. */
#pragma once

#include "core/railway.h"

/* The first tick from `earliest` on that `depart_at` and `depart_every` allow. */
uint64_t timetabled_tick(const Railway *railway, const Order *order, uint64_t earliest);
/* The first tick that the headway allows at that stop, after the departures so far. */
uint64_t headway_tick(const Railway *railway, const Train *train, const Order *order,
                      const Stop *stop);
