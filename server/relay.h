/* All that passes between the threads: mail to the tick threads, and batches back. */
#pragma once

#include <uv.h>

#include "protocol/message.h"
#include "server/batch.h"
#include "server/limits.h"
#include "server/timing.h"

typedef enum { MAIL_OPENED, MAIL_MESSAGE, MAIL_METRICS, MAIL_CLOSED } MailKind;

/* A message or a request for metrics is answered once, unless the client is gone. */
typedef struct {
    MailKind kind;
    Link *link;
    Message *message; /* passes to a tick thread */
    Nanos parse_time; /* that the I/O thread spent on it */
} Mail;

typedef ARRAY(Mail) Mailbag;

typedef enum { STAGE_LOADING, STAGE_RUNNING, STAGE_STOPPED, STAGE_FAILED } Stage;

#define STUCK_AFTER (10 * SECOND)

typedef enum { CLIENT_TCP, CLIENT_WEBSOCKET, CLIENT_HTTP, CLIENT_UNKNOWN, CLIENT_KINDS } ClientKind;

/* The I/O thread writes these, for /metrics. */
typedef struct {
    atomic_size_t clients[CLIENT_KINDS];
    atomic_size_t accepted, dropped, bytes_received, bytes_sent, bytes_buffered;
} NetCounters;

typedef struct {
    uv_mutex_t lock;
    uv_cond_t has_mail;
    Mailbag inbox;
    bool nudged;
    Batch *first_out, *last_out, *spares;
    uint32_t spare_count;
    uv_async_t *wake_io;

    _Atomic Stage stage; /* of the tick threads */
    /* When each began the tick or request that it is in, or 0 while it waits for work. */
    _Atomic Nanos busy_since[MAX_TICK_THREADS + RESERVE_THREADS];
    _Atomic Nanos storing_since; /* the same for the store thread */
    atomic_bool storage_failing;
    _Atomic uint64_t storage_changes; /* rises when that changes, or a world loses a write */
    atomic_bool stop_wanted;
    atomic_size_t in_transit;
    atomic_size_t
        parsed_bytes; /* that messages hold, from before their parsing until they are freed */
    NetCounters counters;
} Relay;

void relay_init(Relay *relay, uv_async_t *wake_io);
/* After the other threads have ended. Frees the mail that was never taken. */
void relay_free(Relay *relay);

/* I/O thread */

/* Empties the bag. */
void relay_post(Relay *relay, Mailbag *bag);
void relay_ask_to_stop(Relay *relay);
/* The batches that are ready, oldest first, chained by `next`. Hand each to relay_recycle. */
Batch *relay_collect(Relay *relay);
void relay_recycle(Relay *relay, Batch *batch);

/* Tick threads */

/* Waits for mail, a nudge or that time. Once a stop is wanted, mail does not count. */
void relay_wait(Relay *relay, Nanos until);
/* Moves all mail into `bag`, which must be empty. */
void relay_take_mail(Relay *relay, Mailbag *bag);
Batch *relay_new_batch(Relay *relay);
/* Counts a finished batch as in transit, until it is recycled. */
void relay_weigh(Relay *relay, Batch *batch);
/* Every batch must have been delivered before STAGE_STOPPED or STAGE_FAILED. */
void relay_set_stage(Relay *relay, Stage stage);

/* Any thread */

/* For a message that was posted. Takes NULL too. */
void relay_free_message(Relay *relay, Message *message);
/* For mail that will never be read. */
void relay_free_mail(Relay *relay, const Mail *mail);
/* Passes a batch to the I/O thread. Never waits. */
void relay_deliver(Relay *relay, Batch *batch);
/* Ends one tick thread's wait. */
void relay_nudge(Relay *relay);
/* Whether a tick thread has been in one tick or request for STUCK_AFTER. */
bool relay_is_stuck(const Relay *relay, Nanos now);
/* Whether writes fail, or the disk has kept one waiting that long. */
bool relay_lacks_storage(const Relay *relay, Nanos now);
