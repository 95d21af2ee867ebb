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

/* Drops a train's path past `s`, and its cues from `first_cue` on. The path up to its braking point
 * always stays. The train must have come from edit_train. */
void repair_trim_path(World *world, Train *train, double s, uint32_t first_cue);
/* Trims a path where it meets lifted track, a lifted stop or the closure (which may be NULL), and
 * has it planned again. */
void repair_path(World *world, TrainId id, const Closure *closure);
/* The same for each path that has one of the path index's `keys`, which are sorted. */
void repair_paths(World *world, const IdList *keys, const Closure *closure);
/* Trims each path where it meets track that is closed to its owner. */
void repair_access(World *world);
/* A follow-up for a train whose route or orders have changed. */
void repair_replan(World *world, Train *train);

/* For the commit. */
void repair_forget_removed_trains(World *world);
/* Settles and reviews the trains that the log names. */
void repair_finish(World *world);

/* Has the trains that are booked over a part of a track reviewed by repair_finish. */
void repair_review_track(World *world, TrackId id, Interval part);
/* The same for the living junctions among the world's changes, from `first` on. */
void repair_review_changes(World *world, uint32_t first);

/* Appends those booked near any junction of the track. They may have a sliver of it reserved. */
void repair_find_trains_at_junctions(const World *world, TrackId id, IdList *trains);

/* Takes a train off the track and frees it. Its slot stays taken. */
void railway_discard_train(Railway *railway, Train *train);
/* Moves a copy of a discarded train back into its slot. */
void railway_restore_train(Railway *railway, const Train *copy);

/* The train with the lowest id that is on that part of the track or cannot stop short, or NULL. */
const Train *train_committed_to(const World *world, TrackId id, Interval part);
/* Refuses a stop that holds stored trains. */
bool check_depot_is_empty(const World *world, StopId id, const char *path, RailError *error);
