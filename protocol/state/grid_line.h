/* Bogies on level track that runs along x or y, as most does in a game of tiles. */
#pragma once

#include "protocol/state/separator.h"

/* format_bogie_run, for a separator that is on a grid line. */
char *format_on_grid_line(char *cursor, const BogieRun *bogies, const Separator *separator,
                          bool whole_metres);
