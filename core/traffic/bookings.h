/* A booking is a numbered turn to run over a stretch of path. Each was open when it was made, with
 * every other train at the end of its own bookings, so the lowest number can always run. Anything
 * that moves a train's booked place backwards must therefore cancel those that relied on it. */
#pragma once

#include "core/traffic/reservations.h"

/* Books the train's path from its booked place to `booking.end_s`, where its tail is `tail_s`. */
void bookings_add(Railway *railway, Train *train, Booking booking, double tail_s);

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
