/* An index of which trains have booked which track. A reservation records a booked stretch of a
 * train's path. Which part of it lies under the train, or is claimed, follows from the train's own
 * distances, so reservations change only when a train books or its tail leaves one. */
#pragma once

#include "core/railway.h"

Reservations *reservations_create(void);
void reservations_destroy(Reservations *reservations);

/* Records a stretch of the train's path, which must follow on from its other reservations. */
void reservations_add(Railway *railway, Train *train, double from_s, double to_s, uint64_t turn);
/* Makes the train's reservations afresh from its body and its bookings. */
void reservations_renew(Railway *railway, Train *train);
/* Drops those that end by `s`. Returns where the next one ends. */
double reservations_drop_behind(Railway *railway, Train *train, double s);
/* Call when the train has parked or set off. */
void reservations_note_parking(Reservations *reservations, const Train *train);
/* Call when a track with no reservations on it goes or changes its length. */
void reservations_forget_track(Reservations *reservations, TrackId track);

/* Whether the train's reservations cover exactly its body and its bookings. */
bool reservations_match(const Railway *railway, const Train *train);
