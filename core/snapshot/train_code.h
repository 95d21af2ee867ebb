/* A train in a snapshot. */
#pragma once

#include "core/railway.h"

/* All but its Thing and what is derived: holds, turnouts and `ahead`. */
void train_code(Train *train, const Railway *railway, Codec *codec);
