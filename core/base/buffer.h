/* A growable run of bytes. A zeroed one is empty. */
#pragma once

#include <stddef.h>
#include <string.h>

typedef struct {
    char *bytes;
    size_t length, capacity;
} Buffer;

void buffer_grow(Buffer *buffer, size_t extra);
void buffer_free(Buffer *buffer);

/* Where the next `extra` bytes may be written. The caller adds what it wrote to `length`. */
static inline char *buffer_room(Buffer *buffer, size_t extra) {
    if (buffer->capacity - buffer->length < extra || (extra == 0 && buffer->bytes == NULL)) {
        buffer_grow(buffer, extra);
    }
    return buffer->bytes + buffer->length;
}

static inline void buffer_append(Buffer *buffer, const void *bytes, size_t length) {
    if (length == 0) return;
    memcpy(buffer_room(buffer, length), bytes, length);
    buffer->length += length;
}

static inline void buffer_append_text(Buffer *buffer, const char *text) {
    buffer_append(buffer, text, strlen(text));
}

static inline void buffer_swap(Buffer *one, Buffer *other) {
    Buffer first = *one;
    *one = *other;
    *other = first;
}

/* Leaves a NUL after the new bytes, outside `length`. */
void buffer_printf(Buffer *buffer, const char *format, ...) __attribute__((format(printf, 2, 3)));
