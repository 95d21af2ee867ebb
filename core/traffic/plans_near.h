/* Finds trains by where they mean to go, whether or not they have booked it. */
#pragma once

#include "core/railway.h"

/* Whether another train's path ahead comes too near that stretch of this train's. */
bool stretch_is_wanted(const Railway *railway, const Train *train, double from_s, double to_s);
