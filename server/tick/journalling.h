/* Hears of all that changes a world, and puts it in the batch that shows the change. With neither
 * --data nor --record it stores nothing. For the thread that holds the world's room. */
#pragma once

#include "server/tick/host.h"

/* It is new, or has been replaced. */
void journalling_note_world(Worker *worker, HostedWorld *hosted);
void journalling_note_removal(Worker *worker, HostedWorld *hosted);
/* The command began at `worker->now`. */
void journalling_note_command(Worker *worker, HostedWorld *hosted, const Buffer *record);
void journalling_note_ticks(Worker *worker, HostedWorld *hosted, Nanos took);
/* A command set its clock. `pause_chosen` if it said whether to pause, which outlasts --paused. */
void journalling_note_clock(HostedWorld *hosted, bool pause_chosen);
/* A reply is about to show it. A paused world's tick is then stored, as after a `step`. */
void journalling_note_reply(const Host *host, HostedWorld *hosted);

/* Whether something is due, or a snapshot is being prepared. */
bool journalling_has_work(const Host *host, const HostedWorld *hosted);
/* Adds to the batch whatever is due, and does a slice of work on such a snapshot. */
void journalling_write(Worker *worker, HostedWorld *hosted);
/* Call before work that may leave the world unreadable. Takes any snapshot that replies rest on. */
void journalling_secure(Worker *worker, HostedWorld *hosted);
/* Such work has failed. Adds to the batch what was due when it began, at that tick. */
void journalling_note_fault(Worker *worker, HostedWorld *hosted, uint64_t tick);
/* When the server stops: a snapshot falls due, so that the next start has nothing to replay. */
void journalling_finish(Worker *worker, HostedWorld *hosted);
