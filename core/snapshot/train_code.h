/* What lasts of a train from one version of the simulation to the next. The fields that a record
 * has before its tags are those of format 1 too. */
#pragma once

#include "core/railway.h"

/* What a player made: the cars, what they can do, and the schedule. */
void stock_code(Stock *stock, Codec *codec);
void schedule_code(Schedule *schedule, Codec *codec);
void train_definition_code(Train *train, Codec *codec);

/* Where it is and how far it has got with its orders. Reading needs its definition, and leaves its
 * claim at its braking point. */
void motion_code(Train *train, Codec *codec);
void cues_code(Cues *cues, Codec *codec);
void path_code(Train *train, Codec *codec);
void train_position_code(Train *train, Codec *codec);

/* Reads a train's slot and name, and makes its place in the railway. NULL after a fault. */
Train *train_read_label(Railway *railway, Codec *codec);

/* A distance on the scale of a train's path. */
static inline void distance_code(Codec *codec, const char *field, double *s) {
    codec_f64(codec, field, s, -MAX_S, MAX_S);
}
