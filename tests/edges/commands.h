/* Makes a script a line at a time, looking at the world so that most lines are accepted. */
#pragma once

#include "tests/edges/aim.h"

/* Appends the line with that number, from 0, with no newline. */
void commands_write_line(Buffer *out, Aim *aim, uint32_t number);
