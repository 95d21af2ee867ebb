/* The store thread. It takes the tick thread's batches in order, commits their parcels together,
 * and only then passes their output on.
 *
 * If a commit fails, that batch and all made before the tick thread learns of it are retracted. The
 * tick thread then goes back to what is stored, and changes nothing until the disk takes writes. */
#pragma once

#include "server/relay.h"
#include "server/store/recover.h"

typedef struct Store Store;

/* Either may be NULL: no data folder, no recording. It changes no file that exists. */
Store *store_open(const char *data, const char *record, RailError *error);
/* Commits and delivers all that was submitted, and ends the thread. Takes NULL too. */
void store_close(Store *store);

/* Tick thread */

/* Reads every world: before store_start, or after a failure. It waits for the disk. */
bool store_recover(Store *store, RecoveredWorlds *worlds, RailError *error);
/* Makes the first writes, and starts the thread. */
bool store_start(Store *store, Relay *relay, RailError *error);
/* Takes the batch. Never waits for the disk, so a slow one cannot hold up a tick. */
void store_submit(Store *store, Batch *batch);
/* Room for a large snapshot, left from an earlier one, or an empty buffer. Fresh pages take longer
 * to fault in than to fill. */
Buffer store_take_spare(Store *store);
/* Waits until all that was submitted has been delivered. */
void store_drain(Store *store);

typedef struct {
    uint64_t failures; /* commits that have failed */
    bool failing;      /* none has succeeded since */
    RailError fault;   /* the last failure, which names the folder */
    uint64_t commits;
    double lag_seconds; /* how long the oldest batch has waited */
} StoreHealth;

/* Any thread. The relay is nudged when `failures` or `failing` changes. */
StoreHealth store_health(Store *store);
/* What clients are told, which leaves out the folder's name. */
void store_describe_outage(RailError *error);
