/* Commands on whole tracks and on stops. */
#include "core/edit/lineside.h"
#include "core/edit/log.h"
#include "core/edit/repair.h"
#include "core/traffic/bookings.h"

#define WHOLE_TRACK ((Interval){-INFINITY, INFINITY})
#define ON_THE_TRACK "is on that track, or cannot stop short of it"

bool world_lay_track(World *world, const TrackDef *def, TrackId *laid, RailError *error) {
    edit_begin(world);
    if (!network_lay(&world->railway.network, def, laid, error)) return edit_abandon(world);
    ARRAY_PUSH(&world->edits->reshaped_tracks, *laid);
    edit_note(world, KIND_TRACK, *laid);
    world->edits->routes_changed = true;
    return edit_finish(world);
}

bool world_remove_track(World *world, TrackId id, RailError *error) {
    const Train *in_the_way = train_committed_to(world, id, WHOLE_TRACK);
    if (in_the_way) return fail_occupied(error, in_the_way, "track", ON_THE_TRACK);
    const Stops *stops = &world->railway.stops;
    ARRAY_EACH (const StopId, stop, stops_on_track(stops, id)) {
        if (!check_depot_is_empty(world, *stop, "track", error)) return false;
    }
    edit_begin(world);
    while (stops_on_track(stops, id)->count > 0)
        world_remove_stop(world, ARRAY_LAST(stops_on_track(stops, id)), error);
    signals_follow_track(world, id, WHOLE_TRACK, NULL);
    repair_find_trains_at_junctions(world, id, &world->edits->to_review);
    network_remove(&world->railway.network, id);
    ARRAY_PUSH(&world->edits->lifted_tracks, id);
    edit_note(world, KIND_TRACK, id);
    world->edits->routes_changed = true;
    return edit_finish(world);
}

bool world_add_stop(World *world, const StopDef *def, StopId *added, RailError *error) {
    edit_begin(world);
    if (!stops_add(&world->railway.stops, &world->railway.network, def, added, error))
        return edit_abandon(world);
    edit_added(world, KIND_STOP, *added);
    world->edits->routes_changed = true;
    return edit_finish(world);
}

bool world_remove_stop(World *world, StopId id, RailError *error) {
    if (!check_depot_is_empty(world, id, "stop", error)) return false;
    edit_begin(world);
    edit_stop(world, id);
    stops_unlist(&world->railway.stops, id);
    edit_note(world, KIND_STOP, id);
    world->edits->routes_changed = true;
    return edit_finish(world);
}

void world_set_station(World *world, StopId id, const char *station) {
    edit_begin(world);
    edit_stop(world, id);
    stops_set_station(&world->railway.stops, id, station);
    edit_note(world, KIND_STOP, id);
    world->edits->routes_changed = true;
    edit_finish(world);
}

void world_set_stop_limit(World *world, StopId id, bool limited, uint32_t limit) {
    edit_begin(world);
    Stop *stop = edit_stop(world, id);
    /* A change from one number to another alters no route that a train has. */
    world->edits->routes_changed |= limited != stop->limited;
    stop->limited = limited;
    stop->limit = limited ? limit : 0;
    edit_note(world, KIND_STOP, id);
    edit_finish(world);
}

static bool runs_backward_on(const Train *train, TrackId id) {
    Way way = way_between(WAY(&train->route.path), train_tail_s(train), train_braking_s(train));
    for (uint32_t i = 0; i < way.count && train->motion.speed > 0; i++) {
        if (way.items[i].track == id && way.items[i].direction == BACKWARD) return true;
    }
    return false;
}

static bool may_become_one_way(const World *world, TrackId id, RailError *error) {
    IdList trains = {0};
    reservations_on(&world->railway, LAYER_COMMITTED, id, WHOLE_TRACK, &trains);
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
    if (network_track(&world->railway.network, id)->one_way == one_way) return true;
    if (one_way && !may_become_one_way(world, id, error)) return false;
    edit_begin(world);
    network_change_rules(&world->railway.network, id)->one_way = one_way;
    if (one_way) repair_paths(world, &(IdList){&id, 1, 1}, &(Closure){id, WHOLE_TRACK, true});
    edit_note(world, KIND_TRACK, id);
    world->edits->routes_changed = true;
    return edit_finish(world);
}

void world_set_preferred(World *world, TrackId id, Direction preferred) {
    edit_begin(world);
    network_change_rules(&world->railway.network, id)->preferred = preferred;
    edit_note(world, KIND_TRACK, id);
    world->edits->routes_changed = true;
    edit_finish(world);
}

void world_set_classes(World *world, TrackId id, const Classes *classes) {
    edit_begin(world);
    track_set_classes(network_change_rules(&world->railway.network, id), classes);
    if (classes) repair_paths(world, &(IdList){&id, 1, 1}, NULL);
    edit_note(world, KIND_TRACK, id);
    world->edits->routes_changed = true;
    edit_finish(world);
}

static bool finish_change_of_limits(World *world, TrackId id) {
    world->edits->routes_changed |= world->railway.settings.route_by == ROUTE_BY_TIME;
    repair_review_track(world, id, WHOLE_TRACK);
    edit_note(world, KIND_TRACK, id);
    return edit_finish(world);
}

void world_set_speed_limit(World *world, TrackId id, double limit) {
    edit_begin(world);
    network_change_rules(&world->railway.network, id)->speed_limit = limit;
    finish_change_of_limits(world, id);
}

bool world_set_speed_range(World *world, TrackId id, SpeedRange range, RailError *error) {
    edit_begin(world);
    if (!network_set_speed_range(&world->railway.network, id, range, error))
        return edit_abandon(world);
    return finish_change_of_limits(world, id);
}
