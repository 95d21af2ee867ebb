/* Checks an invariant in every build, even one that defines NDEBUG. A failure is a bug, and never
 * returns, since a world that ran on would store the damage. It aborts, except that the server
 * gives up only that world: see server/guard.h. No input may reach one. */
#pragma once

#undef NDEBUG
#include <assert.h>

#define ASSERT(condition) assert(condition)
