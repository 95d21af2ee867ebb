/* Moves within the clearance of another train: closing up to couple, and drawing away after
 * uncoupling. No search can find these, since every other claim keeps clear. Such a move is booked
 * and claimed at once, if the only trains near it are in line with it, and none has its rails. */
#pragma once

#include "core/route/couplers.h"
#include "core/traffic/contacts.h"

/* The first train other than `self` that has rails of the stretch itself in that layer, or NO_ID.
 */
TrainId train_on_rails(const Railway *railway, Layer layer, TrainId self, Way way, double from_s,
                       double to_s);

/* Takes a train that has claimed all of its bookings on to its partner, at `coupler_s` on its path.
 * If it cannot go, `blocker` is the train in the way, or NO_ID for a signal. */
bool close_up_to(Railway *railway, Train *train, const Train *partner, double coupler_s,
                 TrainId *blocker);
/* Books a little more for a train so short that the one behind it is near its way ahead too. False
 * if it is no such train, or cannot go. */
bool draw_away(Railway *railway, Train *train);
/* Whether what is left of its claim keeps the usual distance from other trains. */
bool is_clear_of_neighbours(const Railway *railway, const Train *train);
/* Reverses a standing train on the spot, and drops the rest of its path. */
void reverse_at_once(Railway *railway, Train *train);
