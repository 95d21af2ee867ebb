#include "core/railway.h"

Thing *railway_thing(const Railway *railway, Kind kind, uint32_t slot) {
    switch (kind) {
    case KIND_TRACK: return &network_track(&railway->network, slot)->thing;
    case KIND_JUNCTION: return &network_junction(&railway->network, slot)->thing;
    case KIND_STOP: return &stops_get(&railway->stops, slot)->thing;
    default: return &railway_train(railway, slot)->thing;
    }
}

void railway_make_slot(Railway *railway, TrainId id) {
    ARRAY_RESERVE(&railway->trains, id + 1);
    ARRAY_RESERVE(&railway->cruising, id + 1);
    if (railway->trains.count <= id) railway->trains.count = id + 1;
}

void railway_path_changed(Railway *railway, Train *train) {
    path_index_put(&railway->paths, train);
    train->ahead.rigid_s = -INFINITY;
    train->changed.path = railway_stamp(railway, train);
}

Event railway_event(const Railway *railway, EventType type, const Train *train, Text *stop) {
    Point head = network_pose(&railway->network, train_head(train)).point;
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
