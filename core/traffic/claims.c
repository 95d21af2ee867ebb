#include "core/traffic/claims.h"

/* Kept short of a conflict, so that rounding can never put a train inside one. */
#define STAND_OFF 0.5

Contact claim_extend(const Railway *railway, Train *train, double wanted_s) {
    double limit_s = lesser(train->traffic.booked_s, train->ahead.halt_s);
    ARRAY_EACH (const Booking, booking, &train->traffic.bookings) {
        if (train->traffic.claim_s >= lesser(wanted_s, limit_s)) break;
        if (booking->end_s <= train->traffic.claim_s) continue;
        /* Junctions and crossings are claimed together with room beyond them, or not at all. */
        double to_s = lesser(wanted_s, booking->end_s);
        if (to_s > booking->gate_s) to_s = greater(to_s, booking->clear_s);
        to_s = lesser(to_s, limit_s);

        ReservationQuery prior = {LAYER_PRIOR, train->id, booking->number, false};
        const Contacts *contacts = reservations_near(railway, prior, WAY(&train->route.path),
                                                     train->traffic.claim_s, to_s);
        if (contacts->count == 0) {
            train->traffic.claim_s = to_s;
            continue;
        }
        double free_s = contacts->items[0].s - STAND_OFF;
        bool before_gate = train->traffic.claim_s <= booking->gate_s + SAME_PLACE;
        if (before_gate && free_s < booking->clear_s) free_s = lesser(free_s, booking->gate_s);
        train->traffic.claim_s = greater(train->traffic.claim_s, free_s);
        return contacts->items[0];
    }
    return (Contact){.train = NO_ID};
}
