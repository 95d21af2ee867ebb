/* The tick thread's side of storage. It hears of all that changes a world, and puts it in the batch
 * that shows the change. With neither --data nor --record it stores nothing. Tick thread only. */
#pragma once

#include "protocol/message.h"
#include "server/link.h"
#include "server/store/logbook.h"

typedef struct Host Host;
typedef struct HostedWorld HostedWorld;
typedef struct Store Store;

typedef struct {
    Store *store;
    bool journalling, recording; /* each false until keeper_start */
    ARRAY(HostedWorld *) due;    /* to be written with this batch */
    uint64_t failures;           /* of the store, that have been dealt with */
    bool failing;                /* so nothing may change */
    uint64_t snapshots;
    Nanos longest_snapshot;
} Keeper;

/* Adds the stored worlds to the host. Call keeper_close whatever the outcome. */
bool keeper_open(Host *host, RailError *error);
/* Stores what was done since, such as --load: all of it, or none. */
bool keeper_start(Host *host, RailError *error);
/* Completes the host's batch, passes it on and gives the host a new one. */
void keeper_flush(Host *host);
/* Once a round: after a failed write, takes the worlds back to what is stored. False if they can no
 * longer be read, and the server must stop. */
bool keeper_check(Host *host, RailError *error);
/* Snapshots the worlds, so that the next start has nothing to replay. */
void keeper_stop(Host *host);
/* Returns when every batch has been delivered. */
void keeper_close(Keeper *keeper);

/* What happens to worlds */

/* It is new, or has been replaced. */
void keeper_note_world(Host *host, HostedWorld *hosted);
void keeper_note_removal(Host *host, HostedWorld *hosted);
/* The command began at `host->now`. */
void keeper_note_command(Host *host, HostedWorld *hosted, const Buffer *record);
void keeper_note_ticks(Host *host, HostedWorld *hosted, Nanos took);
/* A command set its clock. `pause_chosen` if it said whether to pause, which outlasts --paused. */
void keeper_note_clock(Host *host, HostedWorld *hosted, bool pause_chosen);
/* A reply is about to show it. A paused world's tick is then stored, as after a `step`. */
void keeper_note_reply(Host *host, HostedWorld *hosted);
/* Its tick, clock and custody are to be stored before any more output goes. */
void keeper_note_standing(Host *host, HostedWorld *hosted);

/* What may happen. Each refuses with RAIL_UNAVAILABLE. */

bool keeper_can_write(const Host *host, RailError *error);
bool keeper_allows_change(const Host *host, const HostedWorld *hosted, RailError *error);
bool keeper_allows_removal(const Host *host, const HostedWorld *hosted, RailError *error);
/* Stops or restarts its clock, after a change in whether it may change. */
void keeper_update_hold(Host *host, HostedWorld *hosted);
/* Puts another world in its place, with that clock. */
void keeper_replace(Host *host, HostedWorld *hosted, World *world, StoredClock clock);
