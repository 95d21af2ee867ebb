/* Commands on signals and turnouts. */
#include "core/edit/lineside.h"

#include "core/edit/log.h"
#include "core/edit/repair.h"
#include "core/track/locks.h"
#include "core/track/walk.h"
#include "core/traffic/aspects.h"
#include "core/traffic/blades.h"
#include "core/traffic/bookings.h"
#include "core/traffic/claims.h"
#include "core/traffic/forecast.h"
#include "core/traffic/sighting.h"
#include "core/traffic/waiting.h"

/* Signals */

/* For the commit, in which each train that is booked near the signal looks along its way. */
static void charge_for_heeding(World *world, SignalId id) {
    const Railway *railway = &world->railway;
    Place place = signals_get(&railway->signals, id)->place;
    Interval near = {place.at - LONGEST_FOULING, place.at + LONGEST_FOULING};
    IdList trains = {0};
    reservations_on(railway, LAYER_BOOKED, place.track, near, &trains);
    id_list_sort_unique(&trains);
    ARRAY_EACH (const TrainId, train_id, &trains) {
        const Train *train = railway_train(railway, *train_id);
        effort_spend(world_effort(world),
                     1 + (train->route.path.count + train->traffic.bookings.count) / 8);
    }
    ARRAY_FREE(&trains);
}

bool world_add_signal(World *world, const SignalDef *def, SignalId *added, RailError *error) {
    edit_begin(world);
    if (!signals_add(&world->railway.signals, &world->railway.network, def, added, error))
        return edit_abandon(world);
    edit_added(world, KIND_SIGNAL, *added);
    charge_for_heeding(world, *added);
    return edit_finish(world);
}

void world_hold_signal(World *world, SignalId id, bool hold) {
    edit_begin(world);
    edit_signal(world, id)->hold = hold;
    charge_for_heeding(world, id);
    edit_note(world, KIND_SIGNAL, id);
    edit_finish(world);
}

static void remove_signal(World *world, SignalId id) {
    edit_signal(world, id);
    signals_unlist(&world->railway.signals, id);
    edit_note(world, KIND_SIGNAL, id);
}

void world_remove_signal(World *world, SignalId id) {
    edit_begin(world);
    charge_for_heeding(world, id);
    remove_signal(world, id);
    edit_finish(world);
}

static void move_signal(World *world, SignalId id, TrackId track, double at) {
    Signal *signal = edit_signal(world, id);
    signals_unlist(&world->railway.signals, id);
    signal->place.track = track;
    signal->place.at = clamp(at, 0, network_track(&world->railway.network, track)->length);
    signals_relist(&world->railway.signals, id);
    edit_note(world, KIND_SIGNAL, id);
}

void signals_follow_track(World *world, TrackId id, Interval gap, const Cut *cut) {
    IdList signals = {0};
    signals_list_on_track(&world->railway.signals, id, &signals);
    effort_spend(world_effort(world), signals.count / 8);
    ARRAY_EACH (const SignalId, signal, &signals) {
        double at = signals_get(&world->railway.signals, *signal)->place.at;
        if (cut && cut->before != NO_ID && at < gap.from + LENGTH_ROUNDING) {
            if (at > network_track(&world->railway.network, id)->length)
                move_signal(world, *signal, id, at);
        } else if (cut && cut->after != NO_ID && at > gap.to - LENGTH_ROUNDING) {
            move_signal(world, *signal, cut->after, at - gap.to);
        } else {
            remove_signal(world, *signal);
        }
    }
    ARRAY_FREE(&signals);
}

/* Locks */

static bool may_close(const World *world, const Legs *side, const Leg *kept, RailError *error) {
    for (uint32_t i = 0; kept && i < side->count; i++) {
        const Leg *leg = &side->items[i];
        if (leg == kept || leg_is_closed(side, leg)) continue;
        const Train *train = train_committed_to(world, leg->track, leg_mouth(leg));
        if (train)
            return fail_occupied(error, train, "lock",
                                 "is on a leg that this would close, or cannot stop short of it");
    }
    return true;
}

bool world_lock_junction(World *world, JunctionId id, const Leg *const legs[2], RailError *error) {
    const Legs *sides = network_junction(&world->railway.network, id)->sides;
    if (!may_close(world, &sides[0], legs[0], error) ||
        !may_close(world, &sides[1], legs[1], error))
        return false;
    edit_begin(world);
    network_lock(&world->railway.network, id, legs);
    for (const Legs *side = sides; side < sides + 2; side++) {
        ARRAY_EACH (const Leg, leg, side) {
            TrackId track = leg->track;
            if (leg_is_closed(side, leg))
                repair_paths(world, &(IdList){&track, 1, 1},
                             &(Closure){track, leg_mouth(leg), false});
        }
    }
    edit_note(world, KIND_JUNCTION, id);
    world->edits->routes_changed = true;
    return edit_finish(world);
}

