/* Chooses a train's next move: the first that is open and traps nobody. */
#pragma once

#include "core/dispatch/request.h"

/* UNDECIDED if that needs a search and this tick's budget is spent. */
Answer request_answer(Request *request);
