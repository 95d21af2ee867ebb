#include "core/run/running.h"

#include "core/dispatch/driver.h"
#include "core/dispatch/path_allowance.h"
#include "core/dispatch/status.h"
#include "core/dispatch/wait_cycles.h"
#include "core/run/calls.h"
#include "core/run/prefetch.h"
#include "core/state/orders.h"
#include "core/traffic/blades.h"
#include "core/traffic/bookings.h"
#include "core/traffic/claiming.h"
#include "core/train/bogies.h"
#include "core/train/motion.h"

#define BLOCKED_CHECK_SECONDS 20.0

static void prepare(Railway *railway, Dispatcher *dispatcher, Train *train) {
    if (train->motion.speed == 0 && train_is_driven(train) && train->orders.drive.back)
        driver_reverse(railway, train);
    dispatcher_hear(dispatcher, railway, train);
}

void trains_prepare(Railway *railway, Dispatcher *dispatcher) {
    enum { TRAINS_AHEAD = 64 };
    for (TrainId id = 0, count = railway->trains.count; id < count; id++) {
        const bool *cruising = railway->cruising.items;
        if (count - id > TRAINS_AHEAD && !cruising[id + TRAINS_AHEAD])
            prefetch_train(railway_train(railway, id + TRAINS_AHEAD));
        if (!cruising[id] && railway_train(railway, id)->active)
            prepare(railway, dispatcher, railway_train(railway, id));
    }
}

static void stall(Railway *railway, Train *train) {
    motion_set_stalled(&train->motion, true);
    railway_report(railway, EVENT_STALLED, train, NULL);
}

static void roll(Railway *railway, Train *train) {
    double from_s = train->motion.head_s, tail_s = train_tail_s(train),
           old_speed = train->motion.speed;
    double power = train_power(train, &railway->network);
    train_roll(train, power, train_claim_in_hand(railway, train), railway->tick_seconds);
    if (train->motion.speed == 0 && power <= 0 && train->traffic.claim_s > train->motion.head_s &&
        train->ahead.ceiling > 0 &&
        (!train_is_driven(train) || driver_wants_to_move(train, &railway->network))) {
        stall(railway, train);
    }
    if (train->motion.head_s == from_s && train->motion.speed == old_speed) return;
    train->changed.progress = railway->revision;
    if (old_speed == 0) {
        if (train->orders.at_stop) orders_depart(railway, train);
        train_stop_waiting(train);
    }
    orders_note_moving(railway, train);
    if (train->motion.head_s > train->ahead.rigid_s) {
        train_place_bogies(train, &railway->network);
        train->changed.placement = railway->revision;
    }
    /* A car that enters the gap of a join can push the tail back onto track that it had left. */
    if (train_tail_s(train) < tail_s) {
        reservations_renew(railway, train);
        train_review(railway, train);
    }
}

/* Cancelling keeps bookings consistent. This is the net under it: rounding at the very edge of a
 * zone could let a booking through that can never run. */
static void watch_blocked_booking(Railway *railway, Train *train) {
    if (train_blocked_for(railway, train, BLOCKED_CHECK_SECONDS) &&
        booking_is_hopeless(railway, train))
        bookings_cancel(railway, train, train->motion.head_s);
}

static void stand(Railway *railway, Planner *planner, Train *train, TrainId blocker) {
    train_serve_cues(railway, planner, train);
    if (blocker != NO_ID && train->orders.call == CALL_NONE) {
        train_wait_for(railway, train, &blocker, 1);
        watch_blocked_booking(railway, train);
    } else if (!train->route.awaits_partner) {
        train_wait_for_blockers(railway, train);
    }
    train_refresh_status(railway, planner, train);
}

static void advance(Railway *railway, Planner *planner, Train *train) {
    if (train->motion.speed == 0) {
        motion_rest(&train->motion);
        train_serve_cues(railway, planner, train);
    }
    TrainId blocker = NO_ID;
    if (train->orders.call == CALL_NONE) {
        blocker = train_claim_ahead(railway, train);
        if (train->motion.speed > 0 || train->traffic.claim_s > train->motion.head_s)
            roll(railway, train);
    }
    if (train->motion.head_s >= train->ahead.review_s ||
        train_tail_s(train) >= train->ahead.review_tail_s) {
        bool was_on_turnouts = train->motion.turnouts.count > 0;
        train_serve_cues(railway, planner, train);
        train_review(railway, train);
        if (was_on_turnouts) blades_align(railway, train);
        if (train_nears_cut(train)) planner_request(planner, train);
    }
    if (train->motion.speed == 0) {
        /* Standing, it may serve a stop that it could not have braked for. */
        if (train->route.unreachable && train->motion.last_acceleration < 0)
            planner_request(planner, train);
        stand(railway, planner, train, blocker);
    } else if (train->status != STATUS_RUNNING) {
        train_refresh_status(railway, planner, train);
    }
}

/* Whether it runs at its ceiling, with no other train, order or hill to heed. */
static bool is_at_full_speed(const Train *train) {
    return train->motion.speed == train->ahead.ceiling && train->motion.speed > 0 &&
           train->traffic.held_up_until == 0 && train->status == STATUS_RUNNING &&
           train->orders.call == CALL_NONE && train->orders.served_in_place == 0 &&
           train_has_plain_power(train);
}

/* Most trains are at full speed and come to nothing within the tick. This does just what `advance`
 * would for one of those, to the bit, in half the instructions, which is about 4% of a busy grid's
 * time. False, with no change, for any other train. */
static bool roll_steadily(const Railway *railway, Train *train) {
    if (!is_at_full_speed(train)) return false;
    Motion *motion = &train->motion;
    double head_s = motion->head_s + motion->speed * railway->tick_seconds;
    /* The metre to spare leaves the close cases, which rounding decides, to `advance`. */
    double stop_s = motion->head_s + train_room_wanted(train, railway->tick_seconds) + 1;
    if (stop_s > train->traffic.claim_s ||
        2 * train->stock.performance.braking * stop_s > train->ahead.limit_curve ||
        head_s > train->ahead.rigid_s || head_s >= train->ahead.review_s ||
        head_s - motion->body_length >= train->ahead.review_tail_s)
        return false;
    motion->odometer += head_s - motion->head_s;
    motion->head_s = head_s;
    motion->last_acceleration = 0;
    train->changed.progress = railway->revision;
    return true;
}

static bool is_only_dwelling(const Train *train) {
    return train->orders.call != CALL_NONE && train->status == STATUS_DWELLING &&
           train->motion.last_acceleration == 0;
}

void trains_advance(Railway *railway, Planner *planner) {
    for (TrainId id = 0; id < railway->trains.count; id++) {
        prefetch_to_advance(railway, id);
        Train *train = railway_train(railway, id);
        if (!train->active || is_only_dwelling(train)) continue;
        if (!roll_steadily(railway, train)) advance(railway, planner, train);
        railway->cruising.items[id] = train_is_cruising(railway, train);
    }
}
