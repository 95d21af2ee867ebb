/* A journal is a run of entries, each a command and the tick at which it was applied. */
#pragma once

#include "core/world.h"

void journal_append(Buffer *journal, uint64_t tick, const char *record, size_t length);

/* Steps the world up to that tick, skipping any time in which nothing moves. */
void journal_run_to(World *world, uint64_t tick);

/* Applies every entry at its tick, and then runs to `last_tick`. `*strayed` says, before and after,
 * whether the world is off the course that it first took. Trains then make way: see make_way.h. */
bool journal_apply(World *world, const Buffer *journal, uint64_t last_tick, bool *strayed,
                   RailError *error);
