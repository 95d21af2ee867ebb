/* Claims are what keeps trains apart. A train never goes faster than lets it stop within its claim,
 * and a claim never grows near another train's. Nothing else is needed for safety. */
#pragma once

#include "core/traffic/holds.h"

/* Extends the claim towards `wanted_s` over booked path, as far as earlier bookings allow. Returns
 * the train that is in the way, or NO_ID. */
TrainId claim_extend(const Railway *railway, Train *train, double wanted_s);