/* The commit */

/* A train's bookings were cut into blocks by the signals that there were. `old_block` is set if the
 * block before the signal has changed too. */
static void heed_signal(World *world, Train *train, Place place, bool old_block) {
    Railway *railway = &world->railway;
    Way ahead = way_between(WAY(&train->route.path), train_braking_s(train) - 1, INFINITY);
    ARRAY_EACH (const Span, span, &ahead) {
        double offset = span_offset_of(span, place), s = span->start_s + offset;
        if (offset < 0 || s < train_braking_s(train) - SAME_PLACE) continue;
        if (old_block) s = lesser(s - 2 * stand_off(&railway->network), train->traffic.booked_s);
        uint32_t index = train_booking_to(train, s + (old_block ? -SAME_PLACE : SAME_PLACE));
        if (index < train->traffic.bookings.count)
            bookings_cancel(
                railway, train,
                greater(train_braking_s(train), train->traffic.bookings.items[index].from_s));
        break;
    }
}

/* Trains that are booked to the last berth before it, or nearer. */
static void find_trains_near(const Railway *railway, Place place, Contacts *near) {
    Stride behind =
        stride_from(&railway->network, (Place){place.track, opposite(place.direction), place.at});
    double from = place.at - place.direction * lesser(span_length(&behind.span), LONGEST_FOULING);
    Span span = {place.track, place.direction, from - place.direction * 2 * SAME_PLACE, place.at,
                 0};
    ReservationQuery booked = {.layer = LAYER_BOOKED, .self = NO_ID, .body = true};
    near->count = 0;
    reservations_near(railway, booked, (Way){&span, 1}, 0, span_end_s(&span), near);
}

static void tell_of_signal(World *world, const SavedSignal *saved, Contacts *near, IdList *told) {
    Railway *railway = &world->railway;
    const Signal *signal = signals_get(&railway->signals, saved->id);
    bool removed = signal->thing.id == NULL, added = saved->signal.thing.id == NULL;
    Place place = removed ? saved->signal.place : signal->place;
    if (removed && (added || world_thing(world, KIND_TRACK, place.track) == NULL)) return;
    place.at = lesser(place.at, network_track(&railway->network, place.track)->length);
    find_trains_near(railway, place, near);
    ARRAY_EACH (const Contact, contact, near) {
        Train *train = railway_train(railway, contact->train);
        if (added || removed || (signal->hold && !saved->signal.hold))
            heed_signal(world, train, place, added || removed);
        ARRAY_PUSH(told, train->id);
        train_ask_again(train);
        waiters_wake(railway, train->id);
        train_refresh_status(railway, world->planner, train);
    }
}

void lineside_release_signals(World *world) {
    Signals *signals = &world->railway.signals;
    ARRAY_EACH (const SavedSignal, saved, &world->edits->signals) {
        if (!signals_get(signals, saved->id)->lifted) continue;
        Text *name = text_share(signals_get(signals, saved->id)->thing.id);
        ARRAY_PUSH(&world->changes, (Change){KIND_SIGNAL, saved->id, name, .removed = true});
        signals_release(signals, saved->id);
    }
}

static void align_blades_under(Railway *railway, const IdList *trains) {
    ARRAY_EACH (const TrainId, id, trains) {
        const Train *train = railway_train(railway, *id);
        if (train->thing.id && !train_is_stored(train)) blades_align(railway, train);
    }
}

void lineside_tell_trains(World *world, uint32_t first_change) {
    Railway *railway = &world->railway;
    Contacts near = {0};
    IdList told = {0};
    ARRAY_EACH (const SavedSignal, saved, &world->edits->signals)
        tell_of_signal(world, saved, &near, &told);
    ARRAY_FREE(&near);
    for (uint32_t i = first_change; i < world->changes.count; i++) {
        const Change *change = &world->changes.items[i];
        if (change->kind == KIND_JUNCTION) blades_follow_edit(railway, change->id, change->removed);
    }
    align_blades_under(railway, &world->edits->to_review);
    align_blades_under(railway, &world->edits->unsettled);
    ARRAY_EACH (const SavedTrain, saved, &world->edits->trains) ARRAY_PUSH(&told, saved->id);
    id_list_sort_unique(&told);
    aspects_renew(railway, &told);
    ARRAY_FREE(&told);
}
