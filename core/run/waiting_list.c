#include "core/run/waiting_list.h"

void waiting_list_clear(WaitingList *list) {
    list->tickets.count = 0;
    if (list->seen.count > 0) table_clear(&list->seen);
}

void waiting_list_free(WaitingList *list) {
    ARRAY_FREE(&list->tickets);
    table_free(&list->seen);
    ARRAY_FREE(&list->ready);
}

void waiting_list_add_by_wait(WaitingList *list, const Train *train) {
    ARRAY_PUSH(&list->tickets,
               (Ticket){(int64_t)train->orders.queued_tick, -train->stock.priority, train->id});
}

void waiting_list_add_by_priority(WaitingList *list, const Train *train) {
    ARRAY_PUSH(&list->tickets,
               (Ticket){-train->stock.priority, (int64_t)train->orders.queued_tick, train->id});
}

static int compare_tickets(const void *left, const void *right) {
    const Ticket *a = left, *b = right;
    if (a->first != b->first) return a->first < b->first ? -1 : 1;
    if (a->second != b->second) return a->second < b->second ? -1 : 1;
    return (a->train > b->train) - (a->train < b->train);
}

void waiting_list_sort(WaitingList *list) {
    ARRAY_SORT_IN_PLACE(&list->tickets, compare_tickets);
}
