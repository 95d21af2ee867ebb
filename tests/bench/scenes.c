#include "tests/bench/scenes.h"

#include <stdio.h>

#include "core/base/memory.h"
#include "core/track/walk.h"

#define CURVE_RADIUS 100.0
#define CARS 8
#define TRAIN_LENGTH (CARS * CAR_LENGTH)
#define LINKS_BETWEEN_HALTS 6

static double scatter(uint64_t *random, double most) {
    return random_between(random, -most, most);
}

/* The grid */

static TrackId lay_one_way(World *world, Pose start, PieceShape piece) {
    TrackDef def = {.start = start, .pieces = &piece, .piece_count = 1, .one_way = true};
    TrackId id;
    must(world_lay_track(world, &def, &id, &refusal));
    return id;
}

/* Even rows run east and even columns south, so the edge of the grid is a ring. */
static Pose street_start(uint32_t size, bool row, uint32_t index) {
    double far = (size - 1) * BLOCK, across = index * BLOCK;
    if (row) return index % 2 ? pose_at(far, across, 180) : pose_at(0, across, 0);
    return index % 2 ? pose_at(across, 0, 90) : pose_at(across, far, 270);
}

static void lay_street(World *world, uint32_t size, bool row, uint32_t index) {
    double far = (size - 1) * BLOCK;
    TrackId street = lay_one_way(world, street_start(size, row, index), STRAIGHT(far));
    for (uint32_t link = 0; link + 1 < size; link++)
        add_stop(world, NULL, street, (link + 0.5) * BLOCK, 200, NULL);
}

static void lay_curves(World *world, uint32_t size, TrackId street, bool row) {
    for (uint32_t link = 1; link < size; link++) {
        Pose crossing = pose_on(world, street, link * BLOCK, FORWARD);
        uint32_t other = (uint32_t)((row ? crossing.point.x : crossing.point.y) / BLOCK + 0.5);
        Pose onward = street_start(size, !row, other);
        if (point_plan_distance(onward.point, crossing.point) > (size - 1.5) * BLOCK) continue;
        double angle = trig_sincos(onward.heading - crossing.heading).sin > 0 ? 90 : -90;
        lay_one_way(world, pose_on(world, street, link * BLOCK - CURVE_RADIUS, FORWARD),
                    ARC(CURVE_RADIUS, angle));
    }
}

World *scene_grid(uint32_t links) {
    uint32_t size = 2;
    while (2 * size * (size - 1) < links) size += 2;
    World *world = world_create(20, 1);
    for (uint32_t i = 0; i < 2 * size; i++) lay_street(world, size, i < size, i % size);
    for (TrackId i = 0; i < 2 * size; i++) lay_curves(world, size, i, i < size);
    world_clear_changes(world);
    return world;
}

/* Walks on at random, over that many stops, and returns the last. */
static const Stop *wander(const World *world, const Stop *from, uint32_t stops, uint64_t *random) {
    const Railway *railway = &world->railway;
    Stride stride = stride_from(&railway->network, (Place){from->track, FORWARD, from->at});
    for (;;) {
        const Legs *exits = stride_exits(&railway->network, &stride);
        if (exits->count == 0) return wander(world, from, stops, random);
        const Leg *leg = &exits->items[random_below(random, exits->count)];
        stride = stride_along(leg);
        if (span_length(&stride.span) < BLOCK / 2 || --stops > 0) continue;
        StopId id = stops_on_track(&railway->stops, leg->track)->items[(int)(leg->at / BLOCK)];
        return stops_get(&railway->stops, id);
    }
}

void scene_fill_grid(World *world, uint32_t trains) {
    const Stops *stops = &world->railway.stops;
    uint64_t random = 1;
    for (uint32_t i = 0; i < trains; i++) {
        const Stop *home = stops_get(stops, (StopId)((uint64_t)i * stops->all.count / trains));
        TrainDef def =
            train_def(NULL, CARS, (Place){home->track, FORWARD, home->at + scatter(&random, 600)});
        def.performance.can_reverse = false;
        TrainId id = try_add_train(world, def);
        must(id != NO_ID);
        const Stop *first =
            wander(world, home, 1 + random_below(&random, LINKS_BETWEEN_HALTS), &random);
        const Stop *second = wander(world, first, LINKS_BETWEEN_HALTS, &random);
        char orders[3 * (MAX_ID_BYTES + 1)];
        snprintf(orders, sizeof orders, "%s %s %s", first->thing.id->chars, second->thing.id->chars,
                 home->thing.id->chars);
        give_orders_like(world, id, orders, (Order){.dwell = 20}, true);
    }
    world_clear_changes(world);
}

/* The country */

/* The junction's own heading or its opposite, whichever is nearer the way from `from` to `to`. */
static Pose facing(Pose junction, Point from, Point to) {
    SinCos way = trig_sincos(junction.heading);
    if (way.cos * (to.x - from.x) + way.sin * (to.y - from.y) < 0) junction.heading += PI;
    return junction;
}

static void lay_link(World *world, Pose from, Pose to, uint64_t *random) {
    if (random_below(random, 7) == 0) return;
    TrackId id = try_lay_between(world, NULL, facing(from, from.point, to.point),
                                 facing(to, from.point, to.point), 300);
    if (id != NO_ID) add_stop(world, NULL, id, world_track(world, id)->length / 2, 200, NULL);
}

World *scene_country(uint32_t tracks) {
    World *world = world_create(20, 1);
    const Registry *laid = &world->railway.network.track_registry;
    uint32_t size = (uint32_t)sqrt(tracks * 7.0 / 12) + 1;
    Pose *row = memory_new(size, sizeof *row);
    uint64_t random = 1;
    for (uint32_t i = 0; registry_count(laid) < tracks; i++) {
        uint32_t x = i % size, y = i / size;
        double east = x * BLOCK + scatter(&random, BLOCK / 4);
        double north = y * BLOCK + scatter(&random, BLOCK / 4);
        Pose here = pose_at(east, north, random_below(&random, 2) ? 45 : 135);
        if (x > 0) lay_link(world, row[x - 1], here, &random);
        if (y > 0 && registry_count(laid) < tracks) lay_link(world, row[x], here, &random);
        row[x] = here;
    }
    free(row);
    world_clear_changes(world);
    return world;
}

/* Either */

const Stop *scene_any_stop(const World *world, uint64_t *random) {
    const Stops *stops = &world->railway.stops;
    for (;;) {
        const Stop *stop = stops_get(stops, random_below(random, registry_count(&stops->registry)));
        if (stop->thing.id != NULL && !stop->lifted) return stop;
    }
}

TrainId scene_add_train(World *world, bool can_reverse, uint64_t *random) {
    for (;;) {
        const Stop *stop = scene_any_stop(world, random);
        TrainDef def = train_def(NULL, CARS, (Place){stop->track, FORWARD, stop->at + 300});
        def.performance.can_reverse = can_reverse;
        TrainId id = try_add_train(world, def);
        if (id != NO_ID) return id;
    }
}

TrackId scene_lay_chord(World *world, double within, uint64_t *random) {
    const Network *network = &world->railway.network;
    for (;;) {
        const Stop *stop = scene_any_stop(world, random);
        Pose from = pose_on(world, stop->track, stop->at + TRAIN_LENGTH, FORWARD);
        double x = from.point.x + scatter(random, within);
        double y = from.point.y + scatter(random, within), distance;
        Place to;
        if (!network_nearest(network, x, y, BLOCK, &to, &distance)) continue;
        TrackId id = try_lay_between(world, NULL, from, network_pose(network, to), 300);
        if (id != NO_ID) return id;
    }
}
