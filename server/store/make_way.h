/* Under another version of the simulation, trains are not where they were when a command was
 * acknowledged, and may stand in its way. The command wins: they are put elsewhere. */
#pragma once

#include "core/world.h"
#include "protocol/json/scan.h"

/* Applies a journal record that was just refused with `error`. Trains that are moved start from
 * rest on the nearest track with room, and keep all else. If it fails, destroy the world. */
bool make_way_for(World *world, JsonSlice record, RailError *error);
