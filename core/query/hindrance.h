/* How much later than alone other trains will make a train, as far as that is known. */
#pragma once

#include "core/railway.h"

/* When the train gets to a halt on its path, given that alone it would set off from `from_s` at
 * `departure` and get there at `arrival`. Times are seconds on the world's clock. */
double hindered_arrival(const Railway *railway, const Train *train, const Cue *halt, double from_s,
                        double departure, double arrival);
