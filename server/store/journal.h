/* A journal is a run of entries, each with its tick: a command, or a hash of the world. */
#pragma once

#include "core/world.h"

void journal_append(Buffer *journal, uint64_t tick, const char *record, size_t length);
void journal_append_hash(Buffer *journal, const World *world);

/* Steps the world up to that tick, skipping any time in which nothing moves. */
void journal_run_to(World *world, uint64_t tick);

typedef enum {
    JOURNAL_APPLIED,
    JOURNAL_FAULTY, /* all of it was applied, but not as it first was */
    JOURNAL_FAILED, /* destroy the world */
} JournalOutcome;

/* Applies every entry at its tick, and then runs to `last_tick`. If `exact`, the world is just as
 * it was when the journal began, so a refusal or a wrong hash is a fault in this program. From such
 * a fault on, or throughout if not `exact`, commands are forced: see journal_force. `problem`
 * describes the first fault, or the failure. */
JournalOutcome journal_apply(World *world, const Buffer *journal, uint64_t last_tick, bool exact,
                             RailError *problem);
