#include "core/traffic/bookings.h"

#include "core/train/ahead.h"
#include "core/train/bogies.h"

static void drop_passed(Train *train) {
    uint32_t passed = way_index(WAY(&train->route.path), train_tail_s(train) + SAME_PLACE);
    train->route.path.count -= passed;
    if (passed > 0)
        memmove(train->route.path.items, train->route.path.items + passed,
                train->route.path.count * sizeof(Span));
    while (train->traffic.bookings.count > 0 &&
           train->traffic.bookings.items[0].end_s <= train->motion.head_s) {
        ARRAY_REMOVE(&train->traffic.bookings, 0);
    }
}

void train_review(Railway *railway, Train *train) {
    railway->cruising.items[train->id] = false;
    drop_passed(train);
    if (train_look_ahead(train, &railway->network, railway->settings.lateral_acceleration)) {
        train->changed.motion = railway_stamp(railway, train);
    }
    double release_s = reservations_drop_behind(railway, train, train_tail_s(train) + SAME_PLACE);
    if (train->route.path.count > 1)
        release_s = lesser(release_s, train->route.path.items[1].start_s);
    train->ahead.review_tail_s = lesser(train->ahead.review_tail_s, release_s - 2 * SAME_PLACE);
    if (train->traffic.bookings.count > 0) {
        train->ahead.review_s =
            lesser(train->ahead.review_s, train->traffic.bookings.items[0].end_s);
    }
}

void bookings_add(Railway *railway, Train *train, Booking booking, double tail_s) {
    booking.number = ++railway->last_booking;
    reservations_add(railway, train, train->traffic.booked_s, booking.end_s, booking.number);
    ARRAY_PUSH(&train->traffic.bookings, booking);
    train->traffic.booked_s = booking.end_s;
    train->traffic.booked_tail_s = tail_s;
    train->traffic.booking_changes++;
}

void bookings_trim(Railway *railway, Train *train, double s) {
    uint32_t kept = 0;
    for (double from_s = train->motion.head_s;
         kept < train->traffic.bookings.count && from_s < s;) {
        Booking *booking = &train->traffic.bookings.items[kept++];
        from_s = booking->end_s;
        if (booking->end_s <= s) continue;
        *booking = (Booking){booking->number, lesser(booking->gate_s, s),
                             lesser(booking->clear_s, s), s, false};
    }
    train->traffic.bookings.count = kept;
    train->traffic.booked_s = s;
    train->traffic.claim_s = lesser(train->traffic.claim_s, s);
    train->traffic.at_refuge = false;
    train->traffic.booking_changes++;
    reservations_renew(railway, train);
}

/* Finds where the train will now stand, and lists the trains that were counting on it to be gone.
 */
static void find_displaced(Railway *railway, Train *train, IdList *displaced) {
    Posture resting = {&train->stock.consist, train_reversed_at(train, train->traffic.booked_s),
                       WAY(&train->route.path), train->traffic.booked_s};
    bool stands_there = train->traffic.booked_s == train->motion.head_s;
    double length =
        stands_there ? train->motion.body_length : posture_length(&resting, &railway->network);
    train->traffic.booked_tail_s = train->traffic.booked_s - length;
    train_review(railway, train);

    uint64_t number =
        train->traffic.bookings.count > 0 ? ARRAY_LAST(&train->traffic.bookings).number : 0;
    ReservationQuery later = {LAYER_LATER, train->id, number, true};
    const Contacts *contacts =
        reservations_near(railway, later, WAY(&train->route.path), train->traffic.booked_tail_s,
                          train->traffic.booked_s);
    ARRAY_EACH (const Contact, contact, contacts) ARRAY_PUSH(displaced, contact->train);
}

void bookings_settle(Railway *railway, Train *train) {
    IdList displaced = {0};
    find_displaced(railway, train, &displaced);
    for (uint32_t i = 0; i < displaced.count; i++) {
        Train *other = railway_train(railway, displaced.items[i]);
        if (other->traffic.booked_s == train_braking_s(other)) continue;
        bookings_trim(railway, other, train_braking_s(other));
        find_displaced(railway, other, &displaced);
    }
    ARRAY_FREE(&displaced);
}

void bookings_cancel(Railway *railway, Train *train, double s) {
    if (s >= train->traffic.booked_s) return;
    bookings_trim(railway, train, s);
    bookings_settle(railway, train);
}

bool path_trim(Railway *railway, Train *train, double s, uint32_t first_cue) {
    double braking_s = train_braking_s(train);
    s = greater(s, braking_s);
    uint32_t kept = 0;
    while (kept < train->route.cues.count && kept < first_cue &&
           train->route.cues.items[kept].s + train->route.cues.items[kept].retrace <
               s + SAME_PLACE) {
        kept++;
    }
    /* A path cannot double back without its cue. */
    for (uint32_t i = kept; i < train->route.cues.count; i++) {
        if (train->route.cues.items[i].kind == CUE_REVERSE)
            s = lesser(s, train->route.cues.items[i].s);
    }
    train->route.cues.count = kept;
    spans_truncate(&train->route.path, s);
    railway_path_changed(railway, train);
    if (s > train->traffic.booked_s - SAME_PLACE) return false;

    double negotiated_s = braking_s;
    ARRAY_EACH (const Booking, booking, &train->traffic.bookings) {
        if (booking->negotiated && booking->end_s < s + SAME_PLACE) {
            negotiated_s = greater(negotiated_s, booking->end_s);
        }
    }
    bookings_trim(railway, train, negotiated_s);
    return true;
}

void path_cut(Railway *railway, Train *train, double s, uint32_t first_cue) {
    if (path_trim(railway, train, s, first_cue)) {
        bookings_settle(railway, train);
    } else {
        train_review(railway, train);
    }
}
