/* Puts trains that wait for the same thing in the order in which they get it. */
#pragma once

#include "core/base/table.h"
#include "core/train/train.h"

typedef struct {
    int64_t first, second; /* the lower goes first */
    TrainId train;
} Ticket;

/* Working memory. */
typedef struct {
    ARRAY(Ticket) tickets;
    Table seen;
    IdList ready;
} Turns;

void turns_clear(Turns *turns);
void turns_free(Turns *turns);
/* By longest wait, and then by priority. */
void turns_add_by_wait(Turns *turns, const Train *train);
/* By priority, and then by longest wait. */
void turns_add_by_priority(Turns *turns, const Train *train);
void turns_sort(Turns *turns);
