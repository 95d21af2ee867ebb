/* Which legs a turnout's blades connect. They are thrown when a train claims the turnout, which no
 * other train is then on, and stay until the next does. They are for show, and decide nothing. */
#pragma once

#include "core/railway.h"

Blades blades_of(const Railway *railway, JunctionId id);
/* Throws those from the train's tail to the end of its claim. */
void blades_align(Railway *railway, const Train *train);
/* Call when an edit has changed, locked or removed the junction. */
void blades_follow_edit(Railway *railway, JunctionId id, bool removed);

bool blades_are_untouched(const Railway *railway);
void blades_code(Railway *railway, Codec *codec);
