/* The store thread. It takes the tick threads' batches in order, commits their writes together, and
 * only then passes their output on.
 *
 * If a commit fails, the batches that it held are retracted, and their worlds must go back to what
 * is stored: see losses.h. No world changes until the disk takes writes again. */
#pragma once

#include "server/relay.h"
#include "server/store/recover.h"

typedef struct Store Store;

/* Either may be NULL: no data folder, no recording. It changes no file that exists. */
Store *store_open(const char *data, const char *record, RailError *error);
/* Commits and delivers all that was submitted, and ends the thread. Takes NULL too. */
void store_close(Store *store);

/* Tick threads */

/* Before store_start. Free `ids` whatever the outcome. */
bool store_list_worlds(Store *store, WorldIds *ids, RailError *error);
/* Before store_start, or after claiming that world's loss. It waits for the disk. */
void store_recover(Store *store, const char *id, Recovered *recovered);
/* The worlds that have lost a write and do not know yet. */
void store_list_losses(Store *store, WorldIds *ids);
/* If true, the world must go back to what is stored, and its next batch say that it `resumes`. */
bool store_claim_loss(Store *store, const char *id);
/* Makes the first writes, and starts the thread. */
bool store_start(Store *store, Relay *relay, RailError *error);
/* Takes the batch. Never waits for the disk, so a slow one cannot hold up a tick. */
void store_submit(Store *store, Batch *batch);
/* Writes a large founding snapshot ahead of its commit, a chunk at a time between other commits,
 * which would otherwise wait for all of it. This waits for the disk. The write must be submitted.
 */
void store_stage(Store *store, WorldWrite *write);
/* An earlier large snapshot, whose memory can be used again, or an empty buffer. */
Buffer store_take_spare(Store *store);
/* Waits until all that was submitted has been delivered. */
void store_drain(Store *store);

typedef struct {
    uint64_t failures; /* commits that have failed */
    bool failing;      /* none has succeeded since */
    RailError fault;   /* the last failure, which names the folder */
    uint64_t commits;
    Nanos chore_time;   /* CPU time of writing large snapshots, and deleting what they replace */
    double lag_seconds; /* how long the oldest batch has waited */
} StoreHealth;

/* Any thread. A change in `failing`, or a loss, also raises the relay's `storage_changes`. */
StoreHealth store_health(Store *store);
/* What clients are told, which leaves out the folder's name. */
void store_describe_outage(RailError *error);
