/* A binary min-heap. Equal keys leave in the order of their values, so ties are repeatable. */
#pragma once

#include "core/base/array.h"

typedef struct {
    double key;
    uint32_t value;
} HeapItem;

typedef ARRAY(HeapItem) Heap;

void heap_push(Heap *heap, double key, uint32_t value);
/* The heap must not be empty. */
HeapItem heap_pop(Heap *heap);
