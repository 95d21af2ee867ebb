/* A whole world as bytes. docs/storage.md describes the format. */
#include "core/base/hash.h"
#include "core/base/limits.h"
#include "core/dispatch/dispatcher.h"
#include "core/snapshot/train_code.h"
#include "core/snapshot/validate.h"
#include "core/traffic/bookings.h"
#include "core/world.h"

#define SNAPSHOT_FORMAT 1

static void clock_code(Railway *railway, Codec *codec) {
    codec_u32(codec, "tick rate", &railway->tick_rate, MAX_TICK_RATE);
    if (codec_require(codec, railway->tick_rate > 0, "tick rate"))
        railway->tick_seconds = 1.0 / railway->tick_rate;
    codec_u64(codec, "tick", &railway->tick, MAX_COUNTER);
    codec_u64(codec, "random", &railway->random, UINT64_MAX);
    codec_u64(codec, "last event", &railway->events.last_seq, MAX_COUNTER);
    codec_u64(codec, "last booking", &railway->last_booking, MAX_COUNTER);
    codec_f64(codec, "longest train", &railway->longest_train, 0, MAX_CARS * MAX_CAR_LENGTH);
}

static void settings_code(Settings *settings, Codec *codec) {
    codec_f64(codec, "reversal penalty", &settings->reversal_penalty, 0, MAX_REVERSAL_PENALTY);
    codec_f64(codec, "push penalty", &settings->push_penalty, 0, MAX_PUSH_PENALTY);
    codec_f64(codec, "clearance", &settings->clearance, 0, MAX_CLEARANCE);
    codec_f64(codec, "headroom", &settings->headroom, 0, MAX_HEADROOM);
    codec_f64(codec, "lateral acceleration", &settings->lateral_acceleration, 0, MAX_ACCELERATION);
}

/* Most of the time that saving takes is spent waiting for each train's arrays. */
PREFETCHER prefetch_arrays(const Train *train) {
    train_prefetch(train);
    ARRAY_PREFETCH(&train->stock.consist.cars);
    ARRAY_PREFETCH(&train->orders.schedule.orders);
    ARRAY_PREFETCH(&train->route.cues);
    ARRAY_PREFETCH(&train->traffic.bookings);
}

static void write_trains(Railway *railway, Codec *codec) {
    ARRAY_EACH (Train, train, &railway->trains) {
        if (ARRAY_END(&railway->trains) - train > 4) {
            memory_prefetch(train + 4, sizeof *train);
            prefetch_arrays(train + 2);
            ARRAY_EACH (const Order, order, &train[1].orders.schedule.orders)
                __builtin_prefetch(order->target);
        }
        if (train->thing.id == NULL) continue;
        registry_code_thing(&railway->train_registry, codec, &train->thing, train->id,
                            MAX_TRAINS + 1);
        train_code(train, railway, codec);
    }
}

static void read_trains(Railway *railway, Codec *codec, uint32_t count) {
    for (uint32_t i = 0; i < count && !codec->fault; i++) {
        Thing thing = {0};
        TrainId id =
            registry_code_thing(&railway->train_registry, codec, &thing, 0, MAX_TRAINS + 1);
        if (id == NO_ID) return;
        railway_make_slot(railway, id);
        *railway_train(railway, id) =
            (Train){.thing = thing, .id = id, .traffic.first_reservation = NO_ID};
        train_code(railway_train(railway, id), railway, codec);
    }
}

static void planner_code(Planner *planner, Codec *codec) {
    CODEC_ARRAY(codec, "planner queue", &planner->queue, UINT32_MAX);
    ARRAY_EACH (TrainId, id, &planner->queue) codec_u32(codec, "planner queue", id, MAX_TRAINS);
    codec_u64(codec, "epoch", &planner->epoch, MAX_COUNTER);
    codec_u64(codec, "edit epoch", &planner->edit_epoch, planner->epoch);
    codec_u32(codec, "sweep left", &planner->sweep_left, MAX_TRAINS + 1);
    codec_u32(codec, "sweep next", &planner->sweep_next, MAX_TRAINS + 1);
    codec_u64(codec, "planner debt", &planner->debt, MAX_COUNTER);
}

/* Everything that decides the future. */
static void world_code(World *world, Codec *codec) {
    Railway *railway = &world->railway;
    clock_code(railway, codec);
    settings_code(&railway->settings, codec);
    network_code(&railway->network, codec);
    if (codec->fault) return;
    stops_code(&railway->stops, &railway->network, codec);
    uint32_t count = registry_code(&railway->train_registry, codec, MAX_TRAINS + 1);
    if (codec_reading(codec)) {
        read_trains(railway, codec, count);
    } else {
        write_trains(railway, codec);
    }
    planner_code(world->planner, codec);
    codec_u64(codec, "dispatcher debt", &world->dispatcher->debt, MAX_COUNTER);
    codec_u64(codec, "rescue debt", &world->dispatcher->rescue_debt, MAX_COUNTER);
    landmarks_code(&railway->landmarks, &railway->network, codec);
}

void world_save(World *world, Buffer *bytes) {
    Codec codec = {.output = bytes};
    uint32_t format = SNAPSHOT_FORMAT, simulation = SIMULATION_VERSION;
    codec_u32(&codec, "format", &format, UINT32_MAX);
    codec_u32(&codec, "simulation", &simulation, UINT32_MAX);
    world_code(world, &codec);
    events_code(&world->railway.events, &codec);
}

uint64_t world_hash(World *world) {
    Buffer bytes = {0};
    world_code(world, &(Codec){.output = &bytes});
    uint64_t hash = hash_bytes(bytes.bytes, bytes.length, SIMULATION_VERSION);
    buffer_free(&bytes);
    return hash;
}

/* Makes what is derived, for trains that have been checked. Returns a fault or NULL. */
static const char *revive_trains(Railway *railway) {
    ARRAY_EACH (Train, train, &railway->trains) {
        if (train->thing.id == NULL) continue;
        const char *fault = train_fault(railway, train);
        if (fault) return fault;
        railway->parked_count += !train->active;
        railway_path_changed(railway, train);
        reservations_renew(railway, train);
        train_review(railway, train);
        train->changed.motion = train->changed.status = train->changed.definition =
            railway->revision;
    }
    return NULL;
}

World *world_load(const void *bytes, size_t length, uint32_t *simulation, RailError *error) {
    Codec codec = {.input = bytes, .remaining = length};
    uint32_t format = 0;
    *simulation = 0;
    codec_u32(&codec, "format", &format, UINT32_MAX);
    if (format > SNAPSHOT_FORMAT) {
        rail_describe(error, RAIL_UNAVAILABLE, "",
                      "the world is stored in format %u, and this version reads only up to %d",
                      format, SNAPSHOT_FORMAT);
        return NULL;
    }
    codec_require(&codec, format > 0, "format");
    codec_u32(&codec, "simulation", simulation, UINT32_MAX);
    World *world = world_create(1, 0);
    world_code(world, &codec);
    events_code(&world->railway.events, &codec);
    codec_require(&codec, codec.remaining == 0, "length");
    const char *fault = codec.fault ? codec.fault : revive_trains(&world->railway);
    if (fault == NULL) return world;
    rail_describe(error, RAIL_INVALID_PARAMS, "", "the stored world is damaged (%s)", fault);
    world_destroy(world);
    return NULL;
}
