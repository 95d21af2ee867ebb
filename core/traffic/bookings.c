#include "core/traffic/bookings.h"

#include "core/base/assert.h"
#include "core/state/route.h"
#include "core/traffic/waiting.h"
#include "core/train/ahead.h"
#include "core/train/bogies.h"

static void drop_passed(Train *train) {
    uint32_t passed = way_index(WAY(&train->route.path), train_tail_s(train) + SAME_PLACE);
    route_drop_passed(train, passed);
    while (train->traffic.bookings.count > 0 &&
           train->traffic.bookings.items[0].end_s <= train->motion.head_s) {
        ARRAY_REMOVE(&train->traffic.bookings, 0);
    }
}

void train_review(Railway *railway, Train *train) {
    railway->cruising.items[train->id] = false;
    drop_passed(train);
    if (train_look_ahead(train, &railway->network, railway->settings.lateral_acceleration)) {
        train->changed.placement = railway_stamp(railway, train);
    }
    /* A tail may overhang the start of its path, but nothing behind that start stays reserved. */
    double left_s = greater(train_tail_s(train), train->route.path.items[0].start_s);
    double release_s = reservations_drop_behind(railway, train, left_s + SAME_PLACE);
    if (train->route.path.count > 1)
        release_s = lesser(release_s, train->route.path.items[1].start_s);
    train->ahead.review_tail_s = lesser(train->ahead.review_tail_s, release_s - 2 * SAME_PLACE);
    if (train->traffic.bookings.count > 0) {
        train->ahead.review_s =
            lesser(train->ahead.review_s, train->traffic.bookings.items[0].end_s);
    }
}

void bookings_add(Railway *railway, Train *train, Booking booking) {
    Traffic *traffic = &train->traffic;
    ASSERT(traffic->bookings.count == 0 || booking.turn > ARRAY_LAST(&traffic->bookings).turn);
    booking.from_s = traffic->booked_s;
    reservations_add(railway, train, booking.from_s, booking.end_s, booking.turn);
    ARRAY_PUSH(&traffic->bookings, booking);
    traffic->booked_s = booking.end_s;
    traffic->booked_tail_s = booking.tail_s;
}

void bookings_add_claimed(Railway *railway, Train *train, Booking booking) {
    ASSERT(train->traffic.claim_s >= train->traffic.booked_s);
    bookings_add(railway, train, booking);
    train->traffic.claim_s = booking.end_s;
}

Booking booking_at_once(const Train *train, double end_s, double tail_s) {
    const Traffic *traffic = &train->traffic;
    uint64_t turn = traffic->bookings.count > 0 ? ARRAY_LAST(&traffic->bookings).turn + 1 : 1;
    return (Booking){.turn = turn,
                     .gate_s = end_s,
                     .clear_s = end_s,
                     .block_s = end_s,
                     .end_s = end_s,
                     .tail_s = tail_s,
                     .duration = train->motion.speed / train->stock.performance.braking};
}

void bookings_clear(Train *train) {
    train->traffic.bookings.count = 0;
    train->traffic.claim_s = train->traffic.booked_s = train->motion.head_s;
    train->traffic.booked_tail_s = train_tail_s(train);
}

void bookings_cover_head(Train *train) {
    train->traffic.claim_s = greater(train->traffic.claim_s, train->motion.head_s);
    train->traffic.booked_s = greater(train->traffic.booked_s, train->motion.head_s);
}

void bookings_withdraw(Railway *railway, Train *train, BookingsMark mark) {
    train->traffic.bookings.count = mark.count;
    train->traffic.claim_s = mark.claim_s;
    train->traffic.booked_s = mark.booked_s;
    train->traffic.booked_tail_s = mark.booked_tail_s;
    reservations_renew(railway, train);
}

void bookings_put_back(Train *train, uint32_t index, double not_before, double delay) {
    Booking *booking = &train->traffic.bookings.items[index];
    booking->not_before = greater(booking->not_before, not_before);
    train->traffic.put_back += delay;
}

void bookings_forget_delays(Train *train) {
    train->traffic.put_back = 0;
}

