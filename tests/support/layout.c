#include "tests/support/layout.h"

#include <stdio.h>

#include "core/track/shapes.h"

RailError refusal;

void must(bool succeeded) {
    if (succeeded) return;
    fprintf(stderr, "refused: %s (%s)\n", refusal.message, refusal.path);
    abort();
}

Pose pose_on(const World *world, TrackId id, double at, Direction direction) {
    return network_pose(&world->railway.network, (Place){id, direction, at});
}

Pose pose_at_end(const World *world, TrackId id) {
    return pose_on(world, id, world_track(world, id)->length, FORWARD);
}

TrackId try_lay(World *world, const char *id, Pose start, const PieceShape *pieces,
                uint32_t count) {
    TrackDef def = {.label.id = id, .start = start, .pieces = pieces, .piece_count = count};
    TrackId laid;
    return world_lay_track(world, &def, &laid, &refusal) ? laid : NO_ID;
}

TrackId lay(World *world, const char *id, Pose start, const PieceShape *pieces, uint32_t count) {
    TrackId laid = try_lay(world, id, start, pieces, count);
    must(laid != NO_ID);
    return laid;
}

TrackId try_lay_between(World *world, const char *id, Pose from, Pose to, double radius) {
    PieceShapes pieces = {0};
    bool found = shape_dubins(from, to, radius, &pieces, &refusal);
    TrackId laid = found ? try_lay(world, id, from, pieces.items, pieces.count) : NO_ID;
    ARRAY_FREE(&pieces);
    return laid;
}

TrackId try_lay_beside(World *world, const char *id, Pose start, double length, bool rejoins) {
    const double radius = 200, offset = 5;
    double shift = sqrt(offset * (4 * radius - offset));
    double angle_deg = degrees(trig_asin(shift / (2 * radius)));
    PieceShape left = ARC(radius, angle_deg), right = ARC(radius, -angle_deg);
    PieceShape pieces[] = {left, right, STRAIGHT(length - (rejoins ? 2 : 1) * shift), right, left};
    return try_lay(world, id, start, pieces, rejoins ? 5 : 3);
}

StopId add_stop(World *world, const char *id, TrackId track, double at, double length,
                const char *station) {
    StopDef def = {.label.id = id, .track = track, .at = at, .length = length, .station = station};
    StopId added;
    must(world_add_stop(world, &def, &added, &refusal));
    return added;
}

TrainDef train_def(const char *id, uint32_t car_count, Place nose) {
    static Car cars[MAX_CARS];
    for (uint32_t i = 0; i < car_count; i++) {
        cars[i] = (Car){.length = CAR_LENGTH, .bogie_spacing = 0.7 * CAR_LENGTH, .engine = i == 0};
    }
    return (TrainDef){.label.id = id,
                      .cars = cars,
                      .car_count = car_count,
                      .performance = DEFAULT_PERFORMANCE,
                      .stop = NO_ID,
                      .nose = nose};
}

TrainId try_add_train(World *world, TrainDef def) {
    TrainId added;
    return world_add_train(world, &def, &added, &refusal) ? added : NO_ID;
}

TrainId add_train(World *world, const char *id, uint32_t car_count, Place nose) {
    TrainId added = try_add_train(world, train_def(id, car_count, nose));
    must(added != NO_ID);
    return added;
}

void give_orders_like(World *world, TrainId id, const char *words, Order model, bool repeat) {
    ARRAY(Order) orders = {0};
    while (*(words += strspn(words, " "))) {
        model.kind = *words == '@' ? ORDER_STATION : *words == '~' ? ORDER_VIA : ORDER_STOP;
        words += model.kind != ORDER_STOP;
        model.target = text_from_bytes(words, strcspn(words, " "));
        words += model.target->length;
        ARRAY_PUSH(&orders, model.kind == ORDER_VIA
                                ? (Order){.kind = ORDER_VIA, .target = model.target}
                                : model);
    }
    ScheduleDef def = {.orders = orders.items, .order_count = orders.count, .repeat = repeat};
    must(world_set_schedule(world, id, &def, &refusal));
    ARRAY_EACH (Order, order, &orders) text_release(order->target);
    ARRAY_FREE(&orders);
}

void give_orders(World *world, TrainId id, const char *words) {
    give_orders_like(world, id, words, (Order){0}, false);
}

/* Counts only the living, since a loaded world has fewer empty slots than the one that was saved.
 */
static uint32_t any_living(const Registry *registry, const void *first_thing, size_t stride,
                           uint64_t *random) {
    if (registry_count(registry) == 0) return NO_ID;
    uint32_t left = random_below(random, registry_count(registry));
    for (uint32_t slot = 0;; slot++) {
        const Thing *thing = (const void *)((const char *)first_thing + slot * stride);
        if (thing->id && registry_find(registry, thing->id->chars) == slot && left-- == 0)
            return slot;
    }
}

TrackId any_track(const Network *network, uint64_t *random) {
    return any_living(&network->track_registry, network->tracks.items, sizeof(Track), random);
}

StopId any_stop(const World *world, uint64_t *random) {
    const Stops *stops = &world->railway.stops;
    return any_living(&stops->registry, stops->all.items, sizeof(Stop), random);
}

TrainId any_train(const World *world, uint64_t *random) {
    const Railway *railway = &world->railway;
    if (railway->trains.count == 0) return NO_ID;
    return any_living(&railway->train_registry, &railway->trains.items->thing, sizeof(Train),
                      random);
}

World *world_copy(World *world) {
    Buffer bytes = {0};
    world_save(world, &bytes);
    World *copy = world_load(bytes.bytes, bytes.length, NULL, &refusal);
    buffer_free(&bytes);
    must(copy != NULL);
    return copy;
}

bool release_train(World *world, TrainId id) {
    bool released;
    must(world_release(world, id, NO_ORDER, &released, &refusal));
    return released;
}
