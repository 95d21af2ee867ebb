/* When a train asks for more claim. Looking for other trains is the dearest part of a large world's
 * tick, so there one that is held up waits a little before it looks again. */
#pragma once

#include "core/railway.h"
#include "core/train/speed.h"

#define LEAST_CLAIM_WAIT 0.5 /* seconds */

/* For train_claim_ahead, which settles the common cases inline. */
TrainId train_ask_for_claim(Railway *railway, Train *train, double wanted_s);

/* Call each tick before the train rolls. Returns the train that holds it up, if that is known. */
static inline TrainId train_claim_ahead(Railway *railway, Train *train) {
    /* One that is about to halt must know whom it will wait for. */
    if (railway->tick < train->traffic.held_up_until &&
        train->motion.speed >= 2 * train->stock.performance.braking * railway->tick_seconds)
        return NO_ID;
    double wanted_s = train->motion.head_s + train_room_wanted(train, railway->tick_seconds);
    bool has_enough = train->traffic.claim_s >= lesser(wanted_s, train->traffic.booked_s);
    if (has_enough && train->traffic.held_up_until == 0) return NO_ID;
    return train_ask_for_claim(railway, train, wanted_s);
}

/* How much of its claim a train keeps for the ticks until it asks again. Without that, one that
 * follows another would brake and speed up by turns. */
static inline double train_claim_in_hand(const Railway *railway, const Train *train) {
    if (train->traffic.held_up_until <= railway->tick) return 0;
    double seconds =
        (double)(train->traffic.held_up_until - railway->tick - 1) * railway->tick_seconds;
    return train->motion.speed * lesser(seconds, LEAST_CLAIM_WAIT);
}
