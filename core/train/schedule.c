#include "core/train/schedule.h"

#define NEIGHBOURS_COMPARED 16

Schedule schedule_make(const Order *orders, uint32_t count, bool repeat) {
    Schedule schedule = {.repeat = repeat};
    for (uint32_t i = 0; i < count; i++) {
        ARRAY_PUSH(&schedule.orders, orders[i]);
        text_share(orders[i].target);
        text_share(orders[i].meta);
        text_share(orders[i].uncoupled_name);
    }
    return schedule;
}

void schedule_free(Schedule *schedule) {
    ARRAY_EACH (Order, order, &schedule->orders) {
        text_release(order->target);
        text_release(order->meta);
        text_release(order->uncoupled_name);
    }
    ARRAY_FREE(&schedule->orders);
}

const Order *schedule_trip_end(const Schedule *schedule, uint32_t index) {
    for (uint32_t i = 0; i < schedule->orders.count && index != NO_ORDER; i++) {
        if (schedule->orders.items[index].kind != ORDER_VIA) return &schedule->orders.items[index];
        index = schedule_next(schedule, index);
    }
    return NULL;
}

uint32_t schedule_most_uncouplings(const Schedule *schedule, uint32_t first, uint32_t cars) {
    uint32_t of_own_cars = 0, once_coupled = 0;
    bool couples = false;
    for (uint32_t i = first; i < schedule->orders.count; i++) {
        const Order *order = &schedule->orders.items[i];
        couples |= order->kind == ORDER_COUPLE;
        if (order->front_cars == 0) continue;
        once_coupled++;
        /* A train that keeps its rear has cars to leave the next time round too. */
        bool again = schedule->repeat && order->keeps_rear;
        of_own_cars += again ? (cars - 1) / order->front_cars : order->front_cars < cars;
    }
    if (of_own_cars >= cars) of_own_cars = cars - 1;
    return couples && once_coupled > of_own_cars ? once_coupled : of_own_cars;
}

static bool same_target(const Order *a, const Order *b) {
    return a && b && a->kind == b->kind && text_equal(a->target, b->target);
}

/* NULL past either end of a schedule that does not repeat. */
static const Order *order_at(const Schedule *schedule, int64_t index) {
    int64_t count = schedule->orders.count;
    if (!schedule->repeat && (index < 0 || index >= count)) return NULL;
    return &schedule->orders.items[(index % count + count) % count];
}

static int neighbours_in_common(const Schedule *a, int64_t in_a, const Schedule *b, int64_t in_b) {
    int common = 0;
    for (int way = -1; way <= 1; way += 2) {
        for (int64_t step = way; llabs(step) <= NEIGHBOURS_COMPARED; step += way, common++) {
            if (!same_target(order_at(a, in_a + step), order_at(b, in_b + step))) break;
        }
    }
    return common;
}

uint32_t schedule_find_match(const Schedule *old, uint32_t index, const Schedule *fresh) {
    const Order *wanted = &old->orders.items[index];
    uint32_t old_visit = 0, visit = 0, best = NO_ORDER;
    for (uint32_t i = 0; i < index; i++) old_visit += same_target(&old->orders.items[i], wanted);
    int best_score = -1;
    for (uint32_t i = 0; i < fresh->orders.count; i++) {
        if (!same_target(&fresh->orders.items[i], wanted)) continue;
        /* A tie goes to the same visit: the second for the second, say. */
        int score = 2 * neighbours_in_common(old, index, fresh, i) + (visit++ == old_visit);
        if (score <= best_score) continue;
        best_score = score;
        best = i;
    }
    return best;
}
