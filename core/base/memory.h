/* Allocation that cannot fail. Limits bound every request, so running out of memory aborts. */
#pragma once

#include <stddef.h>

/* Zeroed. Release with free(). */
void *memory_new(size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_copy(const void *block, size_t count, size_t size) __attribute__((returns_nonnull));
