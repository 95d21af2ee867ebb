/* Lifts part of a track. */
#include "core/base/memory.h"
#include "core/track/build.h"
#include "core/track/joins.h"
#include "core/track/undo.h"

/* A remnant of a piece, or a distance from an end, that is too short to keep. */
#define SLIVER 1e-7

/* What is left on one side of the gap. */
typedef struct {
    Interval part; /* of the uncut track */
    Track built;
    TrackId id;
} Remnant;

static PieceShape shape_part(const Piece *piece, double length) {
    PieceShape shape = piece->shape;
    if (length >= shape.length - SLIVER / 100) return shape;
    shape.angle_deg *= length / shape.length;
    shape.length = length;
    return shape;
}

static bool build_remnant(const Track *track, Remnant *remnant, RailError *error) {
    Interval part = remnant->part;
    PieceShapes shapes = {0};
    ARRAY_EACH (const Piece, piece, &track->pieces) {
        double from = greater(part.from, piece->start_at);
        double length = lesser(part.to, piece->start_at + piece->shape.length) - from;
        if (length <= 0) continue;
        PieceShape shape = shape_part(piece, length);
        if (length > SLIVER || shape.length == piece->shape.length) ARRAY_PUSH(&shapes, shape);
    }
    Track *built = &remnant->built;
    bool valid =
        track_build(built, track_pose(track, part.from), shapes.items, shapes.count, error);
    ARRAY_FREE(&shapes);
    if (!valid) return false;
    track_copy_rules(built, track);
    built->speed_ranges.count = 0;
    ARRAY_EACH (const SpeedRange, range, &track->speed_ranges) {
        SpeedRange kept = {greater(range->from - part.from, 0),
                           lesser(range->to - part.from, built->length), range->limit};
        if (kept.to - kept.from > SLIVER) ARRAY_PUSH(&built->speed_ranges, kept);
    }
    return true;
}

/* A junction that was just inside the gap moves to the new end, which is near enough to join it. */
static void restore_marks(Network *network, const Remnant *remnant, const Marks *marks) {
    const Track *track = network_track(network, remnant->id);
    for (int pass = 0; pass < 2; pass++) {
        double margin = pass == 0 ? SLIVER : JOIN_DISTANCE - SLIVER;
        ARRAY_EACH (const Mark, old, marks) {
            if (old->at < remnant->part.from - margin || old->at > remnant->part.to + margin)
                continue;
            double at = old->at - remnant->part.from;
            if (at < SLIVER) at = 0;
            if (old->at > remnant->part.to - SLIVER || at > track->length) at = track->length;
            uint32_t index = track_first_mark(track, at);
            if (index < track->marks.count && track->marks.items[index].at == at) continue;
            if (pass == 1 && !joins_may_attach(network, remnant->id, at, old->junction)) continue;
            undo_attach_mark(network, remnant->id,
                             (Mark){at, old->junction, old->forward_side, old->locks});
        }
    }
}

/* Zones with a younger remnant are left for its turn. */
static bool settle_remnant(Network *network, TrackId id, uint64_t youngest, RailError *error) {
    TrackEffort work = track_effort_begin(&network->effort, STEPS_PER_TRACK);
    Neighbours neighbours = {0};
    index_neighbours(network, id, youngest, &work.effort, &neighbours);
    bool settled = track_effort_check(&work, error) &&
                   joins_attach_ends(network, id, &neighbours, error) &&
                   undo_find_zones(network, id, &neighbours, &work, error);
    ARRAY_FREE(&neighbours);
    return settled;
}

/* Takes the parts of the remnants. The first keeps the track's slot and name. */
static bool replace_track(Network *network, TrackId id, Remnant *remnants, uint32_t count,
                          const char *second_id, RailError *error) {
    const Track *track = network_track(network, id);
    Label label = {second_id, track->thing.owner ? track->thing.owner->chars : NULL,
                   track->thing.meta ? track->thing.meta->chars : NULL};
    Marks marks = {memory_copy(track->marks.items, track->marks.count, sizeof(Mark)),
                   track->marks.count, track->marks.count};
    remnants[0].built.parent_serial = track->parent_serial;
    remnants[1].built.parent_serial = track_seniority(track);
    while (track->marks.count > 0) undo_detach_mark(network, id, ARRAY_LAST(&track->marks).at);
    undo_unlink_zones(network, id);
    undo_reshape_track(network, id, &remnants[0].built);
    remnants[0].id = id;

    uint64_t youngest = network->track_registry.next_serial;
    if (count == 2) remnants[1].id = undo_add_track(network, label, &remnants[1].built, error);
    bool replaced = remnants[count - 1].id != NO_ID;
    if (replaced) {
        for (uint32_t i = 0; i < count; i++) restore_marks(network, &remnants[i], &marks);
        ARRAY_EACH (Mark, mark, &marks) undo_prune_junction(network, mark->junction);
        replaced = settle_remnant(network, id, youngest, error) &&
                   (count == 1 || settle_remnant(network, remnants[1].id, UINT64_MAX, error));
    }
    for (uint32_t i = 0; replaced && i < marks.count; i++)
        joins_rejoin(network, marks.items[i].junction);
    ARRAY_FREE(&marks);
    return replaced;
}

static bool check_gap(const Track *track, Interval gap, bool before, bool after, RailError *error) {
    const double least = MIN_TRACK_LENGTH - SLIVER;
    if (!track_check_part(track, gap, error)) return false;
    if (!before && !after)
        return rail_fail(error, RAIL_INVALID_PARAMS, "to", "nothing would be left");
    if ((before && gap.from < least) || (after && track->length - gap.to < least)) {
        return rail_fail(error, RAIL_INVALID_PARAMS, before && gap.from < least ? "from" : "to",
                         "what is left of a track must be at least %g m long", MIN_TRACK_LENGTH);
    }
    if (!before || !after || gap.to - gap.from >= least) return true;
    return rail_fail(error, RAIL_INVALID_PARAMS, "to",
                     "a gap must be at least %g m long, or its ends would join", MIN_TRACK_LENGTH);
}

bool network_cut(Network *network, TrackId id, Interval gap, const char *after_id, Cut *cut,
                 RailError *error) {
    const Track *track = network_track(network, id);
    bool before = gap.from > SLIVER, after = gap.to < track->length - SLIVER;
    if (!check_gap(track, gap, before, after, error)) return false;

    Remnant remnants[2] = {0};
    uint32_t count = 0;
    if (before) remnants[count++].part = (Interval){0, gap.from};
    if (after) remnants[count++].part = (Interval){gap.to, track->length};
    if (!build_remnant(track, &remnants[0], error)) return false;
    if (count == 2 && !build_remnant(track, &remnants[1], error)) {
        track_free_parts(&remnants[0].built);
        return false;
    }
    NetworkSavepoint uncut = network_savepoint(network);
    if (!replace_track(network, id, remnants, count, after_id, error)) {
        network_roll_back(network, uncut);
        return false;
    }
    *cut = (Cut){before ? id : NO_ID, after ? remnants[count - 1].id : NO_ID};
    return true;
}
