/* The small steps that edits are made of. Each is logged, so that it can be taken back exactly. */
#pragma once

#include "core/base/limits.h"
#include "core/track/spacing.h"

enum { MAX_JUNCTIONS = 2 * MAX_TRACKS };

NetworkUndo *undo_create(void);
/* The log must be empty. */
void undo_destroy(NetworkUndo *undo);

/* Takes the parts of `built`, even if it fails, and indexes them. NO_ID if it is refused. */
TrackId undo_add_track(Network *network, Label label, Track *built, RailError *error);
/* The track must have no marks, and its zones must be unlinked. */
void undo_lift_track(Network *network, TrackId id);
/* Likewise. The track takes all of `built` but its `thing`. */
void undo_reshape_track(Network *network, TrackId id, const Track *built);

/* Finds and links the zones of a track that has none. It reorders the neighbours. */
bool undo_find_zones(Network *network, TrackId id, Neighbours *neighbours, TrackEffort *work,
                     RailError *error);
void undo_unlink_zones(Network *network, TrackId id);

/* Takes what spacing_swap gave back. */
void undo_keep_spacing(Network *network, const Spacing *former);

JunctionId undo_add_junction(Network *network, Pose pose, RailError *error);
/* Drops the junction if it is spare. It may be dropped already. */
void undo_prune_junction(Network *network, JunctionId id);

void undo_attach_mark(Network *network, TrackId id, Mark mark);
Mark undo_detach_mark(Network *network, TrackId id, double at);
