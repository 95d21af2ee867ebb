/* Random work in a yard: coupling, uncoupling, cab controls, signals and locks. No car is added or
 * removed. */
#pragma once

#include "tests/support/meddle.h"

/* The same world and state of `random` always give the same edit. */
Meddling shunt(World *world, uint64_t *random);
/* One order, once through. */
bool order_coupling(World *world, TrainId id, TrainId partner);
