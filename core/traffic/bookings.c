#include "core/traffic/bookings.h"

#include "core/train/ahead.h"
#include "core/train/bogies.h"

static void drop_passed(Train *train) {
    uint32_t passed = way_index(WAY(&train->path), train_tail_s(train) + SAME_PLACE);
    train->path.count -= passed;
    if (passed > 0)
        memmove(train->path.items, train->path.items + passed, train->path.count * sizeof(Span));
    while (train->bookings.count > 0 && train->bookings.items[0].end_s <= train->head_s) {
        ARRAY_REMOVE(&train->bookings, 0);
    }
}

void train_review(Railway *railway, Train *train) {
    railway->cruising.items[train->id] = false;
    drop_passed(train);
    if (train_look_ahead(train, &railway->network, railway->settings.lateral_acceleration)) {
        train->changed.motion = railway_stamp(railway, train);
    }
    double release_s = holds_drop_behind(railway, train, train_tail_s(train) + SAME_PLACE);
    if (train->path.count > 1) release_s = lesser(release_s, train->path.items[1].start_s);
    train->ahead.review_tail_s = lesser(train->ahead.review_tail_s, release_s - 2 * SAME_PLACE);
    if (train->bookings.count > 0) {
        train->ahead.review_s = lesser(train->ahead.review_s, train->bookings.items[0].end_s);
    }
}

void bookings_add(Railway *railway, Train *train, Booking booking, double tail_s) {
    booking.number = ++railway->last_booking;
    holds_add(railway, train, train->booked_s, booking.end_s, booking.number);
    ARRAY_PUSH(&train->bookings, booking);
    train->booked_s = booking.end_s;
    train->booked_tail_s = tail_s;
    train->booking_changes++;
}

void bookings_trim(Railway *railway, Train *train, double s) {
    uint32_t kept = 0;
    for (double from_s = train->head_s; kept < train->bookings.count && from_s < s;) {
        Booking *booking = &train->bookings.items[kept++];
        from_s = booking->end_s;
        if (booking->end_s <= s) continue;
        *booking = (Booking){booking->number, lesser(booking->gate_s, s),
                             lesser(booking->clear_s, s), s, false};
    }
    train->bookings.count = kept;
    train->booked_s = s;
    train->claim_s = lesser(train->claim_s, s);
    train->at_refuge = false;
    train->booking_changes++;
    holds_renew(railway, train);
}

/* Finds where the train will now stand, and lists the trains that were counting on it to be gone.
 */
static void find_displaced(Railway *railway, Train *train, IdList *displaced) {
    Posture resting = {&train->consist, train_reversed_at(train, train->booked_s),
                       WAY(&train->path), train->booked_s};
    bool stands_there = train->booked_s == train->head_s;
    double length = stands_there ? train->body_length : posture_length(&resting, &railway->network);
    train->booked_tail_s = train->booked_s - length;
    train_review(railway, train);

    uint64_t number = train->bookings.count > 0 ? ARRAY_LAST(&train->bookings).number : 0;
    HoldQuery later = {LAYER_LATER, train->id, number, true};
    const Contacts *contacts =
        holds_near(railway, later, WAY(&train->path), train->booked_tail_s, train->booked_s);
    ARRAY_EACH (const Contact, contact, contacts) ARRAY_PUSH(displaced, contact->train);
}

void bookings_settle(Railway *railway, Train *train) {
    IdList displaced = {0};
    find_displaced(railway, train, &displaced);
    for (uint32_t i = 0; i < displaced.count; i++) {
        Train *other = railway_train(railway, displaced.items[i]);
        if (other->booked_s == train_braking_s(other)) continue;
        bookings_trim(railway, other, train_braking_s(other));
        find_displaced(railway, other, &displaced);
    }
    ARRAY_FREE(&displaced);
}

void bookings_cancel(Railway *railway, Train *train, double s) {
    if (s >= train->booked_s) return;
    bookings_trim(railway, train, s);
    bookings_settle(railway, train);
}

bool path_trim(Railway *railway, Train *train, double s, uint32_t first_cue) {
    double braking_s = train_braking_s(train);
    s = greater(s, braking_s);
    uint32_t kept = 0;
    while (kept < train->cues.count && kept < first_cue &&
           train->cues.items[kept].s + train->cues.items[kept].retrace < s + SAME_PLACE) {
        kept++;
    }
    /* A path cannot double back without its cue. */
    for (uint32_t i = kept; i < train->cues.count; i++) {
        if (train->cues.items[i].kind == CUE_REVERSE) s = lesser(s, train->cues.items[i].s);
    }
    train->cues.count = kept;
    spans_truncate(&train->path, s);
    railway_path_changed(railway, train);
    if (s > train->booked_s - SAME_PLACE) return false;

    double negotiated_s = braking_s;
    ARRAY_EACH (const Booking, booking, &train->bookings) {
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
