/* The place on a train's path from which a new route may differ from the old. */
#pragma once

#include "core/railway.h"

typedef struct {
    double s;
    uint32_t kept_cues;    /* those up to `s` */
    uint32_t order;        /* the first to be served after them, or NO_ORDER */
    bool on_present_trip;  /* no halt comes first, and the train is not calling at one */
    bool on_present_order; /* nor does a waypoint */
    bool standing;         /* the train will be at rest there */
    bool unforeseen;       /* it will have left the track, or changed its cars */
} Fork;

Fork fork_at(const Railway *railway, const Train *train, double s);
/* The end of the last booking that other trains depend on, else the braking point. */
double train_free_from_s(const Train *train);
