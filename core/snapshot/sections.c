#include "core/snapshot/sections.h"

#include "core/base/limits.h"
#include "core/snapshot/railway_code.h"
#include "core/snapshot/train_code.h"
#include "core/snapshot/working_state.h"

static void code_clock(World *world, Codec *codec) {
    clock_code(&world->railway, codec);
}

static void code_settings(World *world, Codec *codec) {
    settings_code(&world->railway.settings, codec);
}

static void code_network(World *world, Codec *codec) {
    network_code(&world->railway.network, codec);
}

static void code_stops(World *world, Codec *codec) {
    stops_code(&world->railway.stops, &world->railway.network, codec);
}

/* Most of the time that saving takes is spent waiting for each train's arrays, so the loops below
 * fetch those of the train this far on. */
enum { TRAINS_AHEAD = 4 };

static const Train *train_ahead(const Railway *railway, const Train *train) {
    return ARRAY_END(&railway->trains) - train > TRAINS_AHEAD ? train + TRAINS_AHEAD : train;
}

static void write_trains(Railway *railway, Codec *codec) {
    ARRAY_EACH (Train, train, &railway->trains) {
        const Train *next = train_ahead(railway, train);
        __builtin_prefetch(next->thing.id);
        ARRAY_PREFETCH(&next->stock.consist.cars);
        ARRAY_PREFETCH(&next->orders.schedule.orders);
        if (train->thing.id == NULL) continue;
        registry_code_thing(&railway->train_registry, codec, &train->thing, train->id,
                            MAX_TRAINS + 1);
        train_definition_code(train, codec);
    }
}

static void code_trains(World *world, Codec *codec) {
    uint32_t count = registry_code(&world->railway.train_registry, codec, MAX_TRAINS + 1);
    if (!codec_reading(codec)) {
        write_trains(&world->railway, codec);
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
        if (train->thing.id == NULL) continue;
        train_planning_code(train, world->planner, codec);
        train_traffic_code(train, &world->railway, codec);
    }
}

const Section *section_at(uint32_t index) {
    static const Section sections[] = {
        {.tag = 1, .code = code_clock},
        {.tag = 2, .code = code_settings},
        {.tag = 3, .code = code_network},
        {.tag = 4, .code = code_stops},
        {.tag = 5, .code = code_trains},
        {.tag = 6, .code = code_positions},
        {.tag = 7, .kind = SECTION_HISTORY, .code = code_events},
        {.tag = FIRST_WORKING_TAG, .kind = SECTION_WORKING, .code = code_working_state},
    };
    return index < COUNT_OF(sections) ? &sections[index] : NULL;
}