/* Cuts a booking short at `s`, where the train will have to stop. */
static void shorten(Booking *booking, double s) {
    double share = (s - booking->from_s) / (booking->end_s - booking->from_s);
    *booking = (Booking){.turn = booking->turn,
                         .from_s = booking->from_s,
                         .gate_s = lesser(booking->gate_s, s),
                         .clear_s = lesser(booking->clear_s, s),
                         .block_s = lesser(booking->block_s, s),
                         .end_s = s,
                         .tail_s = booking->tail_s - (booking->end_s - s),
                         .duration = booking->duration * clamp(share, 0, 1)};
}

void bookings_trim(Railway *railway, Train *train, double s) {
    Traffic *traffic = &train->traffic;
    uint32_t kept = 0;
    for (double from_s = train->motion.head_s; kept < traffic->bookings.count && from_s < s;) {
        Booking *booking = &traffic->bookings.items[kept++];
        from_s = booking->end_s;
        booking->enters_depot = false;
        if (booking->end_s > s) shorten(booking, s);
    }
    traffic->bookings.count = kept;
    traffic->booked_s = s;
    traffic->claim_s = lesser(traffic->claim_s, s);
    reservations_renew(railway, train);
}

/* Finds where the train will now stand, and lists the trains that counted on it to be gone. */
static void find_displaced(Railway *railway, Train *train, Contacts *displaced) {
    Traffic *traffic = &train->traffic;
    Posture resting = {&train->stock.consist, train_reversed_at(train, traffic->booked_s),
                       WAY(&train->route.path), traffic->booked_s};
    bool stands_there = traffic->booked_s == train->motion.head_s;
    double length =
        stands_there ? train->motion.body_length : posture_length(&resting, &railway->network);
    traffic->booked_tail_s = traffic->booked_s - length;
    train_review(railway, train);
    waiters_wake(railway, train->id);

    ReservationQuery later = {.layer = LAYER_LATER, .self = train->id, .body = true};
    if (traffic->bookings.count > 0) {
        ARRAY_LAST(&traffic->bookings).tail_s = traffic->booked_tail_s;
        later.turn = ARRAY_LAST(&traffic->bookings).turn;
    }
    reservations_near(railway, later, WAY(&train->route.path), traffic->booked_tail_s,
                      traffic->booked_s, displaced);
}

/* The last place before `s` at which the train may stay, or else its braking point. */
static double stay_before_s(const Train *train, double s) {
    double stay_s = train_braking_s(train);
    ARRAY_EACH (const Booking, booking, &train->traffic.bookings) {
        if (booking->may_stay && booking->end_s < s) stay_s = greater(stay_s, booking->end_s);
    }
    return stay_s;
}

void bookings_settle(Railway *railway, Train *train) {
    Contacts displaced = {0};
    find_displaced(railway, train, &displaced);
    for (uint32_t i = 0; i < displaced.count; i++) {
        Train *other = railway_train(railway, displaced.items[i].train);
        double s = stay_before_s(other, displaced.items[i].their_s);
        if (s >= other->traffic.booked_s) continue;
        bookings_trim(railway, other, s);
        train_end_refusal(railway, other);
        find_displaced(railway, other, &displaced);
    }
    ARRAY_FREE(&displaced);
}

void bookings_cancel(Railway *railway, Train *train, double s) {
    if (s >= train->traffic.booked_s) return;
    bookings_trim(railway, train, s);
    bookings_settle(railway, train);
}

static bool has_halt_at(const Train *train, double s) {
    ARRAY_EACH (const Cue, cue, &train->route.cues) {
        if (cue->kind == CUE_HALT && fabs(cue->s - s) < SAME_PLACE) return true;
    }
    return false;
}

bool path_trim(Railway *railway, Train *train, double s, uint32_t first_cue) {
    double braking_s = train_braking_s(train);
    s = greater(s, braking_s);
    uint32_t kept = 0;
    while (kept < train->route.cues.count && kept < first_cue &&
           train->route.cues.items[kept].s + train->route.cues.items[kept].retrace <=
               s + SAME_PLACE) {
        kept++;
    }
    /* A path cannot double back without its cue. */
    for (uint32_t i = kept; i < train->route.cues.count; i++) {
        if (train->route.cues.items[i].kind == CUE_REVERSE)
            s = lesser(s, train->route.cues.items[i].s);
    }
    route_truncate(railway, train, s, kept);
    bool misses_depot = train_enters_depot(train) && !has_halt_at(train, train->traffic.booked_s);
    if (s > train->traffic.booked_s - SAME_PLACE && !misses_depot) return false;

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
