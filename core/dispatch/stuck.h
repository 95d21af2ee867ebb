/* What is tried for a train that stays refused: a shove, backing up, another route, and last a
 * report. */
#pragma once

#include "core/dispatch/request.h"

void request_help_stuck(Request *request);
