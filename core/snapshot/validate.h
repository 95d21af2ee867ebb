/* The rules that every train obeys between ticks. */
#pragma once

#include "core/railway.h"

/* Checks a train's own fields against each other and the railway, trusting nothing. This is what
 * both loading and world_validate mean by a valid train. NULL, or the rule that is broken. */
const char *train_fault(const World *world, const Train *train);
/* The part of that which concerns its body and its path. */
const char *place_fault(const Network *network, const Train *train);
/* Whether a valid train's bogies are where its head puts them. NULL, or what is wrong. */
const char *bogies_fault(const Network *network, const Train *train);
