/* Whether rails lead from one span to the next. */
#pragma once

#include "core/track/span.h"

bool spans_meet(const Network *network, const Span *before, const Span *after);
/* For a way that does not double back. */
bool way_is_unbroken(const Network *network, Way way);
