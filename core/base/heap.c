#include "core/base/heap.h"

#include <stdbool.h>

static bool precedes(HeapItem a, HeapItem b) {
    return a.key < b.key || (a.key == b.key && a.value < b.value);
}

void heap_push(Heap *heap, double key, uint32_t value) {
    HeapItem item = {key, value};
    ARRAY_PUSH(heap, item);
    uint32_t hole = heap->count - 1;
    for (; hole > 0 && precedes(item, heap->items[(hole - 1) / 2]); hole = (hole - 1) / 2) {
        heap->items[hole] = heap->items[(hole - 1) / 2];
    }
    heap->items[hole] = item;
}

HeapItem heap_pop(Heap *heap) {
    HeapItem *items = heap->items, least = items[0], last = items[--heap->count];
    uint32_t hole = 0;
    for (uint32_t child = 1; child < heap->count; hole = child, child = 2 * hole + 1) {
        if (child + 1 < heap->count && precedes(items[child + 1], items[child])) child++;
        if (!precedes(items[child], last)) break;
        items[hole] = items[child];
    }
    items[hole] = last;
    return least;
}
