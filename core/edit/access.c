/* Edits of who owns what, and of whose trains may use it. */
#include "core/edit/log.h"
#include "core/edit/repair.h"

static void keep_off_closed_track(World *world, const Train *train) {
    const Text *owner = train->thing.owner;
    if (owner == NULL) return;
    Way ahead = way_between(WAY(&train->route.path), train_braking_s(train), INFINITY);
    effort_spend(world_effort(world), ahead.count / 4);
    ARRAY_EACH (const Span, span, &ahead) {
        if (world_track_is_open_to(world, span->track, owner->chars)) continue;
        repair_path(world, train->id, &(Closure){.track = span->track, {-INFINITY, INFINITY}});
        return;
    }
}

void repair_access(World *world) {
    world->edits->routes_changed = true;
    effort_spend(world_effort(world), world->railway.trains.count);
    ARRAY_EACH (const Train, train, &world->railway.trains) keep_off_closed_track(world, train);
}

static bool access_is_by_owner(const World *world) {
    return world->railway.settings.access == ACCESS_OWNER;
}

void world_set_guests(World *world, const char *host, const char *const *guests, uint32_t count) {
    edit_begin(world);
    GuestList list = guest_list_make(host, guests, count);
    guests_swap(&world->railway.guests, &list);
    ARRAY_PUSH(&world->edits->guest_lists, list);
    effort_spend_moving(world_effort(world), world->railway.guests.count * sizeof list);
    if (access_is_by_owner(world)) repair_access(world);
    edit_finish(world);
}

static void follow_new_owner(World *world, Kind kind, uint32_t id) {
    world->edits->routes_changed = true;
    if (kind == KIND_TRAIN) keep_off_closed_track(world, railway_train(&world->railway, id));
    if (kind != KIND_TRACK) return;
    IdList trains = {0};
    path_index_find(&world->railway.paths, &(IdList){&id, 1, 1}, &trains);
    ARRAY_EACH (const TrainId, train, &trains) {
        if (world_thing(world, KIND_TRAIN, *train))
            keep_off_closed_track(world, railway_train(&world->railway, *train));
    }
    ARRAY_FREE(&trains);
}

void world_set_owner(World *world, Kind kind, uint32_t id, const char *owner) {
    edit_begin(world);
    text_replace(&edit_label(world, kind, id)->owner, text_new(owner));
    edit_note(world, kind, id);
    if (access_is_by_owner(world)) follow_new_owner(world, kind, id);
    edit_finish(world);
}
