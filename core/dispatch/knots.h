/* Who waits for whom. A knot is a set of trains of which none will move unless something is done.
 */
#pragma once

#include "core/base/table.h"
#include "core/railway.h"

/* Working memory. */
typedef struct {
    IdList trains;
    Table index_of;
} Knot;

/* Whether every train that this refused one depends on is refused too, or parked. */
bool knot_holds(Knot *knot, const Railway *railway, const Train *train);
/* Whether the train queues behind a train that queues behind another, and so on back to itself.
 * Only the one with the lowest id is told so, which saves the rest the walk. Adds to `*nodes`. */
bool queue_is_endless(const Railway *railway, const Train *train, uint64_t *nodes);
/* Reports a ring of trains that wait for each other, once none of them can be rescued. */
void knot_report(Knot *knot, Railway *railway, const Train *train);
/* Whether a train that cannot use its booking waits for one that will never get out of its way. */
bool booking_is_hopeless(const Railway *railway, const Train *train);
void knot_free(Knot *knot);
