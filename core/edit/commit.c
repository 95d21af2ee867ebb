/* Makes a transaction final, and tells the planner, the dispatcher and readers of it. */
#include "core/base/assert.h"
#include "core/edit/lineside.h"
#include "core/edit/log.h"
#include "core/edit/repair.h"
#include "core/traffic/contacts.h"

static void release_removed_trains(World *world) {
    Railway *railway = &world->railway;
    EditLog *log = world->edits;
    ARRAY_EACH (const RemovedTrain, removed, &log->removed_trains) {
        Text *name = removed->name;
        ARRAY_PUSH(&world->changes, (Change){KIND_TRAIN, removed->id, name, .removed = true});
        registry_release(&railway->train_registry, &railway_train(railway, removed->id)->thing,
                         removed->id);
    }
    ARRAY_EACH (const Event, event, &log->events) events_add(&railway->events, *event);
    log->events.count = 0;
    if (log->removed_trains.count > 0) repair_forget_removed_trains(world);
    log->removed_trains.count = 0;
}

/* Cuts every path that uses lifted track or leads to a lifted stop. */
static void cut_broken_paths(World *world) {
    IdList keys = world->edits->lifted_tracks;
    ARRAY_UNSHARE(&keys);
    ARRAY_EACH (const SavedStop, saved, &world->edits->stops) {
        const Stop *stop = stops_get(&world->railway.stops, saved->id);
        if (!stop->lifted) continue;
        ARRAY_PUSH(&keys, stop->track);
        ARRAY_PUSH(&keys, path_key_of_stop(saved->id));
    }
    id_list_sort_unique(&keys);
    if (keys.count > 0) repair_paths(world, &keys, NULL);
    ARRAY_FREE(&keys);
}

/* A train next to a lifted track may still have a sliver of it reserved. */
static void release_lifted_tracks(Railway *railway, EditLog *log) {
    if (log->lifted_tracks.count == 0) return;
    id_list_sort_unique(&log->to_review);
    ARRAY_EACH (const TrainId, id, &log->to_review) {
        Train *train = railway_train(railway, *id);
        if (train->thing.id) reservations_renew(railway, train);
    }
    ARRAY_EACH (const TrackId, id, &log->lifted_tracks)
        reservations_forget_track(railway->reservations, *id);
}

static void free_places_at_lifted_stops(World *world) {
    Railway *railway = &world->railway;
    bool taken = false;
    ARRAY_EACH (const SavedStop, saved, &world->edits->stops)
        taken |= stops_get(&railway->stops, saved->id)->lifted &&
                 railway_stop_use(railway, saved->id).bound > 0;
    for (TrainId id = 0; taken && id < railway->trains.count; id++) {
        Train *train = railway_train(railway, id);
        if (train->thing.id && train->route.destination != NO_ID &&
            stops_get(&railway->stops, train->route.destination)->lifted)
            railway_set_destination(railway, train, NO_ID);
    }
}

static void release_lifted_stops(World *world) {
    Stops *stops = &world->railway.stops;
    ARRAY_EACH (const SavedStop, saved, &world->edits->stops) {
        if (!stops_get(stops, saved->id)->lifted) continue;
        Text *name = text_share(stops_get(stops, saved->id)->thing.id);
        ARRAY_PUSH(&world->changes, (Change){KIND_STOP, saved->id, name, .removed = true});
        stops_release(stops, saved->id);
    }
}

/* Adds each living thing that was touched to the changes from `first` on, unless it is there. */
static void list_touches(World *world, uint32_t first) {
    Changes *changes = &world->changes;
    Table listed = {0};
    for (uint32_t i = first; i < changes->count; i++)
        *table_slot(&listed, thing_key(changes->items[i].kind, changes->items[i].id)) = i;
    ARRAY_EACH (const Touch, touch, &world->edits->touches) {
        const Thing *thing = world_thing(world, touch->kind, touch->id);
        if (thing == NULL) continue;
        uint32_t *index = table_slot(&listed, thing_key(touch->kind, touch->id));
        if (*index == NO_ID) {
            *index = changes->count;
            ARRAY_PUSH(changes, (Change){touch->kind, touch->id, .name = text_share(thing->id)});
        }
        changes->items[*index].meta_replaced |= touch->meta_replaced;
        if (touch->kind != KIND_TRAIN) continue;
        Train *train = railway_train(&world->railway, touch->id);
        train->changed.definition = train->changed.status = train->changed.placement =
            railway_stamp(&world->railway, train);
    }
    table_free(&listed);
}

static void run_follow_ups(World *world) {
    for (uint32_t i = 0; i < world->edits->follow_ups.count; i++) {
        PendingFollowUp follow_up = world->edits->follow_ups.items[i];
        Train *train = railway_train(&world->railway, follow_up.train);
        if (train->thing.id) follow_up.run(world, train);
    }
}

void world_commit(World *world) {
    EditLog *log = world->edits;
    Railway *railway = &world->railway;
    ASSERT(log->depth == 1);
    log->depth = 0;
    if (log->changed) world->still = false;

    cut_broken_paths(world);
    ARRAY_EACH (const SavedTrain, saved, &log->trains)
        planner_interrupt(world->planner, railway, saved->id);
    uint32_t first_change = world->changes.count;
    network_commit(&railway->network, &world->changes);
    release_lifted_tracks(railway, log);
    free_places_at_lifted_stops(world);
    release_lifted_stops(world);
    lineside_release_signals(world);
    release_removed_trains(world);
    list_touches(world, first_change);
    if (log->routes_changed)
        landmarks_follow(&railway->landmarks, &railway->network, &world->changes, first_change);
    repair_review_changes(world, first_change);
    repair_finish(world);
    run_follow_ups(world);
    lineside_tell_trains(world, first_change);
    world_list_lineside_changes(world);
    if (log->routes_changed) planner_reconsider(world->planner, railway, true);
    if (log->routes_changed || log->stops.count > 0) railway->places_shared_out = false;
    edit_log_free(log);
}
