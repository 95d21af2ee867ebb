#include "core/state/stop_limits.h"

bool order_needs_place(const Railway *railway, const Order *order, const Train *train) {
    if (order == NULL) return false;
    StopId single;
    IdList stops =
        stops_of_order(&railway->stops, order, railway_bound_owner(railway, train), &single);
    ARRAY_EACH (const StopId, id, &stops) {
        if (stops_get(&railway->stops, *id)->limited) return true;
    }
    return false;
}

StopId order_free_stop(const Railway *railway, const Order *order, const Train *train) {
    StopId single;
    IdList stops =
        stops_of_order(&railway->stops, order, railway_bound_owner(railway, train), &single);
    ARRAY_EACH (const StopId, id, &stops) {
        if (stop_has_room(railway, *id, train)) return *id;
    }
    return NO_ID;
}

void order_list_full_stops(const Railway *railway, const Order *order, const Train *train,
                           IdList *full) {
    if (order == NULL) return;
    StopId single;
    IdList stops =
        stops_of_order(&railway->stops, order, railway_bound_owner(railway, train), &single);
    ARRAY_EACH (const StopId, id, &stops) {
        if (!stop_has_room(railway, *id, train)) ARRAY_PUSH(full, *id);
    }
}
