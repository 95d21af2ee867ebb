/* All that passes between the threads: mail to the tick thread, and batches back. */
#pragma once

#include <uv.h>

#include "protocol/message.h"
#include "server/batch.h"
#include "server/timing.h"

typedef enum { MAIL_OPENED, MAIL_MESSAGE, MAIL_METRICS, MAIL_CLOSED } MailKind;

/* A message or a request for metrics is answered once, unless the client is gone. */
typedef struct {
    MailKind kind;
    Link *link;
    Message *message; /* passes to the tick thread */
    Nanos parse_time; /* that the I/O thread spent on it */
} Mail;

typedef ARRAY(Mail) Mailbag;

typedef enum { STAGE_LOADING, STAGE_RUNNING, STAGE_STOPPED, STAGE_FAILED } Stage;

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

    _Atomic Stage stage; /* of the tick thread */
    atomic_bool stop_wanted;
    atomic_size_t in_transit;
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

/* Tick thread */

/* Waits for mail, a nudge or that time, then moves all mail into `bag`, which must be empty. */
void relay_wait(Relay *relay, Mailbag *bag, Nanos until);
Batch *relay_new_batch(Relay *relay);
/* Counts a finished batch as in transit, until it is recycled. */
void relay_weigh(Relay *relay, Batch *batch);
/* Every batch must have been delivered before STAGE_STOPPED or STAGE_FAILED. */
void relay_set_stage(Relay *relay, Stage stage);

/* Any thread */

/* Passes a batch to the I/O thread. Never waits. */
void relay_deliver(Relay *relay, Batch *batch);
/* Ends the tick thread's wait. */
void relay_nudge(Relay *relay);
