#include "core/dispatch/status.h"

#include "core/traffic/reservations.h"
#include "core/traffic/waiting.h"

static bool is_told_to_stand(const Train *train) {
    if (!train_is_driven(train)) return !train_is_scheduled(train);
    return !train->orders.drive.back && train->route.cues.count == 0 &&
           (train->orders.drive.speed == 0 || train->route.unreachable);
}

static TrainStatus status_of(const Train *train) {
    if (train->orders.call != CALL_NONE) return STATUS_DWELLING;
    if (train->motion.stalled) return STATUS_STALLED;
    if (train->route.unreachable && !train_is_driven(train)) return STATUS_NO_ROUTE;
    if (train->motion.speed > 0) return STATUS_RUNNING;
    if (is_told_to_stand(train)) return STATUS_IDLE;
    return train->traffic.waiting_for.count > 0 ? STATUS_WAITING : STATUS_RUNNING;
}

bool train_update_status(Railway *railway, Train *train) {
    TrainStatus status = status_of(train);
    if (status != train->status) train->changed.status = railway_stamp(railway, train);
    train->status = status;

    bool active = train->motion.speed > 0 || status == STATUS_RUNNING || status == STATUS_WAITING ||
                  train->orders.call == CALL_DWELLING;
    if (active == train->active) return false;
    train->active = active;
    reservations_note_parking(railway->reservations, train);
    waiters_wake(railway, train->id);
    railway->parked_count += active ? -1U : 1U;
    if (!active) {
        train->motion.last_acceleration = 0;
        train_end_refusal(train);
        train_stop_waiting(train);
    }
    return true;
}
