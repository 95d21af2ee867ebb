/* The work that one request may take, in the steps of core/track/effort.h. It grows with the size
 * of the request, so that a whole city fits in one, and a few bytes cannot ask for much. */
#pragma once

#include "core/read.h"
#include "protocol/access.h"

enum {
    STEPS_FOR_ANY_REQUEST = 800000,
    STEPS_FOR_A_BYTE = 20,
    MOST_STEPS = 20000000,
    ADMINS_FACTOR = 25,
};

static inline Effort request_budget(const World *world, Role role, size_t bytes) {
    int64_t steps = STEPS_FOR_ANY_REQUEST + STEPS_FOR_A_BYTE * (int64_t)bytes;
    if (steps > MOST_STEPS) steps = MOST_STEPS;
    if (role != ROLE_ADMIN) return (Effort){steps};
    /* A short request to change the clearance must find every zone of the world again. */
    return (Effort){ADMINS_FACTOR * steps + network_steps_to_respace(world_network(world))};
}
