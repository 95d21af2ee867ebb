/* A signal is clear while a train's claim reaches past it and its head does not. Aspects follow
 * from that and decide nothing, so they are not stored. This module alone changes them. */
#pragma once

#include "core/railway.h"

/* Call when the train's claim has grown from `from_s`. */
void aspects_note_claim(Railway *railway, const Train *train, double from_s);
/* Call when an edit may have put a signal within the claims of these trains. */
void aspects_renew(Railway *railway, const IdList *trains);
/* Call after each tick and edit. Puts back to stop the signals that were passed or given up. */
void aspects_follow_trains(Railway *railway);
/* Works them out afresh, slowly, and compares. */
bool aspects_hold(const Railway *railway);
