/* What each owner has in a world, for quotas. A zeroed ledger is closed, and costs nothing until
 * it is first asked. */
#pragma once

#include "core/world.h"

typedef struct {
    int64_t things[KIND_COUNT];
    int64_t track_mm; /* whole, so that laying and lifting cancel exactly */
} Usage;

typedef struct {
    uint32_t account; /* an index in `accounts` plus 1, or 0 */
    uint32_t track_mm;
} Charge;

typedef struct {
    bool open;
    Names owners; /* to an index in `accounts` */
    ARRAY(Usage) accounts;
    ARRAY(Charge) charges[KIND_COUNT]; /* by slot */
} Ledger;

/* The world must not be in a transaction. */
Usage ledger_usage(Ledger *ledger, const World *world, const char *owner);
void ledger_update(Ledger *ledger, const World *world, const Changes *changes);
void ledger_free(Ledger *ledger);

/* A track's length, or 0 for any other thing. */
uint32_t charged_mm(const World *world, Kind kind, uint32_t slot);
