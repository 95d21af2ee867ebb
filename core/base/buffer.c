#include "core/base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/base/memory.h"

void buffer_grow(Buffer *buffer, size_t extra) {
    size_t wanted = buffer->length + extra, room = buffer->capacity + buffer->capacity / 2 + 64;
    buffer->capacity = room > wanted ? room : wanted;
    buffer->bytes = memory_resize(buffer->bytes, buffer->capacity, 1);
}

void buffer_free(Buffer *buffer) {
    free(buffer->bytes);
    *buffer = (Buffer){0};
}

void buffer_printf(Buffer *buffer, const char *format, ...) {
    va_list measuring, writing;
    va_start(measuring, format);
    va_copy(writing, measuring);
    int length = vsnprintf(NULL, 0, format, measuring);
    if (length >= 0) {
        vsnprintf(buffer_room(buffer, (size_t)length + 1), (size_t)length + 1, format, writing);
        buffer->length += (size_t)length;
    }
    va_end(writing);
    va_end(measuring);
}
