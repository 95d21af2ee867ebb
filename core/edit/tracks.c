/* Commands on track, stops and the world's settings. */
#include "core/base/limits.h"
#include "core/edit/log.h"
#include "core/edit/repair.h"
#include "core/traffic/bookings.h"

#define WHOLE_TRACK ((Interval){-INFINITY, INFINITY})
#define ON_THE_TRACK "is on that track, or cannot stop short of it"

bool world_lay_track(World *world, const TrackDef *def, TrackId *laid, RailError *error) {
    world_begin(world);
    if (!network_lay(&world->railway.network, def, laid, error)) return edit_finish(world, false);
    ARRAY_PUSH(&world->edits->edits, (Edit){LAID_TRACK, *laid});
    repair_review_junctions(world, *laid);
    return edit_finish(world, true);
}

/* The train with the lowest id that is committed to that part of the track, or NULL. */
static const Train *committed_to(const World *world, TrackId id, Interval part) {
    IdList trains = {0};
    holds_on(&world->railway, LAYER_COMMITTED, id, part, &trains);
    id_list_sort_unique(&trains);
    const Train *first = trains.count > 0 ? railway_train(&world->railway, trains.items[0]) : NULL;
    ARRAY_FREE(&trains);
    return first;
}

bool world_remove_track(World *world, TrackId id, RailError *error) {
    const Train *in_the_way = committed_to(world, id, WHOLE_TRACK);
    if (in_the_way) return fail_occupied(error, in_the_way, "track", ON_THE_TRACK);
    world_begin(world);
    const Stops *stops = &world->railway.stops;
    while (stops_on_track(stops, id)->count > 0)
        world_remove_stop(world, ARRAY_LAST(stops_on_track(stops, id)));
    repair_review_junctions(world, id);
    network_remove(&world->railway.network, id);
    ARRAY_PUSH(&world->edits->edits, (Edit){LIFTED_TRACK, id});
    return edit_finish(world, true);
}

bool world_add_stop(World *world, const StopDef *def, StopId *added, RailError *error) {
    world_begin(world);
    bool fits = stops_add(&world->railway.stops, &world->railway.network, def, added, error);
    if (fits) ARRAY_PUSH(&world->edits->edits, (Edit){ADDED_STOP, *added});
    return edit_finish(world, fits);
}

void world_remove_stop(World *world, StopId id) {
    world_begin(world);
    stops_unlist(&world->railway.stops, id);
    ARRAY_PUSH(&world->edits->edits, (Edit){LIFTED_STOP, id});
    world_commit(world);
}

static bool runs_backward_on(const Train *train, TrackId id) {
    Way way = way_between(WAY(&train->path), train_tail_s(train), train_braking_s(train));
    for (uint32_t i = 0; i < way.count && train->speed > 0; i++) {
        if (way.items[i].track == id && way.items[i].direction == BACKWARD) return true;
    }
    return false;
}

static bool may_become_one_way(const World *world, TrackId id, RailError *error) {
    IdList trains = {0};
    holds_on(&world->railway, LAYER_COMMITTED, id, WHOLE_TRACK, &trains);
    id_list_sort_unique(&trains);
    bool clear = true;
    for (uint32_t i = 0; i < trains.count && clear; i++) {
        const Train *train = railway_train(&world->railway, trains.items[i]);
        if (!runs_backward_on(train, id)) continue;
        clear = fail_occupied(error, train, "one_way",
                              "is running the other way there, or cannot stop short of it");
    }
    ARRAY_FREE(&trains);
    return clear;
}

bool world_set_one_way(World *world, TrackId id, bool one_way, RailError *error) {
    Track *track = network_track(&world->railway.network, id);
    if (track->one_way == one_way) return true;
    if (one_way && !may_become_one_way(world, id, error)) return false;
    edit_touch(world);
    track->one_way = one_way;
    IdList unsettled = {0};
    if (one_way)
        repair_paths(world, &(IdList){&id, 1, 1}, &(Closure){id, WHOLE_TRACK, true}, &unsettled);
    repair_finish(world, &unsettled);
    edit_note(world, KIND_TRACK, id);
    planner_reconsider(world->planner, &world->railway, true);
    return true;
}

static void limits_changed(World *world, TrackId id) {
    edit_touch(world);
    repair_review_track(world, id, WHOLE_TRACK);
    repair_finish(world, &(IdList){0});
    edit_note(world, KIND_TRACK, id);
}

void world_set_speed_limit(World *world, TrackId id, double limit) {
    network_track(&world->railway.network, id)->speed_limit = limit;
    limits_changed(world, id);
}

bool world_set_speed_range(World *world, TrackId id, SpeedRange range, RailError *error) {
    if (!network_set_speed_range(&world->railway.network, id, range, error)) return false;
    limits_changed(world, id);
    return true;
}

/* Lifting part of a track */

static void move_spans_past_gap(Spans *spans, TrackId id, Interval gap, Cut cut) {
    ARRAY_EACH (Span, span, spans) {
        if (span->track != id || span->from + span->to < gap.from + gap.to) continue;
        span->track = cut.after;
        span->from = greater(0, span->from - gap.to);
        span->to = greater(0, span->to - gap.to);
    }
}

static bool reaches_into(const Stop *stop, TrackId id, Interval gap, Cut cut) {
    ARRAY_EACH (const Span, span, &stop->spans) {
        Interval part = span_interval(span);
        bool before = part.to < gap.from + SAME_PLACE && cut.before != NO_ID;
        bool after = part.from > gap.to - SAME_PLACE && cut.after != NO_ID;
        if (span->track == id && !before && !after) return true;
    }
    return false;
}

