/* Claims are what keeps trains apart. A train never goes faster than lets it stop within its claim,
 * and a claim never grows near another train's. Nothing else is needed for safety. */
#pragma once

#include "core/traffic/contacts.h"

/* How far short of a conflict or a turnout a train stands, so that rounding never puts it inside.
 */
static inline double stand_off(const Network *network) {
    return lesser(0.5, network->clearance / 6);
}

/* What standing trains leave between them, beyond the clearance itself. */
static inline double queue_gap(const Network *network) {
    return 2.0 / 3 * network->clearance;
}

/* Extends the claim towards `wanted_s` over booked path, as far as earlier bookings allow. Returns
 * the nearest train in the way, which is NO_ID if there is none. */
Contact claim_extend(const Railway *railway, Train *train, double wanted_s);
