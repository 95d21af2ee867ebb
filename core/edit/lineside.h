/* What other edits, and the commit, need of signals and turnouts. */
#pragma once

#include "core/world_state.h"

/* Removes the signals on a track, or with a `cut` those in its gap, and moves those beyond it. */
void signals_follow_track(World *world, TrackId id, Interval gap, const Cut *cut);

/* For the commit. Lists the signals that it removes. */
void lineside_release_signals(World *world);
/* For the commit, once paths are whole. Has trains heed what has changed since `first_change`. */
void lineside_tell_trains(World *world, uint32_t first_change);
