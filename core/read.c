#include "core/read.h"

#include "core/base/limits.h"
#include "core/dispatch/status.h"
#include "core/traffic/blades.h"
#include "core/world_state.h"

uint64_t world_tick(const World *world) {
    return world->railway.tick;
}

uint32_t world_tick_rate(const World *world) {
    return world->railway.tick_rate;
}

bool world_is_still(const World *world) {
    return world->still;
}

const Settings *world_settings(const World *world) {
    return &world->railway.settings;
}

const GuestLists *world_guests(const World *world) {
    return &world->railway.guests;
}

bool world_track_is_open_to(const World *world, TrackId id, const char *owner) {
    const Railway *railway = &world->railway;
    return railway->settings.access != ACCESS_OWNER ||
           guests_admit(&railway->guests, network_track(&railway->network, id)->thing.owner, owner);
}

const Network *world_network(const World *world) {
    return &world->railway.network;
}

const Stops *world_stops(const World *world) {
    return &world->railway.stops;
}

const Signals *world_signals(const World *world) {
    return &world->railway.signals;
}

Blades world_blades(const World *world, JunctionId id) {
    return blades_of(&world->railway, id);
}

const Events *world_events(const World *world) {
    return &world->railway.events;
}

const Registry *world_registry(const World *world, Kind kind) {
    const Railway *railway = &world->railway;
    switch (kind) {
    case KIND_TRACK: return &railway->network.track_registry;
    case KIND_JUNCTION: return &railway->network.junction_registry;
    case KIND_STOP: return &railway->stops.registry;
    case KIND_SIGNAL: return &railway->signals.registry;
    default: return &railway->train_registry;
    }
}

const Thing *world_thing(const World *world, Kind kind, uint32_t slot) {
    if (slot >= world_registry(world, kind)->slot_count) return NULL;
    const Thing *thing = railway_thing(&world->railway, kind, slot);
    return thing->id ? thing : NULL;
}

TrainDefinition world_train_definition(const World *world, TrainId id) {
    const Train *train = railway_train(&world->railway, id);
    const Stock *stock = &train->stock;
    return (TrainDefinition){.thing = &train->thing,
                             .consist = &stock->consist,
                             .performance = stock->performance,
                             .traction = stock->traction.mass > 0 ? &stock->traction : NULL,
                             .schedule = &train->orders.schedule,
                             .powered = !stock->unpowered,
                             .priority = stock->priority,
                             .train_class = stock->train_class,
                             .drive = train_is_driven(train) ? &train->orders.drive : NULL};
}

TrainActivity world_train_activity(const World *world, TrainId id) {
    const Train *train = railway_train(&world->railway, id);
    Why why = train_why(&world->railway, train);
    bool stored = train_is_stored(train);
    bool waiting = train->status == STATUS_WAITING || (stored && why.cause == CAUSE_TRAIN);
    return (TrainActivity){
        .status = train->status,
        .order = train->orders.current == NO_ORDER ? 0 : train->orders.current,
        .reversed = train->motion.reversed,
        .waiting_for = waiting ? &train->traffic.waiting_for : NULL,
        .depot = stored ? stops_get(&world->railway.stops, train->orders.depot)->thing.id : NULL,
        .why = why};
}

static uint32_t first_order_to_serve(const Train *train) {
    const Orders *orders = &train->orders;
    if (!train_is_scheduled(train)) return NO_ORDER;
    if (orders->schedule.repeat) return 0;
    return orders->call == CALL_NONE ? orders->current : orders_next(orders);
}

TrainGrowth world_train_growth(const World *world, TrainId id) {
    const Train *train = railway_train(&world->railway, id);
    const Stock *stock = &train->stock;
    const Cars *cars = &stock->consist.cars;
    uint32_t own = cars_force_points(cars->items, cars->count);
    uint32_t shared = stock_shared_force_points(stock);
    /* With more than that it can be neither coupled nor uncoupled. */
    if (shared > MAX_FORCE_POINTS_TO_SPLIT) shared = MAX_FORCE_POINTS_TO_SPLIT;
    TrainGrowth growth = {.new_trains = schedule_most_uncouplings(
                              &train->orders.schedule, first_order_to_serve(train), cars->count),
                          .car_force_points = own > shared ? own : shared};
    ARRAY_EACH (const Car, car, cars)
        growth.cars_with_traction += car->traction != NULL || stock->traction.mass > 0;
    return growth;
}

