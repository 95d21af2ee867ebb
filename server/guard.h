/* Keeps a failed ASSERT from ending the process, where it can have spoilt only one world. */
#pragma once

#include "core/base/error.h"

/* Runs `work`, on any thread. False if an ASSERT failed, which `fault` then names. The work is left
 * where it was, so it must take no lock, and the world that it was given must never be used again,
 * nor even freed. */
bool guard_run(void (*work)(void *context), void *context, RailError *fault);
