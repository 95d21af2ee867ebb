#include "core/base/array.h"

#include "core/base/memory.h"

/* Spare room is zeroed, so it is memory in use. A large array keeps less of it. */
static size_t spare_room(size_t capacity, size_t size) {
    enum { LARGE_BYTES = 1 << 20 };
    return 1 + capacity / (capacity * size < LARGE_BYTES ? 2 : 8);
}

void *array_grow(void *items, uint32_t *capacity, size_t wanted, size_t size) {
    if (wanted > UINT32_MAX) memory_exhausted(SIZE_MAX);
    size_t room = *capacity + spare_room(*capacity, size);
    if (room < wanted || room > UINT32_MAX) room = wanted;
    char *grown = memory_resize(items, room, size);
    memset(grown + *capacity * size, 0, (room - *capacity) * size);
    *capacity = (uint32_t)room;
    return grown;
}

static void swap_bytes(char *a, char *b, size_t size) {
    for (size_t i = 0; i < size; i++) {
        char kept = a[i];
        a[i] = b[i];
        b[i] = kept;
    }
}

/* Shell's sort. Lists that are nearly in order already, as a tick's are, need few swaps. */
void array_sort_in_place(void *items, size_t count, size_t size,
                         int (*compare)(const void *, const void *)) {
    char *bytes = items;
    size_t gap = 1;
    while (gap < count / 3) gap = 3 * gap + 1;
    for (; gap > 0; gap /= 3) {
        for (size_t i = gap; i < count; i++) {
            for (size_t j = i; j >= gap; j -= gap) {
                char *earlier = bytes + (j - gap) * size, *later = bytes + j * size;
                if (compare(earlier, later) <= 0) break;
                swap_bytes(earlier, later, size);
            }
        }
    }
}

static int compare_ids(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

void id_list_sort_unique(IdList *list) {
    ARRAY_SORT(list, compare_ids);
    uint32_t kept = 0;
    ARRAY_EACH (uint32_t, id, list) {
        if (kept == 0 || list->items[kept - 1] != *id) list->items[kept++] = *id;
    }
    list->count = kept;
}

uint32_t id_list_find(const IdList *list, uint32_t id) {
    uint32_t index = 0;
    while (index < list->count && list->items[index] != id) index++;
    return index;
}

void id_list_add(IdList *list, uint32_t id) {
    if (id_list_find(list, id) == list->count) ARRAY_PUSH(list, id);
}

bool id_list_has(const IdList *sorted, uint32_t id) {
    uint32_t low = 0, high = sorted->count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (sorted->items[middle] < id) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low < sorted->count && sorted->items[low] == id;
}
