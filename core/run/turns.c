#include "core/run/turns.h"

void turns_clear(Turns *turns) {
    turns->tickets.count = 0;
    if (turns->seen.count > 0) table_clear(&turns->seen);
}

void turns_free(Turns *turns) {
    ARRAY_FREE(&turns->tickets);
    table_free(&turns->seen);
    ARRAY_FREE(&turns->ready);
}

void turns_add_by_wait(Turns *turns, const Train *train) {
    ARRAY_PUSH(&turns->tickets,
               (Ticket){(int64_t)train->orders.queued_tick, -train->stock.priority, train->id});
}

void turns_add_by_priority(Turns *turns, const Train *train) {
    ARRAY_PUSH(&turns->tickets,
               (Ticket){-train->stock.priority, (int64_t)train->orders.queued_tick, train->id});
}

static int compare_tickets(const void *left, const void *right) {
    const Ticket *a = left, *b = right;
    if (a->first != b->first) return a->first < b->first ? -1 : 1;
    if (a->second != b->second) return a->second < b->second ? -1 : 1;
    return (a->train > b->train) - (a->train < b->train);
}

void turns_sort(Turns *turns) {
    ARRAY_SORT_IN_PLACE(&turns->tickets, compare_tickets);
}
