#include "core/snapshot/sections.h"

#include "core/base/limits.h"
#include "core/snapshot/railway_code.h"
#include "core/snapshot/train_code.h"
#include "core/snapshot/working_state.h"
#include "core/track/locks.h"
#include "core/traffic/blades.h"

static void code_clock(World *world, Codec *codec) {
    clock_code(&world->railway, codec);
}

static void code_settings(World *world, Codec *codec) {
    settings_code(&world->railway.settings, codec);
}

static void code_guests(World *world, Codec *codec) {
    guests_code(&world->railway.guests, codec);
}

static bool has_no_guests(const World *world) {
    return world->railway.guests.count == 0;
}

static void code_network(World *world, Codec *codec) {
    network_code(&world->railway.network, codec);
}

static void code_stops(World *world, Codec *codec) {
    stops_code(&world->railway.stops, &world->railway.network, codec);
}

static void code_signals(World *world, Codec *codec) {
    signals_code(&world->railway.signals, &world->railway.network, codec);
}

static bool has_no_signals(const World *world) {
    return !signals_are_used(&world->railway.signals);
}

static void code_locks(World *world, Codec *codec) {
    locks_code(&world->railway.network, codec);
}

static bool has_no_locks(const World *world) {
    return world->railway.network.locked_legs == 0;
}

static void code_blades(World *world, Codec *codec) {
    blades_code(&world->railway, codec);
}

static bool has_no_blades(const World *world) {
    return blades_are_untouched(&world->railway);
}

/* Most of the time that saving takes is spent waiting for each train's arrays, so the loops below
 * fetch those of the train this far on. */
enum { TRAINS_AHEAD = 4 };

PREFETCHER prefetch_train(const Railway *railway, const Train *train) {
    if (ARRAY_END(&railway->trains) - train > 2 * TRAINS_AHEAD)
        memory_prefetch(train + 2 * TRAINS_AHEAD, sizeof *train);
}

static const Train *train_ahead(const Railway *railway, const Train *train) {
    return ARRAY_END(&railway->trains) - train > TRAINS_AHEAD ? train + TRAINS_AHEAD : train;
}

static void write_train(void *table, uint64_t id, Codec *codec) {
    Railway *railway = table;
    Train *train = railway_train(railway, (TrainId)id);
    const Train *next = train_ahead(railway, train);
    __builtin_prefetch(next->thing.id);
    ARRAY_PREFETCH(&next->stock.consist.cars);
    ARRAY_PREFETCH(&next->orders.schedule.orders);
    if (train->thing.id == NULL) return;
    registry_code_thing(&railway->train_registry, codec, &train->thing, train->id, MAX_TRAINS + 1);
    train_definition_code(train, codec);
}

/* Every change to a definition stamps it with a later revision, a new train's too. */
static uint64_t definition_key(const void *table, uint64_t id) {
    const Train *train = railway_train(table, (TrainId)id);
    return train->thing.id ? train->changed.definition + 1 : 0;
}

static void code_trains(World *world, Codec *codec) {
    uint32_t count = registry_code(&world->railway.train_registry, codec, MAX_TRAINS + 1);
    if (!codec_reading(codec)) {
        Railway *railway = &world->railway;
        record_cache_write_table(&railway->saved_trains, write_train, definition_key, railway,
                                 railway->trains.count, codec);
        return;
    }
    for (uint32_t i = 0; i < count && !codec->fault; i++) {
        Train *train = train_read_label(&world->railway, codec);
        if (train) train_definition_code(train, codec);
    }
}

static void code_positions(World *world, Codec *codec) {
    Railway *railway = &world->railway;
    ARRAY_EACH (Train, train, &railway->trains) {
        const Train *next = train_ahead(railway, train);
        prefetch_train(railway, train);
        train_prefetch(next);
        ARRAY_PREFETCH(&next->route.path);
        ARRAY_PREFETCH(&next->route.cues);
        if (train->thing.id && !codec->fault) train_position_code(train, codec);
    }
}

static void code_events(World *world, Codec *codec) {
    events_code(&world->railway.events, codec);
}

static void code_working_state(World *world, Codec *codec) {
    planner_code(world, codec);
    dispatcher_code(world, codec);
    ARRAY_EACH (Train, train, &world->railway.trains) {
        prefetch_train(&world->railway, train);
        ARRAY_PREFETCH(&train_ahead(&world->railway, train)->traffic.bookings);
        if (train->thing.id == NULL) continue;
        train_planning_code(train, world->planner, codec);
        train_traffic_code(train, &world->railway, codec);
    }
}

size_t sections_estimate_trains(World *world) {
    enum { STRIDE = 61 };
    Buffer sample = {0};
    Codec codec = {.output = &sample};
    for (TrainId id = STRIDE / 2; id < world->railway.trains.count; id += STRIDE) {
        Train *train = railway_train(&world->railway, id);
        if (train->thing.id == NULL) continue;
        train_position_code(train, &codec);
        train_planning_code(train, world->planner, &codec);
        train_traffic_code(train, &world->railway, &codec);
    }
    size_t bytes = STRIDE * sample.length;
    buffer_free(&sample);
    return bytes;
}

const Section *section_at(uint32_t index) {
    static const Section sections[] = {
        {.tag = 1, .code = code_clock},
        {.tag = 2, .code = code_settings},
        {.tag = 3, .code = code_network, .cached = true},
        {.tag = 4, .code = code_stops},
        {.tag = 5, .code = code_trains, .cached = true},
        {.tag = 6, .code = code_positions},
        {.tag = 7, .kind = SECTION_HISTORY, .code = code_events, .cached = true},
        {.tag = 8, .code = code_signals, .is_empty = has_no_signals},
        {.tag = 9, .code = code_guests, .is_empty = has_no_guests},
        {.tag = 10, .code = code_locks, .is_empty = has_no_locks},
        {.tag = 11, .kind = SECTION_HISTORY, .code = code_blades, .is_empty = has_no_blades},
        {.tag = FIRST_WORKING_TAG, .kind = SECTION_WORKING, .code = code_working_state},
    };
    return index < COUNT_OF(sections) ? &sections[index] : NULL;
}

bool sections_caches_hold(World *world) {
    Buffer fresh = {0}, cached = {0};
    for (uint32_t i = 0; section_at(i); i++) {
        if (!section_at(i)->cached) continue;
        section_at(i)->code(world, &(Codec){.output = &fresh});
        section_at(i)->code(world, &(Codec){.output = &cached, .caching = CACHING_USE});
    }
    bool same = fresh.length == cached.length &&
                (fresh.length == 0 || memcmp(fresh.bytes, cached.bytes, fresh.length) == 0);
    buffer_free(&fresh);
    buffer_free(&cached);
    return same;
}
