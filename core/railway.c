#include "core/railway.h"

Thing *railway_thing(const Railway *railway, Kind kind, uint32_t slot) {
    switch (kind) {
    case KIND_TRACK: return &network_track(&railway->network, slot)->thing;
    case KIND_JUNCTION: return &network_junction(&railway->network, slot)->thing;
    case KIND_STOP: return &stops_get(&railway->stops, slot)->thing;
    case KIND_SIGNAL: return &signals_get(&railway->signals, slot)->thing;
    default: return &railway_train(railway, slot)->thing;
    }
}

void railway_make_slot(Railway *railway, TrainId id) {
    ARRAY_RESERVE(&railway->trains, id + 1);
    ARRAY_RESERVE(&railway->cruising, id + 1);
    ARRAY_RESERVE(&railway->alarms, id + 1);
    railway->alarms.items[id] = railway->next_alarm = 0;
    if (railway->trains.count <= id) railway->trains.count = id + 1;
}

void railway_wake_all(Railway *railway) {
    for (TrainId id = 0; id < railway->trains.count; id++) railway->alarms.items[id] = 0;
    railway->next_alarm = 0;
}

static StopUse *use_of(Railway *railway, StopId id) {
    ARRAY_RESERVE(&railway->stop_uses, (size_t)id + 1);
    railway->stop_uses.count = railway->stop_uses.capacity;
    return &railway->stop_uses.items[id];
}

void railway_count_train(Railway *railway, const Train *train, int change) {
    StopId destination = train->route.destination;
    if (destination != NO_ID) use_of(railway, destination)->bound += (uint32_t)change;
    if (train->route.awaits_place ||
        (destination != NO_ID && stops_get(&railway->stops, destination)->limited))
        railway->places_shared_out = false;
    if (!train_is_stored(train)) return;
    use_of(railway, train->orders.depot)->stored += (uint32_t)change;
    railway->stored_count += (uint32_t)change;
}

void railway_set_destination(Railway *railway, Train *train, StopId stop) {
    if (train->route.destination == stop) return;
    railway_count_train(railway, train, -1);
    train->route.destination = stop;
    if (train_is_stored(train)) railway_wake(railway, train);
    if (stop != NO_ID && train->route.awaits_place) {
        train->route.awaits_place = false;
        train->changed.status = railway_stamp(railway, train);
    }
    railway_count_train(railway, train, 1);
}

void railway_follow_destination(Railway *railway, Train *train) {
    if (train->orders.call != CALL_NONE) return;
    ARRAY_EACH (const Cue, cue, &train->route.cues) {
        if (cue->kind != CUE_HALT) continue;
        railway_set_destination(railway, train, cue->stop);
        return;
    }
}

static bool path_has_any(const Train *train, const IdList *keys) {
    ARRAY_EACH (const Span, span, &train->route.path) {
        if (id_list_has(keys, span->track)) return true;
    }
    ARRAY_EACH (const Cue, cue, &train->route.cues) {
        if (cue->stop != NO_ID && id_list_has(keys, path_key_of_stop(cue->stop))) return true;
    }
    return false;
}

void railway_find_paths(const Railway *railway, const IdList *keys, IdList *trains) {
    IdList likely = {0};
    path_index_find(&railway->paths, keys, &likely);
    ARRAY_EACH (const TrainId, id, &likely) {
        if (*id >= railway->trains.count) continue;
        const Train *train = railway_train(railway, *id);
        if (train->thing.id && path_has_any(train, keys)) ARRAY_PUSH(trains, *id);
    }
    ARRAY_FREE(&likely);
}

void railway_path_changed(Railway *railway, Train *train) {
    path_index_put(&railway->paths, train);
    railway_follow_destination(railway, train);
    train->ahead.rigid_s = -INFINITY;
    train->changed.path = railway_stamp(railway, train);
}

Place railway_train_place(const Railway *railway, const Train *train) {
    if (!train_is_stored(train)) return train_head(train);
    const Stop *depot = stops_get(&railway->stops, train->orders.depot);
    return (Place){depot->track, FORWARD, depot->at};
}

Event railway_event(const Railway *railway, EventType type, const Train *train, Text *stop) {
    Point head = network_pose(&railway->network, railway_train_place(railway, train)).point;
    return (Event){.type = type,
                   .tick = railway->tick,
                   .train = text_share(train->thing.id),
                   .stop = text_share(stop),
                   .x = head.x,
                   .y = head.y};
}

void railway_report(Railway *railway, EventType type, const Train *train, Text *stop) {
    events_add(&railway->events, railway_event(railway, type, train, stop));
}

uint64_t railway_ticks(const Railway *railway, double seconds) {
    return (uint64_t)greater(0, ceil(seconds * railway->tick_rate - 1e-6));
}
