/* Puts back all that a transaction has changed. */
#include "core/base/assert.h"
#include "core/edit/log.h"
#include "core/edit/repair.h"
#include "core/traffic/contacts.h"

static void restore_labels(Railway *railway, EditLog *log) {
    ARRAY_EACH (SavedLabel, saved, &log->labels) {
        Thing *thing = railway_thing(railway, saved->kind, saved->id), changed = *thing;
        *thing = saved->thing;
        saved->thing = changed;
    }
}

/* All names are freed before any is taken again, since one may have passed to another stop. */
static void restore_stops(Stops *stops, EditLog *log) {
    ARRAY_EACH (const SavedStop, saved, &log->stops) {
        if (!stops_get(stops, saved->id)->lifted) stops_unlist(stops, saved->id);
    }
    ARRAY_EACH (SavedStop, saved, &log->stops) {
        if (saved->stop.thing.id == NULL) {
            stops_release(stops, saved->id);
            continue;
        }
        stop_free(stops_get(stops, saved->id));
        *stops_get(stops, saved->id) = saved->stop;
        stops_relist(stops, saved->id);
    }
    log->stops.count = 0;
}

static void restore_signals(Signals *signals, EditLog *log) {
    ARRAY_EACH (const SavedSignal, saved, &log->signals) {
        if (!signals_get(signals, saved->id)->lifted) signals_unlist(signals, saved->id);
    }
    ARRAY_EACH (SavedSignal, saved, &log->signals) {
        if (saved->signal.thing.id == NULL) {
            signals_release(signals, saved->id);
            continue;
        }
        thing_free(&signals_get(signals, saved->id)->thing);
        *signals_get(signals, saved->id) = saved->signal;
        signals_relist(signals, saved->id);
    }
    log->signals.count = 0;
    signals->registry.next_serial = log->start.signal_serial;
}

/* Newest first, so that a table which grew shrinks again. */
static void discard_changed_trains(Railway *railway, const EditLog *log) {
    for (uint32_t i = log->trains.count; i-- > 0;) {
        const SavedTrain *saved = &log->trains.items[i];
        Train *train = railway_train(railway, saved->id);
        if (train->thing.id) railway_discard_train(railway, train);
        if (saved->train.thing.id == NULL) registry_take_back(&railway->train_registry, saved->id);
    }
    railway->trains.count = railway->train_registry.slot_count;
}

static void restore_trains(Railway *railway, EditLog *log) {
    ARRAY_EACH (const SavedTrain, saved, &log->trains) {
        if (saved->train.thing.id) railway_restore_train(railway, &saved->train);
    }
    log->trains.count = 0;
}

void world_roll_back(World *world) {
    EditLog *log = world->edits;
    Railway *railway = &world->railway;
    ASSERT(log->depth == 1 && railway->events.last_seq == log->start.last_event);
    restore_labels(railway, log);
    for (uint32_t i = log->guest_lists.count; i-- > 0;)
        guests_swap(&railway->guests, &log->guest_lists.items[i]);
    restore_stops(&railway->stops, log);
    restore_signals(&railway->signals, log);
    /* Reservations are filed by the lengths of tracks, so trains are off while those change. */
    discard_changed_trains(railway, log);
    ARRAY_EACH (const TrackId, id, &log->reshaped_tracks)
        reservations_forget_track(railway->reservations, *id);
    network_roll_back(&railway->network, log->start.network);
    railway->settings = log->start.settings;
    restore_trains(railway, log);
    railway->stops.registry.next_serial = log->start.stop_serial;
    railway->train_registry.next_serial = log->start.train_serial;
    railway->revision = log->start.revision;
    edit_log_free(log);
}
