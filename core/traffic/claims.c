#include "core/traffic/claims.h"

#include "core/track/walk.h"
#include "core/traffic/sighting.h"

/* Whether the train in the way is passing right now, so that following it in blocks nobody. */
static bool is_clearing(const Railway *railway, Contact contact) {
    const Train *other = railway_train(railway, contact.train);
    return other->motion.speed > 0 && contact.their_s < other->traffic.claim_s;
}

/* A block's booking ends short of a signal that stands where lines foul. The rest of the way to it
 * is not claimed, but it has to be empty too. */
static Contact contact_before_signal(const Railway *railway, const Train *train, double end_s) {
    WayAhead ahead = train_way_from(train, train->motion.head_s);
    Stride stride = stride_from(&railway->network, way_place(ahead.way, end_s));
    SignalAhead next = signal_between(railway, &ahead, end_s, end_s + span_length(&stride.span));
    if (next.id == NO_ID) return (Contact){.train = NO_ID};
    ReservationQuery others = {.layer = LAYER_COMMITTED, .self = train->id, .own_rails = true};
    return reservations_nearest(railway, others, ahead.way, end_s,
                                next.s - stand_off(&railway->network));
}

/* How far the train may go towards a contact. */
static double free_s(const Railway *railway, const Train *train, const Booking *booking,
                     Contact contact) {
    double s = lesser(contact.s - stand_off(&railway->network), booking->block_s);
    bool before_gate = train->traffic.claim_s <= booking->gate_s + SAME_PLACE;
    bool may_follow = is_clearing(railway, contact) && !booking_has_block(booking);
    return before_gate && s < booking->clear_s && !may_follow ? lesser(s, booking->gate_s) : s;
}

Contact claim_extend(const Railway *railway, Train *train, double wanted_s) {
    Traffic *traffic = &train->traffic;
    double limit_s = lesser(traffic->booked_s, train->ahead.halt_s);
    ARRAY_EACH (const Booking, booking, &traffic->bookings) {
        if (traffic->claim_s >= lesser(wanted_s, limit_s)) break;
        if (booking->end_s <= traffic->claim_s) continue;
        /* Junctions and crossings are claimed together with room beyond them, and blocks whole. */
        double to_s = lesser(wanted_s, booking->end_s);
        if (to_s > booking->gate_s) to_s = greater(to_s, booking->clear_s);
        bool enters_block = to_s > booking->block_s;
        to_s = lesser(enters_block ? booking->end_s : to_s, limit_s);

        ReservationQuery prior = {.layer = LAYER_PRIOR, .self = train->id, .turn = booking->turn};
        Contact contact =
            reservations_nearest(railway, prior, WAY(&train->route.path), traffic->claim_s, to_s);
        if (contact.train == NO_ID && enters_block)
            contact = contact_before_signal(railway, train, to_s);
        if (contact.train == NO_ID) {
            traffic->claim_s = to_s;
            continue;
        }
        traffic->claim_s = greater(traffic->claim_s, free_s(railway, train, booking, contact));
        return contact;
    }
    return (Contact){.train = NO_ID};
}
