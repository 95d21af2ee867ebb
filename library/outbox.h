/* Messages that wait for sb_receive. A zeroed one is empty. */
#pragma once

#include "core/base/buffer.h"

typedef struct {
    Buffer messages; /* each ends with a NUL */
    size_t taken;
} Outbox;

void outbox_post(Outbox *outbox, const char *bytes, size_t length);
/* NULL if it is empty. The message lasts until the next call of either. */
const char *outbox_take(Outbox *outbox, size_t *length);
void outbox_free(Outbox *outbox);

static inline size_t outbox_unread(const Outbox *outbox) {
    return outbox->messages.length - outbox->taken;
}
