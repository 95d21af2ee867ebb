#include "core/train/schedule.h"

Schedule schedule_make(const Order *orders, uint32_t count, bool repeat) {
    Schedule schedule = {.repeat = repeat};
    for (uint32_t i = 0; i < count; i++) {
        ARRAY_PUSH(&schedule.orders, orders[i]);
        text_share(orders[i].target);
    }
    return schedule;
}

void schedule_free(Schedule *schedule) {
    ARRAY_EACH (Order, order, &schedule->orders) text_release(order->target);
    ARRAY_FREE(&schedule->orders);
}
