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
} WaitingList;

void waiting_list_clear(WaitingList *list);
void waiting_list_free(WaitingList *list);
/* By longest wait, and then by priority. */
void waiting_list_add_by_wait(WaitingList *list, const Train *train);
/* By priority, and then by longest wait. */
void waiting_list_add_by_priority(WaitingList *list, const Train *train);
void waiting_list_sort(WaitingList *list);
