/* Growable arrays. A zeroed one is empty. The macros evaluate `array` more than once, and growing
 * moves the items, so a pushed value must not be read from the same array. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/memory.h"

#define ARRAY(Type)               \
    struct {                      \
        Type *items; /* NOLINT */ \
        uint32_t count, capacity; \
    }

#define COUNT_OF(fixed) (sizeof(fixed) / sizeof((fixed)[0]))

/* Returns `items` with room for `wanted`; the new room is zeroed. */
void *array_grow(void *items, uint32_t *capacity, size_t wanted, size_t size)
    __attribute__((returns_nonnull));

#define ARRAY_RESERVE(array, wanted)                                                   \
    ((void)(((array)->items == NULL || (wanted) > (array)->capacity) &&                \
            ((array)->items = array_grow((array)->items, &(array)->capacity, (wanted), \
                                         sizeof *(array)->items))))

#define ARRAY_PUSH(array, ...)                            \
    do {                                                  \
        ARRAY_RESERVE(array, (size_t)(array)->count + 1); \
        (array)->items[(array)->count] = (__VA_ARGS__);   \
        (array)->count++;                                 \
    } while (0)

#define ARRAY_INSERT(array, index, ...)                                 \
    do {                                                                \
        ARRAY_RESERVE(array, (size_t)(array)->count + 1);               \
        memmove((array)->items + (index) + 1, (array)->items + (index), \
                ((array)->count++ - (index)) * sizeof *(array)->items); \
        (array)->items[index] = (__VA_ARGS__);                          \
    } while (0)

/* Keeps the order of the rest. */
#define ARRAY_REMOVE(array, index)                                  \
    memmove((array)->items + (index), (array)->items + (index) + 1, \
            (--(array)->count - (index)) * sizeof *(array)->items)

#define ARRAY_LAST(array) ((array)->items[(array)->count - 1])

/* Where a run of items starts or ends. C leaves even NULL + 0 undefined. */
#define ARRAY_FROM(array, index) ((index) > 0 ? (array)->items + (index) : (array)->items)
#define ARRAY_END(array) ARRAY_FROM(array, (array)->count)

#define ARRAY_SORT(array, compare)                                                               \
    ((array)->count > 1 ? qsort((array)->items, (array)->count, sizeof *(array)->items, compare) \
                        : (void)0)

/* The same without qsort, which may allocate: for long lists within a tick. */
void array_sort_in_place(void *items, size_t count, size_t size,
                         int (*compare)(const void *, const void *));

#define ARRAY_SORT_IN_PLACE(array, compare) \
    array_sort_in_place((array)->items, (array)->count, sizeof *(array)->items, compare)

#define ARRAY_PREFETCH(array) \
    memory_prefetch((array)->items, (array)->count * sizeof *(array)->items)

#define ARRAY_FREE(array) \
    (free((array)->items), (array)->items = NULL, (array)->count = (array)->capacity = 0)

/* Gives a shallow copy of an array items of its own. */
#define ARRAY_UNSHARE(array)                                                                    \
    ((array)->capacity = (array)->count,                                                        \
     (array)->items = (array)->count > 0                                                        \
                          ? memory_copy((array)->items, (array)->count, sizeof *(array)->items) \
                          : NULL)

/* Declares `item`, a pointer to each element in turn. The array must not grow meanwhile. */
#define ARRAY_EACH(Type, item, array) /* NOLINTNEXTLINE(bugprone-macro-parentheses) */ \
    for (Type *item = (array)->items; item && item < (array)->items + (array)->count; item++)

typedef ARRAY(uint32_t) IdList;

/* Sorts ascending and drops repeats. */
void id_list_sort_unique(IdList *list);
/* Appends `id` unless the list has it. Linear: for short lists. */
void id_list_add(IdList *list, uint32_t id);
/* The position of `id`, or the list's count. Linear. */
uint32_t id_list_find(const IdList *list, uint32_t id);
/* Whether an ascending list has `id`. */
bool id_list_has(const IdList *sorted, uint32_t id);
