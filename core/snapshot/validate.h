/* The rules that every train obeys between ticks. */
#pragma once

#include "core/railway.h"

/* Checks a train's own fields against each other and the railway, trusting only that its spans lie
 * on living track. NULL, or the rule that is broken. */
const char *train_fault(const Railway *railway, const Train *train);
