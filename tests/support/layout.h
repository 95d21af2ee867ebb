/* Builds railways in a few lines, for tests and benchmarks. What is refused ends the program with
 * the reason, unless the function's name starts with try_. */
#pragma once

#include "core/base/hash.h"
#include "core/base/limits.h"
#include "core/world_state.h"

/* A list of pieces, as the two arguments that the functions below take. */
#define PIECES(...) (PieceShape[]){__VA_ARGS__}, COUNT_OF(((PieceShape[]){__VA_ARGS__}))
#define STRAIGHT(length) piece_straight(length, 0)
#define ARC(radius, angle_deg) piece_arc(radius, angle_deg, 0)

#define CAR_LENGTH 20.0

/* Why the latest try_ function failed. */
extern RailError refusal;
void must(bool succeeded);

static inline Pose pose_at(double x, double y, double heading_deg) {
    return (Pose){{x, y, 0}, radians(heading_deg)};
}

static inline Track *world_track(const World *world, TrackId id) {
    return network_track(&world->railway.network, id);
}

static inline Train *world_train(const World *world, TrainId id) {
    return railway_train(&world->railway, id);
}

Pose pose_on(const World *world, TrackId id, double at, Direction direction);
Pose pose_at_end(const World *world, TrackId id);

/* NO_ID if it is refused. A NULL id is made up. */
TrackId try_lay(World *world, const char *id, Pose start, const PieceShape *pieces, uint32_t count);
TrackId lay(World *world, const char *id, Pose start, const PieceShape *pieces, uint32_t count);
/* By the shortest path of that radius. */
TrackId try_lay_between(World *world, const char *id, Pose from, Pose to, double radius);
/* A track 5 m to the left of a straight that leaves it at `start` and runs on for `length`. With
 * `rejoins`, that is where it is back on the straight; without, it ends at a buffer. */
TrackId try_lay_beside(World *world, const char *id, Pose start, double length, bool rejoins);

/* `station` may be NULL. */
StopId add_stop(World *world, const char *id, TrackId track, double at, double length,
                const char *station);

/* Cars of CAR_LENGTH with an engine first, and the default performance. The cars are static. */
TrainDef train_def(const char *id, uint32_t car_count, Place nose);
TrainId try_add_train(World *world, TrainDef def);
TrainId add_train(World *world, const char *id, uint32_t car_count, Place nose);

/* Orders are words: "north" is a stop, "@town" a station and "~gate" a waypoint. Each is `model`
 * in all else. */
void give_orders_like(World *world, TrainId id, const char *words, Order model, bool repeat);
/* Once through, with no dwell. */
void give_orders(World *world, TrainId id, const char *words);

/* A living thing, or NO_ID if there is none. */
TrackId any_track(const Network *network, uint64_t *random);
StopId any_stop(const World *world, uint64_t *random);
TrainId any_train(const World *world, uint64_t *random);

/* Loads what the world saves. */
World *world_copy(World *world);

/* False if the train was not held. */
bool release_train(World *world, TrainId id);
