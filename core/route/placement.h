/* Finds the rails that a new or lengthened train stands on. */
#pragma once

#include "core/route/search.h"

/* `front` is the way that the train must have come by, which ends at its head and may have no
 * length. Sets `body` to that and as much more behind it as the train needs, keeping to the same
 * track where there is a choice. Its scale ends at `head_s`, to within rounding. */
bool place_body(const Network *network, const Consist *consist, bool reversed, Way front,
                double head_s, Effort *effort, Spans *body, RailError *error);

/* Sets `starts` to the train as it would stand at the stop, first car leading and head at 0: facing
 * `direction`, or with 0 each way that it fits. False if there is none. */
bool place_at_stop(const Network *network, const Consist *consist, const Stop *stop,
                   Direction direction, Effort *effort, Starts *starts, RailError *error);
