#include "tests/edges/aim.h"

#include "core/base/hash.h"

uint32_t below(Aim *aim, uint32_t bound) {
    return (uint32_t)(hash_mix(aim->random += 0x9e3779b97f4a7c15) % bound);
}

static double any_tolerance(Aim *aim) {
    return PICK(aim, 1e-9, 1e-7, 1e-6, 1e-6, 1e-5, 1e-5, 1e-5, 1e-5, 4e-5, 1e-4, 1e-3, 1e-3, 0.01,
                0.05, 0.05, 0.1);
}

Aim aim_begin(uint64_t seed) {
    Aim aim = {.random = hash_mix(seed)};
    aim.unit = PICK(&aim, 0.1, 0.1, 0.25, 1, 1, 5, 20, 20);
    aim.origin.x = PICK(&aim, 0, 0, 0, 1000, 9e6, -9.99e6);
    aim.origin.y = PICK(&aim, 0, 0, 0, 0, 9e6);
    aim.usual_nudge = any_tolerance(&aim);
    return aim;
}

double aim_nudge(Aim *aim) {
    if (one_in(aim, 3)) return 0;
    double size = one_in(aim, 3) ? any_tolerance(aim) : aim->usual_nudge;
    size *= PICK(aim, 1, 1, 1, 0.5, 0.49, 0.999, 1.001, 1.5, 2);
    return one_in(aim, 2) ? size : -size;
}

double aim_length(Aim *aim) {
    double cars = PICK(aim, 0.5, 1, 1, 2, 3, 4, 4, 8, 8, 20);
    return greater(0.1, aim->unit * cars + aim_nudge(aim));
}

uint32_t aim_thing(Aim *aim, Kind kind) {
    if (world_count(aim->world, kind) == 0) return NO_ID;
    for (;;) {
        uint32_t slot = below(aim, world_registry(aim->world, kind)->slot_count);
        if (world_thing(aim->world, kind, slot)) return slot;
    }
}

static double train_end_on(Aim *aim, TrackId id, double otherwise) {
    TrainId train = aim_thing(aim, KIND_TRAIN);
    if (train == NO_ID) return otherwise;
    TrainMovement movement = world_train_movement(aim->world, train);
    if (movement.path.count == 0) return otherwise;
    double clearance = world_settings(aim->world)->clearance * PICK(aim, 0, 0, 1);
    Place end = way_place(movement.path, PICK(aim, movement.head_s, movement.tail_s));
    return end.track == id ? end.at + clearance * PICK(aim, -1, 1) : otherwise;
}

static double stop_end_on(Aim *aim, TrackId id, double otherwise) {
    const IdList *stops = stops_on_track(world_stops(aim->world), id);
    if (stops->count == 0) return otherwise;
    const Stop *stop = stops_get(world_stops(aim->world), stops->items[below(aim, stops->count)]);
    return stop->at + stop->length * PICK(aim, -0.5, 0, 0.5);
}

double aim_at(Aim *aim, TrackId id) {
    const Track *track = network_track(world_network(aim->world), id);
    double at = track->length * (1 + below(aim, 7)) / 8;
    double mark = track->marks.items[below(aim, track->marks.count)].at;
    switch (below(aim, 8)) {
    case 0:
    case 1: at = mark; break;
    case 2: at = mark + aim->unit * PICK(aim, -2, -1, -0.85, -0.15, 0.15, 0.85, 1, 2); break;
    case 3: at = track->pieces.items[below(aim, track->pieces.count)].start_at; break;
    case 4: at = train_end_on(aim, id, at); break;
    case 5: at = stop_end_on(aim, id, at); break;
    default: break;
    }
    return clamp(at + aim_nudge(aim), 0, track->length);
}
