/* What a tick thread did in one go: journal records, and the output that they caused. A batch
 * goes to the store and only then to the I/O thread, and batches stay in order. That alone gives
 * replies in order, deltas before replies, and nothing shown before it is stored. */
#pragma once

#include "core/base/array.h"
#include "server/link.h"
#include "server/store/write_set.h"

/* One client's share of a batch. */
typedef struct {
    Link *link;
    size_t length;        /* its output follows that of the deliveries before it */
    uint32_t answered;    /* how many of its messages are now done with */
    size_t answered_cost; /* the sum of their Message.cost */
    double expires;       /* when its new token expires, or 0 */
    Farewell farewell;    /* close it after this output */
    bool released;        /* the tick threads have forgotten the link */
    bool in_doubt; /* no error could say what became of this, so if it is lost, close the client */
} Delivery;

typedef struct Batch {
    WriteSet write_set; /* for the store */
    Buffer output;      /* whole messages, each ended by a newline */
    ARRAY(Delivery) deliveries;
    size_t addressed;   /* how much of the output belongs to a delivery */
    size_t weight;      /* what it adds to the bytes in transit */
    bool hurried;       /* it answers a client that may be awaiting it, to send the next request */
    struct Batch *next; /* for whichever queue holds it */
} Batch;

/* Gives `link` all output appended since the last call. The pointer lasts until the next call. */
Delivery *batch_address(Batch *batch, Link *link);

static inline bool batch_is_empty(const Batch *batch) {
    return batch->deliveries.count == 0 && write_set_is_empty(&batch->write_set);
}

static inline size_t batch_bytes(const Batch *batch) {
    return batch->write_set.bytes + batch->write_set.recording.length + batch->output.length;
}

/* Keeps its memory for reuse, unless that is a great deal. */
void batch_clear(Batch *batch);
void batch_destroy(Batch *batch);
