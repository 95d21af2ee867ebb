/* Puts a train's bogies on the rails, each car's pair an exact straight line apart. */
#pragma once

#include "core/train/train.h"

/* A train somewhere on a way, which need not be where it really is. */
typedef struct {
    const Consist *consist;
    bool reversed;
    Way way;
    double head_s;
} Posture;

/* Head to tail along the way. If the way begins too late, its first piece is extended. */
double posture_length(const Posture *posture, const Network *network);

/* Sets the bogies, `body_length` and `ahead.rigid_s` from where the head is. */
void train_place_bogies(Train *train, const Network *network);
/* Swaps head and tail in the list of bogies, moving none. */
void train_reverse_bogies(Train *train);
