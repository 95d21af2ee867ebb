/* Larger searches, for a train that has waited long: hops by several trains that get it moving. */
#pragma once

#include "core/dispatch/lookahead.h"

typedef enum {
    RESCUE_SHOVE,   /* trains keep to their routes, but may wait where nobody can pass them */
    RESCUE_BACK_UP, /* they may also leave their routes, or go back */
    RESCUE_GAMBLE,  /* a shove that may take others past their last planned halt */
} RescueKind;

typedef struct Position Position;

typedef struct {
    IdList plan; /* hops, in the order in which they must be booked */
    ARRAY(Position) positions;
    Heap open;
    Table seen;
    IdList cast, movers;
} Rescue;

/* Fills `plan` and returns true, or finds no way out. Leaves the board in any position. */
bool rescue_search(Rescue *rescue, Lookahead *lookahead, ActorId actor, RescueKind kind);
void rescue_free(Rescue *rescue);
