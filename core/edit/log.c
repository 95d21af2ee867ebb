#include "core/edit/log.h"

#include <stdio.h>

#include "core/base/limits.h"
#include "core/edit/repair.h"
#include "core/traffic/bookings.h"

void edit_log_free(EditLog *log) {
    ARRAY_FREE(&log->edits);
    ARRAY_FREE(&log->open);
    ARRAY_FREE(&log->to_review);
}

void edit_touch(World *world) {
    world->railway.revision++;
    world->still = false;
}

void edit_note(World *world, Kind kind, uint32_t id) {
    ARRAY_PUSH(&world->changes,
               (Change){kind, id, text_share(railway_thing(&world->railway, kind, id)->id), false});
    if (kind != KIND_TRAIN) return;
    Train *train = railway_train(&world->railway, id);
    train->changed.definition = train->changed.status = train->changed.motion =
        railway_stamp(&world->railway, train);
}

bool fail_occupied(RailError *error, const Train *train, const char *path, const char *what) {
    rail_describe(error, RAIL_OCCUPIED, path, "train \"%s\" %s", train->thing.id->chars, what);
    snprintf(error->train, sizeof error->train, "%s", train->thing.id->chars);
    return false;
}

void world_begin(World *world) {
    const Railway *railway = &world->railway;
    ARRAY_PUSH(&world->edits->open,
               (Savepoint){world->edits->edits.count, network_savepoint(&railway->network),
                           railway->stops.registry.next_serial,
                           railway->train_registry.next_serial});
}

static void undo(Railway *railway, Edit edit) {
    switch (edit.kind) {
    case LAID_TRACK: reservations_forget_track(railway->reservations, edit.id); break;
    case LIFTED_TRACK: break;
    case ADDED_STOP:
        stops_unlist(&railway->stops, edit.id);
        stops_release(&railway->stops, edit.id);
        break;
    case LIFTED_STOP: stops_relist(&railway->stops, edit.id); break;
    case ADDED_TRAIN: railway_discard_train(railway, edit.id); break;
    }
}

void world_roll_back(World *world) {
    EditLog *log = world->edits;
    Railway *railway = &world->railway;
    Savepoint savepoint = log->open.items[--log->open.count];
    while (log->edits.count > savepoint.logged) undo(railway, log->edits.items[--log->edits.count]);
    network_roll_back(&railway->network, savepoint.network);
    railway->stops.registry.next_serial = savepoint.stop_serial;
    railway->train_registry.next_serial = savepoint.train_serial;
    if (log->open.count == 0) log->to_review.count = 0;
}

/* Cuts every path that uses lifted track or leads to a lifted stop. */
static void cut_broken_paths(World *world, IdList *unsettled) {
    IdList keys = {0};
    ARRAY_EACH (const Edit, edit, &world->edits->edits) {
        if (edit->kind == LIFTED_TRACK) ARRAY_PUSH(&keys, edit->id);
        if (edit->kind != LIFTED_STOP) continue;
        ARRAY_PUSH(&keys, stops_get(&world->railway.stops, edit->id)->track);
        ARRAY_PUSH(&keys, path_key_of_stop(edit->id));
    }
    if (keys.count > 0) repair_paths(world, &keys, NULL, unsettled);
    ARRAY_FREE(&keys);
}

static void commit_edit(World *world, Edit edit, IdList *unsettled) {
    Railway *railway = &world->railway;
    switch (edit.kind) {
    case LAID_TRACK: break;
    case LIFTED_TRACK: reservations_forget_track(railway->reservations, edit.id); break;
    case ADDED_STOP:
        if (!stops_get(&railway->stops, edit.id)->lifted) edit_note(world, KIND_STOP, edit.id);
        break;
    case LIFTED_STOP: repair_drop_stop(world, edit.id); break;
    case ADDED_TRAIN:
        railway->longest_train =
            greater(railway->longest_train, railway_train(railway, edit.id)->stock.consist.length);
        edit_note(world, KIND_TRAIN, edit.id);
        ARRAY_PUSH(unsettled, edit.id);
        break;
    }
}

void world_commit(World *world) {
    EditLog *log = world->edits;
    Railway *railway = &world->railway;
    if (--log->open.count > 0 || log->edits.count == 0) return;
    edit_touch(world);
    IdList unsettled = {0};
    cut_broken_paths(world, &unsettled);
    uint32_t first_change = world->changes.count;
    network_commit(&railway->network, &world->changes);
    landmarks_follow(&railway->landmarks, &railway->network, &world->changes, first_change);
    bool routes_changed = false;
    ARRAY_EACH (const Edit, edit, &log->edits) {
        commit_edit(world, *edit, &unsettled);
        routes_changed |= edit->kind != ADDED_TRAIN;
    }
    log->edits.count = 0;
    repair_review_changes(world, first_change);
    repair_finish(world, &unsettled);
    planner_reconsider(world->planner, railway, routes_changed);
}

bool edit_finish(World *world, bool succeeded) {
    (succeeded ? world_commit : world_roll_back)(world);
    return succeeded;
}

void world_make_up_group_id(World *world, char *id) {
    registry_make_up_id(&world->railway.network.track_registry, "tiles", id, MAX_ID_BYTES + 1);
}

void world_set_meta(World *world, Kind kind, uint32_t id, const char *meta) {
    edit_touch(world);
    text_replace(&railway_thing(&world->railway, kind, id)->meta, text_new(meta));
    edit_note(world, kind, id);
}
