/* Counts of things by name, in the order first seen. A zeroed one is empty. */
#pragma once

#include "core/base/array.h"

typedef struct {
    char name[120];
    uint64_t count;
} TallyRow;

typedef ARRAY(TallyRow) Tally;

/* Names come from files, so after the first few dozen the rest are counted as "others". */
void tally_add(Tally *tally, const char *name, uint64_t count);
