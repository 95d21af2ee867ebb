/* What a player may do on and near another's track, where the world's access is by owner. In an
 * open world, and for an admin, every check passes. Each refuses with RAIL_FORBIDDEN, and judges a
 * thing that is already in place, so the edit must then be rolled back. */
#pragma once

#include "protocol/command.h"

bool rights_check_use(Command *command, TrackId id, const char *path);
/* That a new track neither joins closed track nor is in conflict with it. */
bool rights_check_track(Command *command, TrackId id);
/* That an end which a cut has made puts no junction newer than that serial on closed track. `id`
 * may be NO_ID. */
bool rights_check_end(Command *command, TrackId id, Direction outwards, uint64_t serial);
bool rights_check_stop(Command *command, StopId id);
/* That a train stands neither on closed track nor in the way of trains there. */
bool rights_check_train(Command *command, TrainId id);

/* Like command_find_own, for a stop, signal or train that is to be removed. The owner of the track
 * that it is on may do that too. */
bool rights_find_removable(Command *command, Kind kind, uint32_t *slot);
