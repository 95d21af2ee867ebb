#include "clients/sbctl/import/tally.h"

#include <stdio.h>

enum { MAX_ROWS = 48 };

static TallyRow *find(Tally *tally, const char *name) {
    ARRAY_EACH (TallyRow, row, tally) {
        if (strncmp(row->name, name, sizeof row->name - 1) == 0) return row;
    }
    return NULL;
}

void tally_add(Tally *tally, const char *name, uint64_t count) {
    if (count == 0) return;
    TallyRow *row = find(tally, name);
    if (row == NULL && tally->count >= MAX_ROWS) {
        name = "others";
        row = find(tally, name);
    }
    if (row == NULL) {
        ARRAY_PUSH(tally, (TallyRow){0});
        row = &ARRAY_LAST(tally);
        snprintf(row->name, sizeof row->name, "%s", name);
    }
    row->count += count;
}
