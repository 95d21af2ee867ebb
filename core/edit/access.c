/* Edits of who owns what, and of whose trains may use it. */
#include "core/edit/log.h"
#include "core/edit/repair.h"

void repair_access(World *world) {
    world->edits->routes_changed = true;
    effort_spend(world_effort(world), world->railway.trains.count);
    ARRAY_EACH (const Train, train, &world->railway.trains) {
        if (train->thing.owner) repair_path(world, train->id, NULL);
    }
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

void world_set_owner(World *world, Kind kind, uint32_t id, const char *owner) {
    edit_begin(world);
    Thing *thing = edit_label(world, kind, id);
    /* A stop is filed under its owner too. */
    if (kind == KIND_STOP) stops_unlist(&world->railway.stops, id);
    text_replace(&thing->owner, text_new(owner));
    if (kind == KIND_STOP) stops_relist(&world->railway.stops, id);
    edit_note(world, kind, id);
    if (access_is_by_owner(world)) {
        world->edits->routes_changed = true;
        if (kind == KIND_TRAIN) repair_path(world, id, NULL);
        if (kind == KIND_TRACK) repair_paths(world, &(IdList){&id, 1, 1}, NULL);
    }
    edit_finish(world);
}
