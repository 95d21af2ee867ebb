/* Lifts part of a track, leaving the stops and trains on the rest where they are. */
#include "core/base/limits.h"
#include "core/edit/lineside.h"
#include "core/edit/log.h"
#include "core/edit/repair.h"
#include "core/traffic/bookings.h"

/* A span may reach into the gap by a sliver, which it loses. */
static void move_spans_past_gap(Spans *spans, TrackId id, Interval gap, Cut cut) {
    ARRAY_EACH (Span, span, spans) {
        if (span->track != id) continue;
        bool after = cut.before == NO_ID ||
                     (cut.after != NO_ID && span->from + span->to >= gap.from + gap.to);
        Interval left = after ? (Interval){gap.to, INFINITY} : (Interval){0, gap.from};
        double from = clamp(span->from, left.from, left.to);
        if (span == spans->items) span->start_s += fabs(from - span->from);
        span->track = after ? cut.after : cut.before;
        span->from = from - left.from;
        span->to = clamp(span->to, left.from, left.to) - left.from;
    }
}

/* `length` is the track's before the cut. */
static bool reaches_into(const Stop *stop, TrackId id, Interval gap, double length) {
    ARRAY_EACH (const Span, span, &stop->spans) {
        Interval part = span_interval(span);
        bool before = part.to < gap.from + SAME_PLACE && gap.from > 0;
        bool after = part.from > gap.to - SAME_PLACE && gap.to < length;
        if (span->track == id && !before && !after) return true;
    }
    return false;
}

static void move_stop_past_gap(World *world, StopId stop_id, TrackId id, Interval gap, Cut cut) {
    Stop *stop = edit_stop(world, stop_id);
    stops_unlist(&world->railway.stops, stop_id);
    move_spans_past_gap(&stop->spans, id, gap, cut);
    stops_relist(&world->railway.stops, stop_id);
    bool centre_moves = stop->track == id && 2 * stop->at >= gap.from + gap.to;
    if (centre_moves) {
        stop->track = cut.after;
        stop->at = greater(0, stop->at - gap.to);
    }
    if (!stop_is_valid(stop, &world->railway.network))
        stops_lay_again(&world->railway.stops, &world->railway.network, stop_id);
    if (centre_moves || stop->over_joins) edit_note(world, KIND_STOP, stop_id);
}

/* Reservations are filed by distance, so they are made afresh on both parts. */
static void move_trains_past_gap(World *world, const IdList *trains, TrackId id, Interval gap,
                                 Cut cut) {
    Railway *railway = &world->railway;
    ARRAY_EACH (const TrainId, train, trains)
        reservations_drop_behind(railway, edit_train(world, *train), INFINITY);
    reservations_forget_track(railway->reservations, id);
    ARRAY_PUSH(&world->edits->reshaped_tracks, id);
    if (cut.after != NO_ID) ARRAY_PUSH(&world->edits->reshaped_tracks, cut.after);
    ARRAY_EACH (const TrainId, train_id, trains) {
        Train *train = railway_train(railway, *train_id);
        train->route.path.items[0] =
            span_clip(&train->route.path.items[0], train_tail_s(train), INFINITY);
        move_spans_past_gap(&train->route.path, id, gap, cut);
        railway_path_changed(railway, train);
        reservations_renew(railway, train);
        train->changed.placement = railway_stamp(railway, train);
        ARRAY_PUSH(&world->edits->to_review, *train_id);
    }
}

static void follow_cut(World *world, TrackId id, Interval gap, double length, Cut cut,
                       IdList *trains) {
    RailError error;
    Railway *railway = &world->railway;
    IdList stops = {0}, keys = {0};
    ARRAY_EACH (const StopId, stop, stops_on_track(&railway->stops, id)) ARRAY_PUSH(&stops, *stop);
    ARRAY_EACH (const StopId, stop, &stops) {
        if (reaches_into(stops_get(&railway->stops, *stop), id, gap, length)) {
            world_remove_stop(world, *stop, &error);
        } else {
            move_stop_past_gap(world, *stop, id, gap, cut);
        }
    }
    signals_follow_track(world, id, gap, &cut);
    railway_find_paths(railway, &(IdList){&id, 1, 1}, trains);
    id_list_sort_unique(trains);
    ARRAY_PUSH(&keys, id);
    ARRAY_EACH (const StopId, stop, &stops) {
        ARRAY_PUSH(&keys, stops_get(&railway->stops, *stop)->track);
        ARRAY_PUSH(&keys, path_key_of_stop(*stop));
    }
    id_list_sort_unique(&keys);
    repair_paths(world, &keys, &(Closure){id, gap, false});
    move_trains_past_gap(world, trains, id, gap, cut);
    ARRAY_FREE(&keys);
    ARRAY_FREE(&stops);
}

/* A cut next to a junction is made at the junction, or the two would be all but one place. */
static double snapped_to_mark(const Track *track, double at) {
    uint32_t index = track_first_mark(track, at - LENGTH_ROUNDING);
    bool near = index < track->marks.count && track->marks.items[index].at <= at + LENGTH_ROUNDING;
    return near ? track->marks.items[index].at : at;
}

bool world_lift_track(World *world, TrackId id, Interval gap, const char *after_id, Cut *cut,
                      RailError *error) {
    Railway *railway = &world->railway;
    const Track *track = network_track(&railway->network, id);
    double length = track->length;
    *cut = (Cut){NO_ID, NO_ID};
    gap = (Interval){snapped_to_mark(track, gap.from), snapped_to_mark(track, gap.to)};
    /* A remnant too short to be a track goes with the rest. */
    if (gap.from < MIN_TRACK_LENGTH) gap.from = 0;
    if (gap.to > length - MIN_TRACK_LENGTH) gap.to = length;
    if (gap.from == 0 && gap.to == length) return world_remove_track(world, id, error);
    const Train *in_the_way = train_committed_to(world, id, gap);
    if (in_the_way)
        return fail_occupied(error, in_the_way, "track",
                             "is on that part of the track, or cannot stop short of it");
    ARRAY_EACH (const StopId, stop, stops_on_track(&railway->stops, id)) {
        if (reaches_into(stops_get(&railway->stops, *stop), id, gap, length) &&
            !check_depot_is_empty(world, *stop, "track", error))
            return false;
    }
    edit_begin(world);
    IdList trains = {0};
    repair_find_trains_at_junctions(world, id, &trains);
    bool lifted = network_cut(&railway->network, id, gap, after_id, cut, error);
    if (lifted) follow_cut(world, id, gap, length, *cut, &trains);
    ARRAY_FREE(&trains);
    if (!lifted) return edit_abandon(world);
    edit_note(world, KIND_TRACK, id);
    if (cut->after != NO_ID) edit_note(world, KIND_TRACK, cut->after);
    world->edits->routes_changed = true;
    return edit_finish(world);
}
