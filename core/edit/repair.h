/* Puts the trains right after the railway has changed under them. */
#pragma once

#include "core/dispatch/planner.h"
#include "core/world_state.h"

/* A part of a track that trains may no longer use. */
typedef struct {
    TrackId track;
    Interval part;
    bool backward_only;
} Closure;

/* Cuts each path where it meets lifted track, a lifted stop or the closure (which may be NULL), and
 * has it planned again. Only paths with one of the path index's `keys` are looked at. Trains whose
 * bookings were trimmed are added to `unsettled`. */
void repair_paths(World *world, const IdList *keys, const Closure *closure, IdList *unsettled);
/* Settles those trains' bookings, frees the list, and reviews the trains that the log names. */
void repair_finish(World *world, IdList *unsettled);

/* Has the trains that are booked over a part of a track reviewed by repair_finish. */
void repair_review_track(World *world, TrackId id, Interval part);
/* The same for those at any junction of a track that is about to be lifted. */
void repair_review_junctions(World *world, TrackId id);
/* The same for the living junctions among the world's changes, from `first` on. */
void repair_review_changes(World *world, uint32_t first);

/* Frees a lifted stop, and lists it among the changes. */
void repair_drop_stop(World *world, StopId id);
/* Frees a train and its slot, which no other train may refer to. */
void railway_discard_train(Railway *railway, TrainId id);

/* The train with the lowest id that is on that part of the track or cannot stop short, or NULL. */
const Train *train_committed_to(const World *world, TrackId id, Interval part);
