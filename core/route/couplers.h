/* The ways along the rails between the ends of trains. Nothing here changes anything. */
#pragma once

#include "core/route/rules.h"

typedef enum { END_HEAD, END_TAIL } TrainEnd;

/* From one train's end to another's. */
typedef struct {
    TrainEnd own, other;
    double gap;
    bool is_open; /* it was found under rules, so the train may run along it */
    Spans way;    /* outwards from the first, from 0; empty if they touch. The caller frees it. */
} Approach;

/* Whether an end of `other` lies within `range` of that end of the train. If so, and `approach` is
 * not NULL, it is set. With `rules`, the way has to be open by them. */
bool approach_from(const Network *network, const Rules *rules, const Train *train, TrainEnd end,
                   const Train *other, double range, Approach *approach);
/* The same from whichever end is nearer. */
bool approach_from_either_end(const Network *network, const Train *train, const Train *other,
                              double range, Approach *approach);
/* Where a way runs into an end of the train, from `from_s` on, or INFINITY. */
double way_meets_train_s(Way way, double from_s, const Train *train);

/* Trains that are no further apart than this couple without further help from the dispatcher. */
static inline double closing_range(const Network *network) {
    return 4 * network->clearance + 1;
}

/* How far short of its partner a train halts, where no clearance is in doubt. */
static inline double meeting_distance(const Network *network) {
    return 2.5 * network->clearance + JOIN_SLACK;
}

/* Appends the places from which a train could close up to the partner, for that order. */
void list_meeting_places(const Rules *rules, const Train *partner, uint32_t order,
                         Meetings *meetings);

/* Whether the two are near only because they stand end to end, or in one line with others. */
bool trains_are_in_line(const Network *network, const Train *train, const Train *other);
