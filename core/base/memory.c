#include "core/base/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

void *memory_new(size_t count, size_t size) {
    void *block = calloc(count ? count : 1, size ? size : 1);
    if (block == NULL) abort();
    return block;
}

void *memory_resize(void *block, size_t count, size_t size) {
    if (size != 0 && count > SIZE_MAX / size) abort();
    size_t bytes = count * size;
    block = realloc(block, bytes ? bytes : 1);
    if (block == NULL) abort();
    return block;
}

void *memory_copy(const void *block, size_t count, size_t size) {
    void *copy = memory_resize(NULL, count, size);
    if (count > 0) memcpy(copy, block, count * size);
    return copy;
}
