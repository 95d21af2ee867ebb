/* For any test that publishes deltas. */
#pragma once

#include "protocol/service.h"

/* Whether every stencil of the subscriber's world gives the text of the plain encoder. Call it just
 * after publishing. */
bool stencils_hold(const Subscriber *subscriber);
uint32_t stencil_count(const Subscriber *subscriber);
