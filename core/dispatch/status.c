#include "core/dispatch/status.h"

#include "core/traffic/holds.h"

static bool is_told_to_stand(const Train *train) {
    if (!train->driven) return train->finished;
    return !train->drive.back && train->cues.count == 0 &&
           (train->drive.speed == 0 || train->unreachable);
}

static TrainStatus status_of(const Train *train) {
    if (train->call != CALL_NONE) return STATUS_DWELLING;
    if (train->stalled) return STATUS_STALLED;
    if (train->unreachable && !train->driven) return STATUS_NO_ROUTE;
    if (train->speed > 0) return STATUS_RUNNING;
    if (is_told_to_stand(train)) return STATUS_IDLE;
    return train->waiting_for.count > 0 ? STATUS_WAITING : STATUS_RUNNING;
}

bool train_update_status(Railway *railway, Train *train) {
    TrainStatus status = status_of(train);
    if (status != train->status) train->changed.status = railway_stamp(railway, train);
    train->status = status;

    bool active = train->speed > 0 || status == STATUS_RUNNING || status == STATUS_WAITING ||
                  train->call == CALL_DWELLING;
    if (active == train->active) return false;
    train->active = active;
    holds_note_parking(railway->holds, train);
    train->booking_changes++;
    railway->parked_count += active ? -1U : 1U;
    if (!active) {
        train->last_acceleration = 0;
        train->refusal.since_tick = train->blocked_tick = train->waiting_for.count = 0;
    }
    return true;
}

void train_wait_for(Railway *railway, Train *train, const TrainId *others, uint32_t count) {
    IdList *list = &train->waiting_for;
    if (list->count == count &&
        (count == 0 || memcmp(list->items, others, count * sizeof *others) == 0)) {
        return;
    }
    list->count = 0;
    for (uint32_t i = 0; i < count; i++) ARRAY_PUSH(list, others[i]);
    if (train->status == STATUS_WAITING) train->changed.status = railway_stamp(railway, train);
}
