/* All that code outside the core may see of a world. Nothing here changes it, or writes to memory
 * that it owns. Pointers last until the next edit or tick.
 *
 * Track, stops, signals and events are plain data, read through their own headers. A train is read
 * only through the functions here, so that routing and traffic control can change freely. */
#pragma once

#include "core/base/limits.h"
#include "core/events.h"
#include "core/guests.h"
#include "core/route/stops.h"
#include "core/settings.h"
#include "core/track/locks.h"
#include "core/track/signals.h"
#include "core/train/bogie_run.h"
#include "core/train/consist.h"
#include "core/train/schedule.h"
#include "core/train/visible.h"
#include "core/train/why.h"

typedef struct World World;

uint64_t world_tick(const World *world);
uint32_t world_tick_rate(const World *world);
/* No tick will change anything but the clock before the next edit. */
bool world_is_still(const World *world);
const Settings *world_settings(const World *world);
const GuestLists *world_guests(const World *world);
/* Whether that owner may use the track. NULL is no owner. */
bool world_track_is_open_to(const World *world, TrackId id, const char *owner);
const Network *world_network(const World *world);
const Stops *world_stops(const World *world);
const Signals *world_signals(const World *world);
/* For a turnout. */
Blades world_blades(const World *world, JunctionId id);
const Events *world_events(const World *world);

/* Things, by kind and slot */

const Registry *world_registry(const World *world, Kind kind);
/* NULL if the slot is empty, or past the end of its table. */
const Thing *world_thing(const World *world, Kind kind, uint32_t slot);

static inline uint32_t world_count(const World *world, Kind kind) {
    return registry_count(world_registry(world, kind));
}

/* The slot of the thing with that name, or NO_ID. */
static inline uint32_t world_find(const World *world, Kind kind, const char *name) {
    return registry_find(world_registry(world, kind), name);
}

/* Trains, in three parts that change at different rates */

typedef struct {
    const Thing *thing;
    const Consist *consist;
    Performance performance;
    const Traction *traction; /* NULL if it has none */
    const Schedule *schedule;
    const Drive *drive; /* NULL unless it is driven */
    bool powered;
    int priority;
    const Text *train_class; /* may be NULL */
} TrainDefinition;

typedef struct {
    TrainStatus status;
    uint32_t order; /* an index in its schedule */
    bool reversed;
    const IdList *waiting_for; /* NULL unless it is waiting */
    const Text *depot;         /* NULL unless it is stored */
    Why why;
} TrainActivity;

typedef struct {
    double speed, odometer;
    double acceleration; /* over the latest tick */
    double top_speed;    /* that its limits and its driver allow where it is */
    bool reversed;
    Way path; /* from under its tail to as far as it has planned; empty while it is stored */
    double tail_s, head_s;
    double booked_s; /* it has its turn on the path as far as this */
    const TurnoutsUnder *turnouts;
} TrainMovement;

TrainDefinition world_train_definition(const World *world, TrainId id);
TrainActivity world_train_activity(const World *world, TrainId id);
TrainMovement world_train_movement(const World *world, TrainId id);

/* What a viewer draws of a train. It points into itself, so do not copy it. */
typedef struct {
    TrainProgress progress;
    bool driven;
    uint32_t bogie_count, run_count; /* 0 while it is stored, when it has no span either */
    const Span *span;                /* under the head */
    const TurnoutsUnder *turnouts;
    BogieRun runs[2 * MAX_CARS];
    double behind[2 * MAX_CARS]; /* what the runs point to */
} TrainPosition;

void world_train_position(const World *world, TrainId id, TrainPosition *position);

/* The most that a train can grow to with no further command, as its orders uncouple its cars and
 * its traction is shared out among them. Cars that it has yet to couple to are left out. */
typedef struct {
    uint32_t new_trains;
    uint32_t cars_with_traction, car_force_points;
} TrainGrowth;

TrainGrowth world_train_growth(const World *world, TrainId id);

/* For a stored train, its depot's centre. */
Place world_train_head(const World *world, TrainId id);
/* The most seconds that a train of another owner's, now waiting for this one, has stood. */
double world_longest_wait_for(const World *world, TrainId id);
/* Where on its path the train next reverses, or else the path's end. */
double world_train_run_end_s(const World *world, TrainId id);
/* Writes two points a car, in the order in which the train was built. Returns how many, which is
 * 0 for a stored train. */
uint32_t world_train_bogies(const World *world, TrainId id, Point *points);
/* Whether any part between head and tail reaches into the box, or its depot's centre lies there. */
bool world_train_reaches(const World *world, TrainId id, Box box);
/* For a loop that will read these trains' positions. It fetches `later` itself, and what `soon`
 * points to, so that each train is fetched in two steps. */
void world_train_prefetch(const World *world, TrainId soon, TrainId later);

/* Following changes */

/* Rises with every tick and edit. */
uint64_t world_revision(const World *world);
/* What has been made, redefined or removed since world_clear_changes, in order. That is by edits,
 * and in ticks by coupling, aspects and blades. */
const Changes *world_changes(const World *world);

/* Enough to tell whether a train needs a closer look. `serial` is 0 for an empty slot. */
typedef struct {
    uint64_t serial;
    TrainRevisions changed;
    TrainProgress progress;
    bool driven, stored;
} TrainDigest;

TrainDigest world_train_digest(const World *world, TrainId id);

/* Changes to trains, other than rolling, are numbered from 0, and the latest are kept. */
enum { TRAIN_CHANGES_KEPT = 512 };

uint64_t world_train_change_count(const World *world);
TrainId world_changed_train(const World *world, uint64_t number);