TrainMovement world_train_movement(const World *world, TrainId id) {
    const Train *train = railway_train(&world->railway, id);
    double top_speed = lesser(train->ahead.ceiling, train->stock.performance.max_speed);
    if (train_is_driven(train)) top_speed = lesser(top_speed, train->orders.drive.speed);
    return (TrainMovement){.speed = train->motion.speed,
                           .odometer = train->motion.odometer,
                           .acceleration = train->motion.last_acceleration,
                           .top_speed = top_speed,
                           .reversed = train->motion.reversed,
                           .path = WAY(&train->route.path),
                           .tail_s = train_tail_s(train),
                           .head_s = train->motion.head_s,
                           .booked_s = train->traffic.booked_s,
                           .turnouts = &train->motion.turnouts};
}

static TrainProgress progress_of(const Train *train) {
    return (TrainProgress){train->motion.speed, train->motion.odometer, train->motion.head_s};
}

void world_train_position(const World *world, TrainId id, TrainPosition *position) {
    const Train *train = railway_train(&world->railway, id);
    position->progress = progress_of(train);
    position->driven = train_is_driven(train);
    position->turnouts = &train->motion.turnouts;
    position->bogie_count = position->run_count = 0;
    if (train->route.path.count == 0) return;
    position->span = way_span(WAY(&train->route.path), train->motion.head_s);
    position->bogie_count = 2 * train->stock.consist.cars.count;
    position->run_count =
        train_bogie_runs(train, &world->railway.network, position->runs, position->behind);
}

double world_longest_wait_for(const World *world, TrainId id) {
    const Railway *railway = &world->railway;
    const Text *owner = railway_train(railway, id)->thing.owner;
    uint64_t since_tick = railway->tick;
    ARRAY_EACH (const Train, train, &railway->trains) {
        if (train->thing.id && train->status == STATUS_WAITING &&
            train->long_wait.since_tick < since_tick && !text_equal(train->thing.owner, owner) &&
            id_list_has(&train->traffic.waiting_for, id))
            since_tick = train->long_wait.since_tick;
    }
    return (double)(railway->tick - since_tick) * railway->tick_seconds;
}

Place world_train_head(const World *world, TrainId id) {
    return railway_train_place(&world->railway, railway_train(&world->railway, id));
}

double world_train_run_end_s(const World *world, TrainId id) {
    const Train *train = railway_train(&world->railway, id);
    ARRAY_EACH (const Cue, cue, &train->route.cues) {
        if (cue->kind == CUE_REVERSE && cue->s >= train->motion.head_s - SAME_PLACE) return cue->s;
    }
    return way_end_s(WAY(&train->route.path));
}

uint32_t world_train_bogies(const World *world, TrainId id, Point *points) {
    const Train *train = railway_train(&world->railway, id);
    if (train_is_stored(train)) return 0;
    train_bogie_points(train, &world->railway.network, points);
    return 2 * train->stock.consist.cars.count;
}

bool world_train_reaches(const World *world, TrainId id, Box box) {
    const Train *train = railway_train(&world->railway, id);
    if (!train_is_stored(train)) return train_reaches(train, &world->railway.network, box);
    Point centre = network_pose(&world->railway.network, world_train_head(world, id)).point;
    return boxes_meet(box, (Box){centre.x, centre.y, centre.x, centre.y});
}

void world_train_prefetch(const World *world, TrainId soon, TrainId later) {
    const Train *train = railway_train(&world->railway, soon);
    train_prefetch(train);
    __builtin_prefetch(train->motion.turnouts.items);
    train = railway_train(&world->railway, later);
    __builtin_prefetch(&train->thing.id);
    __builtin_prefetch(&train->motion.bogies);
    __builtin_prefetch(&train->motion.odometer);
    __builtin_prefetch(&train->stock.consist.cars);
    __builtin_prefetch(&train->orders.control);
    __builtin_prefetch(&train->route.path);
}

uint64_t world_revision(const World *world) {
    return world->railway.revision;
}

const Changes *world_changes(const World *world) {
    return &world->changes;
}

TrainDigest world_train_digest(const World *world, TrainId id) {
    const Train *train = railway_train(&world->railway, id);
    return (TrainDigest){train->thing.serial, train->changed, progress_of(train),
                         train_is_driven(train), train_is_stored(train)};
}

uint64_t world_train_change_count(const World *world) {
    return world->railway.stamp_count;
}

TrainId world_changed_train(const World *world, uint64_t number) {
    return world->railway.stamped[number % TRAIN_CHANGES_KEPT];
}
