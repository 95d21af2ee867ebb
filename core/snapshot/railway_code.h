/* The records of a railway as a whole. */
#pragma once

#include "core/railway.h"

void clock_code(Railway *railway, Codec *codec);
void settings_code(Settings *settings, Codec *codec);
