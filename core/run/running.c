#include "core/run/running.h"

#include "core/dispatch/driver.h"
#include "core/dispatch/status.h"
#include "core/run/calls.h"
#include "core/traffic/bookings.h"
#include "core/traffic/claims.h"
#include "core/train/bogies.h"

/* A claim is extended by this many seconds of running, and metres, more than it must be. */
#define CLAIM_SPARE_SECONDS 2.0
#define CLAIM_SPARE_METRES 5.0
#define BLOCKED_CHECK_SECONDS 20.0
/* With more trains than this, those held at a gate take turns to try it, four times a second. */
#define CROWD 500
#define GATE_TRIES_A_SECOND 4

/* Trains are too large for the processor to see the next one coming. */
PREFETCHER prefetch_later_train(const Railway *railway, const Train *train) {
    enum { TRAINS_AHEAD = 8 };
    if (railway->trains.items + railway->trains.count - train > TRAINS_AHEAD)
        memory_prefetch(train + TRAINS_AHEAD, offsetof(Train, thing));
}

void trains_prepare(Railway *railway, Planner *planner, Dispatcher *dispatcher) {
    ARRAY_EACH (Train, train, &railway->trains) {
        prefetch_later_train(railway, train);
        if (!train->active) continue;
        if (train->speed == 0) {
            if (train->call == CALL_DWELLING && railway->tick >= train->ready_tick) {
                train_end_call(railway, planner, train);
            }
            if (train->driven && train->drive.back) driver_turn_back(railway, train);
        }
        if (train->call == CALL_NONE && train_needs_booking(train, railway->tick_seconds)) {
            dispatcher_hear(dispatcher, railway, train);
        }
    }
}

static bool has_turn_at_gate(const Railway *railway, const Train *train) {
    return registry_count(&railway->train_registry) <= CROWD ||
           (railway->tick + train->id) * GATE_TRIES_A_SECOND % railway->tick_rate <
               GATE_TRIES_A_SECOND;
}

/* Only another train makes one brake for a gate. The tick in which it halts is left out, since it
 * must then know whom it waits for. */
static bool is_braking_for_gate(const Railway *railway, const Train *train) {
    if (train->speed < 2 * train->performance.braking * railway->tick_seconds ||
        train_braking_s(train) < train->claim_s) {
        return false;
    }
    ARRAY_EACH (const Booking, booking, &train->bookings) {
        if (booking->gate_s == train->claim_s && booking->clear_s > booking->gate_s) return true;
    }
    return false;
}

static TrainId claim_ahead(const Railway *railway, Train *train) {
    double wanted_s = train->head_s + train_room_wanted(train, railway->tick_seconds);
    if (train->claim_s >= wanted_s || train->claim_s >= train->booked_s) return NO_ID;
    if (!has_turn_at_gate(railway, train)) {
        if (is_braking_for_gate(railway, train)) return NO_ID;
        if (train->blocked_tick != 0 && train->waiting_for.count > 0)
            return train->waiting_for.items[0];
    }
    return claim_extend(railway, train,
                        wanted_s + CLAIM_SPARE_SECONDS * train->speed + CLAIM_SPARE_METRES);
}

static void stall(Railway *railway, Train *train) {
    train->stalled = true;
    railway_report(railway, EVENT_STALLED, train, NULL);
}

static void roll(Railway *railway, Train *train) {
    double from_s = train->head_s, old_speed = train->speed;
    double power = train_power(train, &railway->network);
    train_roll(train, power, railway->tick_seconds);
    if (train->speed == 0 && power <= 0 && train->claim_s > train->head_s &&
        train->ahead.ceiling > 0) {
        stall(railway, train);
    }
    if (train->head_s == from_s && train->speed == old_speed) return;
    train->changed.motion = railway->revision;
    if (old_speed == 0) {
        if (train->at_stop) train_depart(railway, train);
        train->blocked_tick = train->waiting_for.count = 0;
    }
    train->served_in_place = 0;
    if (train->head_s > train->ahead.rigid_s) train_place_bogies(train, &railway->network);
}

/* Cancelling keeps bookings consistent. This is the net under it: rounding at the very edge of a
 * zone could let a booking through that can never run. */
static void watch_blocked_booking(Railway *railway, Train *train) {
    if (train->blocked_tick == 0) train->blocked_tick = railway->tick;
    if (railway->tick < train->blocked_tick + railway_ticks(railway, BLOCKED_CHECK_SECONDS)) return;
    train->blocked_tick = railway->tick;
    if (booking_is_hopeless(railway, train)) bookings_cancel(railway, train, train->head_s);
}

static void stand(Railway *railway, Planner *planner, Train *train, TrainId blocker) {
    train_serve_cues(railway, planner, train);
    if (blocker != NO_ID && train->call == CALL_NONE) {
        train_wait_for(railway, train, &blocker, 1);
        watch_blocked_booking(railway, train);
    } else {
        const Refusal *refusal = &train->refusal;
        train_wait_for(railway, train, refusal->watched.items,
                       refusal->since_tick ? refusal->direct_count : 0);
        train->blocked_tick = 0;
    }
    train_refresh_status(railway, planner, train);
}

static void advance(Railway *railway, Planner *planner, Train *train) {
    if (train->speed == 0) {
        train->last_acceleration = 0;
        train_serve_cues(railway, planner, train);
    }
    TrainId blocker = NO_ID;
    if (train->call == CALL_NONE) {
        blocker = claim_ahead(railway, train);
        if (train->speed > 0 || train->claim_s > train->head_s) roll(railway, train);
    }
    if (train->head_s >= train->ahead.review_s ||
        train_tail_s(train) >= train->ahead.review_tail_s) {
        train_serve_cues(railway, planner, train);
        train_review(railway, train);
    }
    if (train->speed == 0) {
        /* Standing, it may serve a stop that it could not have braked for. */
        if (train->unreachable && train->last_acceleration < 0) planner_request(planner, train);
        stand(railway, planner, train, blocker);
    } else if (train->status != STATUS_RUNNING) {
        train_refresh_status(railway, planner, train);
    }
}

void trains_advance(Railway *railway, Planner *planner) {
    ARRAY_EACH (Train, train, &railway->trains) {
        prefetch_later_train(railway, train);
        if (train->active) advance(railway, planner, train);
    }
}
