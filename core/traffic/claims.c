#include "core/traffic/claims.h"

/* Whether the train in the way is passing right now, so that following it in blocks nobody. */
static bool is_clearing(const Railway *railway, Contact contact) {
    const Train *other = railway_train(railway, contact.train);
    return other->motion.speed > 0 && contact.their_s < other->traffic.claim_s;
}

Contact claim_extend(const Railway *railway, Train *train, double wanted_s) {
    Traffic *traffic = &train->traffic;
    double limit_s = lesser(traffic->booked_s, train->ahead.halt_s);
    ARRAY_EACH (const Booking, booking, &traffic->bookings) {
        if (traffic->claim_s >= lesser(wanted_s, limit_s)) break;
        if (booking->end_s <= traffic->claim_s) continue;
        /* Junctions and crossings are claimed together with room beyond them. */
        double to_s = lesser(wanted_s, booking->end_s);
        if (to_s > booking->gate_s) to_s = greater(to_s, booking->clear_s);
        to_s = lesser(to_s, limit_s);

        ReservationQuery prior = {LAYER_PRIOR, train->id, booking->turn, false};
        Contact contact =
            reservations_nearest(railway, prior, WAY(&train->route.path), traffic->claim_s, to_s);
        if (contact.train == NO_ID) {
            traffic->claim_s = to_s;
            continue;
        }
        double free_s = contact.s - stand_off(&railway->network);
        bool before_gate = traffic->claim_s <= booking->gate_s + SAME_PLACE;
        if (before_gate && free_s < booking->clear_s && !is_clearing(railway, contact))
            free_s = lesser(free_s, booking->gate_s);
        traffic->claim_s = greater(traffic->claim_s, free_s);
        return contact;
    }
    return (Contact){.train = NO_ID};
}
