/* Checks an invariant in every build, even one that defines NDEBUG. A failure is a bug, and aborts,
 * since a world that ran on would store the damage. No input may reach one. */
#pragma once

#undef NDEBUG
#include <assert.h>

#define ASSERT(condition) assert(condition)
