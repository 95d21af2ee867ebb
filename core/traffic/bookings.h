/* Bookings, taken one at a time in the order of their turns, never run one train into another. So
 * the lowest turn can always run, and every train gets to the end of its bookings. Anything that
 * moves that end backwards must cancel the bookings that relied on it. */
#pragma once

#include "core/traffic/contacts.h"

/* Books the train's path from its booked place to `booking.end_s`. */
void bookings_add(Railway *railway, Train *train, Booking booking);
/* The same for a train that has claimed all so far, and claims this too. */
void bookings_add_claimed(Railway *railway, Train *train, Booking booking);
/* A booking for track that the train already has to itself. */
Booking booking_at_once(const Train *train, double end_s, double tail_s);

/* For a train that has been put down or taken off the track. The caller renews its reservations. */
void bookings_clear(Train *train);
/* Call when the head has jumped at a reversal, which may take it a sliver further than was booked.
 */
void bookings_cover_head(Train *train);

/* Where a train's bookings ended, so that those added since can be taken back. */
typedef struct {
    uint32_t count;
    double claim_s, booked_s, booked_tail_s;
} BookingsMark;

static inline BookingsMark bookings_mark(const Train *train) {
    return (BookingsMark){train->traffic.bookings.count, train->traffic.claim_s,
                          train->traffic.booked_s, train->traffic.booked_tail_s};
}

/* No train may have moved since the mark, and any booking that relies on those must go too. */
void bookings_withdraw(Railway *railway, Train *train, BookingsMark mark);

/* Another train has taken a turn before that booking. */
void bookings_put_back(Train *train, uint32_t index, double not_before, double delay);
void bookings_forget_delays(Train *train);

/* Gives up all past `s`, which must be the braking point or the end of a booking. */
void bookings_cancel(Railway *railway, Train *train, double s);
/* The two halves of cancelling, for edits that must trim many trains before looking at any. */
void bookings_trim(Railway *railway, Train *train, double s);
void bookings_settle(Railway *railway, Train *train);

/* Drops the path past `s`, and the cues from `first_cue` on, cancelling what was booked there. The
 * path up to the braking point always stays. */
void path_cut(Railway *railway, Train *train, double s, uint32_t first_cue);
/* The same, but the caller must call bookings_settle if it returns true. */
bool path_trim(Railway *railway, Train *train, double s, uint32_t first_cue);

/* Drops what the tail has left, and looks ahead again. Call after changing a train's path, bookings
 * or performance, or the track under it. */
void train_review(Railway *railway, Train *train);