static void move_stop_past_gap(World *world, StopId stop_id, TrackId id, Interval gap, Cut cut) {
    Stop *stop = stops_get(&world->railway.stops, stop_id);
    move_spans_past_gap(&stop->spans, id, gap, cut);
    stops_relist(&world->railway.stops, stop_id);
    if (stop->track != id || 2 * stop->at < gap.from + gap.to) return;
    stop->track = cut.after;
    stop->at = greater(0, stop->at - gap.to);
    edit_note(world, KIND_STOP, stop_id);
}

/* Holds are filed by distance, so they are made afresh on both parts. */
static void move_trains_past_gap(World *world, const IdList *trains, TrackId id, Interval gap,
                                 Cut cut) {
    Railway *railway = &world->railway;
    ARRAY_EACH (const TrainId, train, trains)
        holds_drop_behind(railway, railway_train(railway, *train), INFINITY);
    holds_forget_track(railway->holds, id);
    ARRAY_EACH (const TrainId, train_id, trains) {
        Train *train = railway_train(railway, *train_id);
        train->path.items[0] = span_clip(&train->path.items[0], train_tail_s(train), INFINITY);
        move_spans_past_gap(&train->path, id, gap, cut);
        train_path_changed(train, railway->revision);
        holds_renew(railway, train);
        train->changed.motion = railway->revision;
        ARRAY_PUSH(&world->edits->to_review, *train_id);
    }
}

static void follow_cut(World *world, TrackId id, Interval gap, Cut cut) {
    Railway *railway = &world->railway;
    IdList stops = {0}, trains = {0}, unsettled = {0};
    ARRAY_EACH (const StopId, stop, stops_on_track(&railway->stops, id)) ARRAY_PUSH(&stops, *stop);
    ARRAY_EACH (const StopId, stop, &stops) {
        stops_unlist(&railway->stops, *stop);
        if (!reaches_into(stops_get(&railway->stops, *stop), id, gap, cut))
            move_stop_past_gap(world, *stop, id, gap, cut);
    }
    ARRAY_EACH (Train, train, &railway->trains) {
        if (train->thing.id == NULL) continue;
        bool uses = false;
        ARRAY_EACH (const Span, span, &train->path) uses |= span->track == id;
        if (uses) ARRAY_PUSH(&trains, train->id);
    }
    repair_paths(world, NULL, &(Closure){id, gap, false}, &unsettled);
    move_trains_past_gap(world, &trains, id, gap, cut);
    ARRAY_EACH (const StopId, stop, &stops) {
        if (stops_get(&railway->stops, *stop)->lifted) repair_drop_stop(world, *stop);
    }
    repair_finish(world, &unsettled);
    ARRAY_FREE(&stops);
    ARRAY_FREE(&trains);
}

bool world_lift_track(World *world, TrackId id, Interval gap, const char *after_id, Cut *cut,
                      RailError *error) {
    Railway *railway = &world->railway;
    double length = network_track(&railway->network, id)->length;
    *cut = (Cut){NO_ID, NO_ID};
    /* A remnant too short to be a track goes with the rest. */
    if (gap.from < MIN_TRACK_LENGTH) gap.from = 0;
    if (gap.to > length - MIN_TRACK_LENGTH) gap.to = length;
    if (gap.from == 0 && gap.to == length) return world_remove_track(world, id, error);
    const Train *in_the_way =
        committed_to(world, id, (Interval){gap.from + SAME_PLACE, gap.to - SAME_PLACE});
    if (in_the_way)
        return fail_occupied(error, in_the_way, "track",
                             "is on that part of the track, or cannot stop short of it");
    repair_review_junctions(world, id);
    if (!network_cut(&railway->network, id, gap, after_id, cut, &world->changes, error)) {
        world->edits->to_review.count = 0;
        return false;
    }
    edit_touch(world);
    follow_cut(world, id, gap, *cut);
    planner_reconsider(world->planner, railway, true);
    return true;
}

/* Settings */

static const Train *first_train_too_near(const Railway *railway) {
    ARRAY_EACH (const Train, train, &railway->trains) {
        if (train->thing.id == NULL) continue;
        HoldQuery committed = {.layer = LAYER_COMMITTED, .self = train->id, .body = true};
        Way path = WAY(&train->path);
        if (holds_near(railway, committed, path, train_tail_s(train), train_braking_s(train))
                ->count > 0)
            return train;
    }
    return NULL;
}

static bool respace(World *world, Settings settings, RailError *error) {
    Railway *railway = &world->railway;
    Settings old = railway->settings;
    if (!network_set_spacing(&railway->network, settings.clearance, settings.headroom, error))
        return false;
    bool tighter = settings.clearance > old.clearance || settings.headroom > old.headroom;
    const Train *too_near = tighter ? first_train_too_near(railway) : NULL;
    if (too_near == NULL) return true;
    network_set_spacing(&railway->network, old.clearance, old.headroom, error);
    return fail_occupied(error, too_near,
                         settings.clearance > old.clearance ? "clearance" : "headroom",
                         "would be too near another, now or before it could stop");
}

bool world_set_settings(World *world, Settings settings, RailError *error) {
    Railway *railway = &world->railway;
    bool respaced = settings.clearance != railway->settings.clearance ||
                    settings.headroom != railway->settings.headroom;
    if (respaced && !respace(world, settings, error)) return false;
    edit_touch(world);
    railway->settings = settings;
    IdList unsettled = {0};
    ARRAY_EACH (Train, train, &railway->trains) {
        if (train->thing.id == NULL) continue;
        ARRAY_PUSH(&world->edits->to_review, train->id);
        if (!respaced) continue;
        if (path_trim(railway, train, train->head_s, UINT32_MAX)) ARRAY_PUSH(&unsettled, train->id);
        planner_request(world->planner, train);
    }
    repair_finish(world, &unsettled);
    planner_reconsider(world->planner, railway, true);
    return true;
}
