#include "core/state/timetable.h"

uint64_t timetabled_tick(const Railway *railway, const Order *order, uint64_t earliest) {
    uint64_t first = railway_ticks(railway, order->depart_at);
    if (earliest <= first) return first;
    if (order->depart_every == 0) return earliest;
    double every = greater(order->depart_every, railway->tick_seconds);
    double late = (double)(earliest - 1) * railway->tick_seconds - order->depart_at;
    double missed = order->depart_at + floor(late / every + 1e-9) * every;
    if (earliest <= railway_ticks(railway, missed + order->late_tolerance)) return earliest;
    return railway_ticks(railway, missed + every);
}

uint64_t headway_tick(const Railway *railway, const Train *train, const Order *order,
                      const Stop *stop) {
    if (order->headway == 0 || stop == NULL) return 0;
    uint64_t latest = stop->departure_tick;
    if (order->kind == ORDER_STATION) {
        const IdList *platforms = stops_of_station_for(&railway->stops, order->target,
                                                       railway_bound_owner(railway, train));
        ARRAY_EACH (const StopId, id, platforms) {
            uint64_t tick = stops_get(&railway->stops, *id)->departure_tick;
            if (tick > latest) latest = tick;
        }
    }
    return latest == 0 ? 0 : latest - 1 + railway_ticks(railway, order->headway);
}
