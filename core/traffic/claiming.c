#include "core/traffic/claiming.h"

#include "core/traffic/aspects.h"
#include "core/traffic/blades.h"
#include "core/traffic/claims.h"

/* A claim is extended by more than it must be: a little if it was held up, and else much more. That
 * delays nobody, since it takes only track on which this train has the next turn. */
#define NEAR_SECONDS 0.5
#define NEAR_METRES 5.0
#define FAR_SECONDS 10.0
#define CROWD 500 /* trains */
/* The other train may be removed, or lose its turn, at any moment. */
#define LONGEST_CLAIM_WAIT 2.0

/* The soonest that a train in the way could begin to leave it. */
static uint64_t tick_to_ask_again(const Railway *railway, Contact contact) {
    const Train *other = railway_train(railway, contact.train);
    double seconds =
        greater(0, contact.their_s - train_tail_s(other)) / other->stock.performance.max_speed;
    if (other->orders.call == CALL_DWELLING && other->orders.ready_tick > railway->tick)
        seconds += (double)(other->orders.ready_tick - railway->tick) * railway->tick_seconds;
    return railway->tick +
           railway_ticks(railway, clamp(seconds, LEAST_CLAIM_WAIT, LONGEST_CLAIM_WAIT));
}

/* False only if it has not. */
static bool has_claimed_turnouts(const Train *train, double from_s) {
    ARRAY_EACH (const Booking, booking, &train->traffic.bookings) {
        if (booking->gate_s >= train->traffic.claim_s) break;
        if (booking->gate_s < booking->end_s && booking->clear_s > from_s)
            return train->traffic.claim_s > from_s;
    }
    return false;
}

TrainId train_ask_for_claim(Railway *railway, Train *train, double wanted_s) {
    if (railway->tick < train->traffic.held_up_until && train->traffic.blocked_tick != 0 &&
        train->traffic.waiting_for.count > 0)
        return train->traffic.waiting_for.items[0];
    double near_s = wanted_s + NEAR_SECONDS * train->motion.speed + NEAR_METRES;
    double far_s = near_s + FAR_SECONDS * train->motion.speed;
    bool was_held_up = train->traffic.held_up_until != 0;
    double old_claim_s = train->traffic.claim_s;
    Contact nearest = claim_extend(railway, train, was_held_up ? near_s : far_s);
    aspects_note_claim(railway, train, old_claim_s);
    if (has_claimed_turnouts(train, old_claim_s)) blades_align(railway, train);
    train->traffic.held_up_until = 0;
    if (nearest.train == NO_ID || train->traffic.claim_s >= near_s) return NO_ID;
    bool crowded = registry_count(&railway->train_registry) > CROWD;
    train->traffic.held_up_until = crowded ? tick_to_ask_again(railway, nearest) : railway->tick;
    return nearest.train;
}
