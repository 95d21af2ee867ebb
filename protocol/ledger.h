/* What each owner has in a world, for quotas. A zeroed ledger is closed, and costs nothing until
 * it is first asked. */
#pragma once

#include "core/world.h"

typedef struct {
    int64_t things[KIND_COUNT];
    int64_t track_mm; /* whole, so that laying and lifting cancel exactly */
    int64_t bytes;
} Usage;

typedef struct {
    uint32_t account; /* an index in `accounts` plus 1, or 0 */
    uint32_t track_mm;
    uint32_t spare_things; /* that it counts for, besides itself */
    uint64_t bytes;
} Charge;

typedef struct {
    bool open;
    Names owners; /* to an index in `accounts` */
    ARRAY(Usage) accounts;
    ARRAY(Charge) charges[KIND_COUNT]; /* by slot */
    Touches provisional;               /* those of the open transaction that have been charged */
} Ledger;

/* It counts what the open transaction has done so far. */
Usage ledger_usage(Ledger *ledger, const World *world, const char *owner);
/* Call after every commit or roll-back, before the world's changes are cleared. */
void ledger_settle(Ledger *ledger, const World *world);
void ledger_free(Ledger *ledger);
