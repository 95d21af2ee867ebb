#include "core/dispatch/status.h"

#include "core/dispatch/driver.h"
#include "core/state/route.h"
#include "core/traffic/reservations.h"
#include "core/traffic/sighting.h"
#include "core/traffic/waiting.h"
#include "core/train/motion.h"
#include "core/train/speed.h"

/* A train that is held, or waits for a place or a partner, is expected to leave soon until it has
 * stood this long. */
#define PARKING_SECONDS 900.0

static bool is_told_to_stand(const Railway *railway, const Train *train) {
    if (!train_is_driven(train)) return !train_is_scheduled(train);
    return !train->orders.drive.back && train->route.cues.count == 0 &&
           (!driver_wants_to_move(train, &railway->network) || train->route.unreachable);
}

static SignalAhead signal_at_head(const Railway *railway, const Train *train) {
    return train_signal_at(railway, train, train->motion.head_s);
}

static TrainStatus status_of(const Railway *railway, const Train *train) {
    if (train_is_stored(train)) return STATUS_STORED;
    if (train->orders.call != CALL_NONE) return STATUS_DWELLING;
    if (train->motion.stalled) return STATUS_STALLED;
    if (train->route.unreachable && !train_is_driven(train)) return STATUS_NO_ROUTE;
    if (train->motion.speed > 0) return STATUS_RUNNING;
    if (is_told_to_stand(railway, train)) return STATUS_IDLE;
    bool waits = train->route.awaits_place || train->route.awaits_partner ||
                 train->traffic.waiting_for.count > 0 || signal_at_head(railway, train).held;
    return waits ? STATUS_WAITING : STATUS_RUNNING;
}

/* NEVER unless it stands for a time that nobody knows. */
static uint64_t patience_end_tick(const Railway *railway, const Train *train) {
    uint64_t patience = railway_ticks(railway, PARKING_SECONDS);
    if (train->orders.call == CALL_HELD) return train->orders.arrived_tick + patience;
    bool lacks_goal = train->status == STATUS_WAITING &&
                      (train->route.awaits_place || train->route.awaits_partner);
    return lacks_goal ? train->orders.queued_tick + patience : NEVER;
}

uint64_t train_parking_tick(const Railway *railway, const Train *train) {
    return train->active ? patience_end_tick(railway, train) : NEVER;
}

/* The one definition: a train on the track that is not active is parked. */
static bool is_active(const Railway *railway, const Train *train) {
    if (train->motion.speed > 0 || train->status == STATUS_RUNNING) return true;
    bool will_leave = train->status == STATUS_WAITING ||
                      (train->status == STATUS_DWELLING && train->orders.call != CALL_SETTLED);
    return will_leave && railway->tick < patience_end_tick(railway, train);
}

/* A train that is let go and stopped again before it has moved is still in the same wait. */
static void watch_delay(Railway *railway, Train *train) {
    LongWait *delay = &train->long_wait;
    if (train->status == STATUS_RUNNING) return;
    if (train->status != STATUS_WAITING) {
        *delay = (LongWait){0};
    } else if (!delay->begun || delay->odometer != train->motion.odometer) {
        *delay = (LongWait){
            .begun = true, .since_tick = railway->tick, .odometer = train->motion.odometer};
        railway_wake(railway, train);
    }
}

uint64_t train_delayed_tick(const Railway *railway, const Train *train) {
    if (train->status != STATUS_WAITING || train->long_wait.reported) return NEVER;
    double seconds = setting_or(railway->settings.delayed_after, DEFAULT_DELAYED_AFTER);
    return train->long_wait.since_tick + railway_ticks(railway, seconds);
}

void train_report_delay(Railway *railway, Train *train) {
    train->long_wait.reported = true;
    railway_report(railway, EVENT_DELAYED, train, NULL);
}

/* The planner says why a scheduled train has no route, and its depot why it stays inside. These are
 * the other obstacles. */
static void note_obstacle(Railway *railway, Train *train) {
    if (train->route.unreachable && train_is_scheduled(train) && !train->motion.stalled) return;
    if (train_is_stored(train)) return;
    Why why = {0};
    if (train->status == STATUS_STALLED) {
        why = why_at(CAUSE_GRADE, &railway->network, train_head(train));
    } else if (train->status == STATUS_IDLE && train_is_driven(train) &&
               driver_wants_to_move(train, &railway->network)) {
        why = driver_obstacle(railway, train);
    } else if (train->status == STATUS_WAITING && !train->route.awaits_place) {
        SignalAhead signal = signal_at_head(railway, train);
        if (signal.id != NO_ID) why = why_at_signal(railway, signal.id);
    }
    if (why.cause != CAUSE_NONE || train->route.obstacle.cause != CAUSE_NONE)
        route_set_obstacle(railway, train, why);
}

void train_update_status(Railway *railway, Train *train) {
    TrainStatus status = status_of(railway, train);
    if (status != train->status) {
        train->status = status;
        train->changed.status = railway_stamp(railway, train);
        if (status == STATUS_WAITING) railway_wake(railway, train);
    }
    watch_delay(railway, train);
    note_obstacle(railway, train);

    bool active = is_active(railway, train);
    if (active == train->active) return;
    train->active = active;
    reservations_note_parking(railway->reservations, train);
    waiters_wake(railway, train->id);
    railway->parked_count += active ? -1U : 1U;
    if (!active) {
        motion_rest(&train->motion);
        train_end_refusal(railway, train);
        train_stop_waiting(train);
    }
}

Why train_why(const Railway *railway, const Train *train) {
    const Orders *orders = &train->orders;
    if (orders->call == CALL_HELD) return (Why){.cause = CAUSE_HOLD};
    if (orders->call == CALL_SETTLED) return (Why){.cause = CAUSE_DWELL};
    if (orders->call == CALL_DWELLING)
        return (Why){.cause = orders->ready_cause,
                     .until = (double)orders->ready_tick * railway->tick_seconds};
    if (train->route.obstacle.cause != CAUSE_NONE) return train->route.obstacle;
    bool waits = train->status == STATUS_WAITING ||
                 (train->status == STATUS_STORED && train_is_scheduled(train));
    if (!waits) return (Why){0};
    return (Why){.cause = train->route.awaits_place ? CAUSE_STOP_FULL : CAUSE_TRAIN};
}
