#include "core/base/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static void (*report_exhaustion)(size_t bytes);

void memory_on_exhaustion(void (*report)(size_t bytes)) {
    report_exhaustion = report;
}

_Noreturn void memory_exhausted(size_t bytes) {
    if (report_exhaustion) report_exhaustion(bytes);
    abort();
}

void *memory_new(size_t count, size_t size) {
    void *block = calloc(count ? count : 1, size ? size : 1);
    if (block == NULL) memory_exhausted(count * size);
    return block;
}

void *memory_resize(void *block, size_t count, size_t size) {
    if (size != 0 && count > SIZE_MAX / size) memory_exhausted(SIZE_MAX);
    size_t bytes = count * size;
    block = realloc(block, bytes ? bytes : 1);
    if (block == NULL) memory_exhausted(bytes);
    return block;
}

void *memory_copy(const void *block, size_t count, size_t size) {
    void *copy = memory_resize(NULL, count, size);
    if (count > 0) memcpy(copy, block, count * size);
    return copy;
}
