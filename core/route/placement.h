/* Finds the rails that a new or lengthened train stands on. */
#pragma once

#include "core/route/search.h"

/* `front` is the way that the train must have come by, which ends at its head and may have no
 * length. Sets `body` to that and as much more behind it as the train needs, keeping to the same
 * track where there is a choice. Its scale ends at `head_s`, to within rounding. */
bool place_body(const Network *network, const Consist *consist, bool reversed, Way front,
                double head_s, Effort *effort, Spans *body, RailError *error);

/* Sets `front` to the way that leads to the end of `nose` through those of the turnouts that are
 * there, which are listed head first. It looks no further back than `length`. */
void trace_front(const Network *network, Span nose, const TurnoutsUnder *turnouts, double length,
                 Spans *front);

/* Sets `starts` to the train as it would stand at the stop, first car leading and head at 0: facing
 * `direction`, or with 0 each way that it fits. False if there is none. */
bool place_at_stop(const Network *network, const Consist *consist, const Stop *stop,
                   Direction direction, Effort *effort, Starts *starts, RailError *error);
/* Drops those that trail back onto track, other than the stop's own, to which the train's owner has
 * no access. False if none is left, and `closed` is then a place on such track. */
bool starts_drop_trespassing(Starts *starts, const Rules *rules, const Stop *stop, Place *closed);
