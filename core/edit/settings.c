/* Changes the world's settings. */
#include "core/edit/log.h"
#include "core/edit/repair.h"
#include "core/route/couplers.h"
#include "core/traffic/bookings.h"

/* Trains that are within the present clearance have been uncoupled, or are coupling. */
static bool is_too_near(const Railway *railway, const Train *train, double old_clearance,
                        Contacts *near) {
    const Network *network = &railway->network;
    ReservationQuery committed = {.layer = LAYER_COMMITTED, .self = train->id, .body = true};
    near->count = 0;
    reservations_near(railway, committed, WAY(&train->route.path), train_tail_s(train),
                      train_braking_s(train), near);
    ARRAY_EACH (const Contact, contact, near) {
        const Train *other = railway_train(railway, contact->train);
        double range = old_clearance - 2 * LENGTH_ROUNDING;
        if (!approach_from(network, NULL, train, END_HEAD, other, range, NULL) &&
            !approach_from(network, NULL, train, END_TAIL, other, range, NULL))
            return true;
    }
    return false;
}

static const Train *first_train_too_near(const Railway *railway, double old_clearance) {
    Contacts near = {0};
    const Train *first = NULL;
    ARRAY_EACH (const Train, train, &railway->trains) {
        if (!first && train->thing.id && !train_is_stored(train) &&
            is_too_near(railway, train, old_clearance, &near))
            first = train;
    }
    ARRAY_FREE(&near);
    return first;
}

static bool respace(World *world, Settings settings, RailError *error) {
    Railway *railway = &world->railway;
    Settings old = railway->settings;
    NetworkSavepoint before = network_savepoint(&railway->network);
    if (!network_set_spacing(&railway->network, settings.clearance, settings.headroom, error))
        return false;
    bool tighter = settings.clearance > old.clearance || settings.headroom > old.headroom;
    const Train *too_near = tighter ? first_train_too_near(railway, old.clearance) : NULL;
    if (too_near == NULL) return true;
    network_roll_back(&railway->network, before);
    return fail_occupied(error, too_near,
                         settings.clearance > old.clearance ? "clearance" : "headroom",
                         "would be too near another, now or before it could stop");
}

bool world_set_settings(World *world, Settings settings, RailError *error) {
    Railway *railway = &world->railway;
    bool respaced = settings.clearance != railway->settings.clearance ||
                    settings.headroom != railway->settings.headroom;
    edit_begin(world);
    if (respaced && !respace(world, settings, error)) return edit_abandon(world);
    bool closes = settings.access == ACCESS_OWNER && railway->settings.access != ACCESS_OWNER;
    railway->settings = settings;
    railway_wake_all(railway);
    if (closes) repair_access(world);
    ARRAY_EACH (Train, train, &railway->trains) {
        if (train->thing.id == NULL) continue;
        ARRAY_PUSH(&world->edits->to_review, train->id);
        if (!respaced) continue;
        repair_trim_path(world, edit_train(world, train->id), train->motion.head_s, UINT32_MAX);
        edit_on_commit(world, train->id, repair_replan);
    }
    world->edits->routes_changed = true;
    return edit_finish(world);
}
