/* Format 1, which release 0.1.0 wrote. It had no sections, and the working state of simulation 1
 * lay among the rest. This reader passes over that, and must never change. */
#pragma once

#include "core/railway.h"

/* Reads all that follows the two version numbers. Each train's claim is at or past its braking
 * point. */
void format_1_read(Railway *railway, Codec *codec);
