#include "library/outbox.h"

/* An empty outbox that has grown past this gives its memory back. */
enum { LARGEST_KEPT_BYTES = 4 << 20 };

void outbox_post(Outbox *outbox, const char *bytes, size_t length) {
    Buffer *messages = &outbox->messages;
    size_t unread = outbox_unread(outbox);
    if (outbox->taken > unread) {
        memmove(messages->bytes, messages->bytes + outbox->taken, unread);
        messages->length = unread;
        outbox->taken = 0;
    }
    buffer_append(messages, bytes, length);
    buffer_append(messages, "", 1);
}

const char *outbox_take(Outbox *outbox, size_t *length) {
    *length = 0;
    if (outbox_unread(outbox) == 0) {
        if (outbox->messages.capacity > LARGEST_KEPT_BYTES) outbox_free(outbox);
        return NULL;
    }
    const char *message = outbox->messages.bytes + outbox->taken;
    *length = strlen(message);
    outbox->taken += *length + 1;
    return message;
}

void outbox_free(Outbox *outbox) {
    buffer_free(&outbox->messages);
    *outbox = (Outbox){0};
}
