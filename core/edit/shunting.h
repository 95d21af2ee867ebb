/* The coupling and uncoupling that trains do by themselves, for their orders or their drivers. */
#pragma once

#include "core/world_state.h"

/* Ends a tick: sees to each train in the railway's `shunting`, with edits like any player's. */
void shunting_attend(World *world);
