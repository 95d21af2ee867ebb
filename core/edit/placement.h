/* Finds the rails that a new or lengthened train stands on. */
#pragma once

#include "core/train/train.h"

/* `front` is the way that the train must have come by, which ends at its head and may have no
 * length. Sets `body` to that and as much more behind it as the train needs, keeping to the same
 * track where there is a choice. Its scale ends at `head_s`, to within rounding. */
bool place_body(const Network *network, const Consist *consist, bool reversed, Way front,
                double head_s, Effort *effort, Spans *body, RailError *error);
