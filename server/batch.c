#include "server/batch.h"

#include "server/limits.h"

Delivery *batch_address(Batch *batch, Link *link) {
    if (batch->deliveries.count == 0 || ARRAY_LAST(&batch->deliveries).link != link) {
        ARRAY_PUSH(&batch->deliveries, (Delivery){.link = link});
    }
    Delivery *delivery = &ARRAY_LAST(&batch->deliveries);
    delivery->length += batch->output.length - batch->addressed;
    batch->addressed = batch->output.length;
    return delivery;
}

static void clear_buffer(Buffer *buffer) {
    if (buffer->capacity > 2 * IN_TRANSIT_BYTES_LIMIT) buffer_free(buffer);
    buffer->length = 0;
}

void batch_clear(Batch *batch) {
    write_set_free(&batch->write_set);
    clear_buffer(&batch->output);
    batch->deliveries.count = 0;
    batch->addressed = batch->weight = 0;
    batch->hurried = false;
    batch->next = NULL;
}

void batch_destroy(Batch *batch) {
    write_set_free(&batch->write_set);
    buffer_free(&batch->output);
    ARRAY_FREE(&batch->deliveries);
    free(batch);
}
