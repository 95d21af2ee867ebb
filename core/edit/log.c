#include "core/edit/log.h"

#include <stdio.h>

#include "core/base/assert.h"

/* To copy a thing, or to put it back, besides what grows with its parts. */
enum { STEPS_FOR_A_TRAIN = 20, STEPS_FOR_A_SIGNAL = 8 };

void edit_log_free(EditLog *log) {
    ARRAY_EACH (SavedTrain, saved, &log->trains) {
        train_free(&saved->train);
        thing_free(&saved->train.thing);
    }
    ARRAY_EACH (SavedStop, saved, &log->stops) stop_free(&saved->stop);
    ARRAY_EACH (SavedSignal, saved, &log->signals) thing_free(&saved->signal.thing);
    ARRAY_EACH (SavedLabel, saved, &log->labels) thing_free(&saved->thing);
    ARRAY_EACH (RemovedTrain, removed, &log->removed_trains) text_release(removed->name);
    ARRAY_EACH (Event, event, &log->events) event_free(event);
    ARRAY_FREE(&log->events);
    ARRAY_EACH (GuestList, list, &log->guest_lists) guest_list_free(list);
    ARRAY_FREE(&log->guest_lists);
    table_free(&log->saved);
    ARRAY_FREE(&log->trains);
    ARRAY_FREE(&log->stops);
    ARRAY_FREE(&log->signals);
    ARRAY_FREE(&log->labels);
    ARRAY_FREE(&log->reshaped_tracks);
    ARRAY_FREE(&log->touches);
    ARRAY_FREE(&log->removed_trains);
    ARRAY_FREE(&log->lifted_tracks);
    ARRAY_FREE(&log->follow_ups);
    ARRAY_FREE(&log->unsettled);
    ARRAY_FREE(&log->to_review);
    *log = (EditLog){0};
}

void world_begin(World *world) {
    EditLog *log = world->edits;
    Railway *railway = &world->railway;
    ASSERT(log->depth == 0);
    log->depth = 1;
    railway->network.effort = ENDLESS_EFFORT;
    log->start.network = network_savepoint(&railway->network);
    log->start.stop_serial = railway->stops.registry.next_serial;
    log->start.signal_serial = railway->signals.registry.next_serial;
    log->start.train_serial = railway->train_registry.next_serial;
    log->start.revision = railway->revision++;
    log->start.last_event = railway->events.last_seq;
    log->start.settings = railway->settings;
}

Effort *world_effort(World *world) {
    return &world->railway.network.effort;
}

const Touches *world_touches(const World *world) {
    return &world->edits->touches;
}

void edit_begin(World *world) {
    if (world->edits->depth == 0) {
        world_begin(world);
    } else {
        world->edits->depth++;
    }
}

static void end_edit(World *world, void (*end_transaction)(World *)) {
    if (world->edits->depth == 1) {
        end_transaction(world);
    } else {
        world->edits->depth--;
    }
}

bool edit_finish(World *world) {
    EditLog *log = world->edits;
    log->changed = true;
    effort_spend(world_effort(world), log->to_review.count - log->reviews_charged);
    log->reviews_charged = log->to_review.count;
    end_edit(world, world_commit);
    return true;
}

bool edit_abandon(World *world) {
    end_edit(world, world_roll_back);
    return false;
}

/* True the first time that it is asked about a thing. The commit, at depth 0, needs no copies. */
static bool needs_saving(EditLog *log, Kind kind, uint32_t id) {
    if (log->depth == 0) return false;
    uint32_t *seen = table_slot(&log->saved, thing_key(kind, id));
    bool first = *seen == NO_ID;
    *seen = id;
    return first;
}

Train *edit_train(World *world, TrainId id) {
    Train *train = railway_train(&world->railway, id);
    ASSERT(train->thing.id != NULL);
    const Cars *cars = &train->stock.consist.cars;
    uint32_t parts = cars->count + cars_force_points(cars->items, cars->count) +
                     train->orders.schedule.orders.count;
    effort_spend(world_effort(world), STEPS_FOR_A_TRAIN + train->route.path.count + parts / 8);
    record_cache_forget(&world->railway.saved_trains, id);
    if (needs_saving(world->edits, KIND_TRAIN, id))
        ARRAY_PUSH(&world->edits->trains, (SavedTrain){id, train_copy(train)});
    return train;
}

Stop *edit_stop(World *world, StopId id) {
    Stop *stop = stops_get(&world->railway.stops, id);
    ASSERT(stop->thing.id != NULL && !stop->lifted);
    effort_spend(world_effort(world), stop->spans.count);
    if (needs_saving(world->edits, KIND_STOP, id))
        ARRAY_PUSH(&world->edits->stops, (SavedStop){id, stop_copy(stop)});
    return stop;
}

Signal *edit_signal(World *world, SignalId id) {
    Signal *signal = signals_get(&world->railway.signals, id);
    ASSERT(signal->thing.id != NULL && !signal->lifted);
    effort_spend(world_effort(world), STEPS_FOR_A_SIGNAL);
    if (needs_saving(world->edits, KIND_SIGNAL, id)) {
        ARRAY_PUSH(&world->edits->signals, (SavedSignal){id, *signal});
        ARRAY_LAST(&world->edits->signals).signal.thing = thing_copy(&signal->thing);
    }
    return signal;
}

Thing *edit_label(World *world, Kind kind, uint32_t id) {
    if (kind == KIND_TRAIN) return &edit_train(world, id)->thing;
    if (kind == KIND_STOP) return &edit_stop(world, id)->thing;
    if (kind == KIND_SIGNAL) return &edit_signal(world, id)->thing;
    Thing *thing = railway_thing(&world->railway, kind, id);
    network_forget_saved(&world->railway.network, kind, id);
    if (needs_saving(world->edits, kind, id))
        ARRAY_PUSH(&world->edits->labels, (SavedLabel){kind, id, thing_copy(thing)});
    return thing;
}

void edit_added(World *world, Kind kind, uint32_t id) {
    bool fresh_slot = needs_saving(world->edits, kind, id);
    ASSERT(fresh_slot);
    if (kind == KIND_TRAIN) {
        ARRAY_PUSH(&world->edits->trains, (SavedTrain){.id = id});
    } else if (kind == KIND_SIGNAL) {
        ARRAY_PUSH(&world->edits->signals, (SavedSignal){.id = id});
    } else {
        ARRAY_PUSH(&world->edits->stops, (SavedStop){.id = id});
    }
    edit_note(world, kind, id);
}

void edit_note(World *world, Kind kind, uint32_t id) {
    network_forget_saved(&world->railway.network, kind, id);
    ARRAY_PUSH(&world->edits->touches, (Touch){kind, id, false});
}

void edit_report(World *world, EventType type, const Train *train, Text *other) {
    ARRAY_PUSH(&world->edits->events, railway_event(&world->railway, type, train, other));
}

void edit_on_commit(World *world, TrainId id, FollowUp *run) {
    ARRAY_PUSH(&world->edits->follow_ups, (PendingFollowUp){id, run});
}

bool fail_occupied(RailError *error, const Train *train, const char *path, const char *what) {
    rail_describe(error, RAIL_OCCUPIED, path, "train \"%s\" %s", train->thing.id->chars, what);
    snprintf(error->train, sizeof error->train, "%s", train->thing.id->chars);
    return false;
}
