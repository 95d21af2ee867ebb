/* Takes back the output of a batch that could not be stored. */
#pragma once

#include "server/batch.h"

/* Turns each reply into that error, and drops the notifications about worlds. A client whose
 * replies are in doubt is told nothing, and closed. */
void retract_output(Batch *batch, const RailError *error);
