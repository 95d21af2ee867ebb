/* A whole world as bytes. docs/storage.md describes the format. */
#include <stdio.h>

#include "core/base/hash.h"
#include "core/snapshot/format_1.h"
#include "core/snapshot/mend.h"
#include "core/snapshot/sections.h"
#include "core/snapshot/validate.h"
#include "core/snapshot/working_state.h"

enum { SNAPSHOT_FORMAT = 2 };

/* Saving */

static void write_section(World *world, const Section *section, Caching caching, Buffer *bytes) {
    if (section->is_empty && section->is_empty(world)) return;
    uint64_t length = 0;
    buffer_append(bytes, &section->tag, 1);
    buffer_append(bytes, &length, sizeof length);
    size_t start = bytes->length;
    section->code(world, &(Codec){.output = bytes, .caching = caching});
    length = bytes->length - start;
    memcpy(bytes->bytes + start - sizeof length, &length, sizeof length);
}

void world_save(World *world, Buffer *bytes) {
    codec_write_u64(bytes, SNAPSHOT_FORMAT);
    codec_write_u64(bytes, SIMULATION_VERSION);
    for (uint32_t i = 0; section_at(i); i++)
        write_section(world, section_at(i), CACHING_USE, bytes);
}

static Codec fill_caches(World *world, int64_t runs) {
    Buffer scratch = {0};
    Codec codec = {.output = &scratch, .caching = CACHING_FILL, .runs_to_fill = runs};
    for (uint32_t i = 0; section_at(i) && codec.runs_to_fill >= 0; i++) {
        if (section_at(i)->cached) section_at(i)->code(world, &codec);
    }
    buffer_free(&scratch);
    codec.output = NULL;
    return codec;
}

bool world_prepare_save(World *world, uint32_t *calls) {
    enum { RUNS_AT_ONCE = 256, MOST_CALLS = 1000 };
    bool filled = fill_caches(world, RUNS_AT_ONCE).runs_to_fill >= 0;
    *calls = filled || *calls == MOST_CALLS ? 0 : *calls + 1;
    return *calls == 0;
}

/* Stops, signals and landmarks are taken to add a quarter. */
size_t world_estimate_save(World *world) {
    size_t bytes = fill_caches(world, 0).cached_bytes + sections_estimate_trains(world);
    return bytes + bytes / 4;
}

/* It uses no cache, so that comparing a world with its loaded copy checks those too. */
uint64_t world_hash(World *world) {
    Buffer bytes = {0};
    uint64_t hash = SIMULATION_VERSION;
    for (uint32_t i = 0; section_at(i); i++) {
        if (section_at(i)->kind == SECTION_HISTORY) continue;
        write_section(world, section_at(i), CACHING_OFF, &bytes);
        if (bytes.length > 0) hash = hash_bytes(bytes.bytes, bytes.length, hash);
        bytes.length = 0;
    }
    buffer_free(&bytes);
    return hash;
}

uint64_t world_quick_hash(const World *world) {
    const Railway *railway = &world->railway;
    uint64_t counts[] = {railway->tick,
                         railway->random,
                         railway->events.last_seq,
                         railway->network.track_registry.next_serial,
                         railway->network.junction_registry.next_serial,
                         railway->stops.registry.next_serial,
                         railway->train_registry.next_serial};
    uint64_t hash = hash_bytes(counts, sizeof counts, SIMULATION_VERSION);
    ARRAY_EACH (const Train, train, &railway->trains) {
        double motion[] = {train->motion.speed, train->motion.odometer};
        if (train->thing.id) hash = hash_bytes(motion, sizeof motion, hash);
    }
    return hash;
}

/* Loading */

/* Moves past a section whose tag has been read, and returns a codec for what it holds. */
static Codec take_section(Codec *codec) {
    uint64_t length = 0;
    if (codec_require(codec, codec->remaining >= sizeof length, "length of a section"))
        memcpy(&length, codec->input, sizeof length);
    codec_skip(codec, "length of a section", sizeof length);
    Codec inner = *codec;
    if (codec_require(codec, length <= codec->remaining, "length of a section"))
        codec_skip(codec, "length of a section", (size_t)length);
    inner.remaining = (size_t)length;
    return inner;
}

uint64_t snapshot_hash(const void *bytes, size_t length) {
    Codec codec = {.input = bytes, .remaining = length};
    uint64_t hash = SIMULATION_VERSION;
    codec_read_u64(&codec, "format", SNAPSHOT_FORMAT);
    codec_read_u64(&codec, "simulation", SIMULATION_VERSION);
    for (uint32_t i = 0; section_at(i); i++) {
        const uint8_t *start = codec.input;
        if (!codec_tagged(&codec, section_at(i)->tag, false)) continue;
        take_section(&codec);
        if (section_at(i)->kind != SECTION_HISTORY)
            hash = hash_bytes(start, (size_t)(codec.input - start), hash);
    }
    return hash;
}

static void read_section(World *world, const Section *section, Codec *codec) {
    Codec inner = take_section(codec);
    if (codec->fault) return;
    section->code(world, &inner);
    codec_require(&inner, inner.remaining == 0, "length of a section");
    codec->fault = inner.fault;
    codec->unknown_tag = inner.unknown_tag;
}

/* For a section that is not where it belongs, or is no section of this version's. */
static void fail_at_section(Codec *codec) {
    codec->unknown_tag = codec->remaining > 0;
    for (uint32_t i = 0; codec->unknown_tag && section_at(i); i++)
        codec->unknown_tag = section_at(i)->tag != *codec->input;
    codec->fault = "section";
}

static void read_sections(World *world, Codec *codec, bool with_working_state) {
    for (uint32_t i = 0; section_at(i) && !codec->fault; i++) {
        const Section *section = section_at(i);
        if (section->kind == SECTION_WORKING && !with_working_state) break;
        if (codec_tagged(codec, section->tag, false)) {
            read_section(world, section, codec);
        } else if (section->is_empty == NULL) {
            fail_at_section(codec);
        }
    }
    while (!with_working_state && codec->remaining > 0 && *codec->input >= FIRST_WORKING_TAG &&
           codec_tagged(codec, *codec->input, false)) {
        take_section(codec);
    }
    if (!codec->fault && codec->remaining > 0) fail_at_section(codec);
}

/* Checks the trains, and makes what is derived. Returns a fault or NULL. */
static const char *revive_trains(World *world, LoadReport *report) {
    bool restart = report->converted;
    Railway *railway = &world->railway;
    ARRAY_EACH (Train, train, &railway->trains) {
        if (train->thing.id == NULL) continue;
        bool stored = train_is_stored(train);
        if (stored != (train->route.path.count == 0)) return "a train has no place, or two";
        if (restart) train_restart_planning(railway, train);
        if (restart && !stored) {
            mend_train(&railway->network, train, report);
            train_restart_traffic(train);
        }
        const char *fault = train_fault(world, train);
        if (fault) return fault;
        railway_count_train(railway, train, 1);
        train_revive(railway, train, restart);
        train->changed.placement = train->changed.status = train->changed.definition =
            railway->revision;
    }
    railway->lineside_changes.count = 0;
    if (restart) planner_restart(world);
    return planner_resume(world);
}

static const char *read_world(World *world, Codec *codec, LoadReport *report) {
    if (codec->format == 1) {
        format_1_read(&world->railway, codec);
        codec_require(codec, codec->remaining == 0, "length");
    } else {
        read_sections(world, codec, !report->converted);
    }
    const char *fault = codec->fault ? codec->fault : mend_stops(&world->railway, report);
    return fault ? fault : revive_trains(world, report);
}

World *world_load(const void *bytes, size_t length, LoadReport *report, RailError *error) {
    LoadReport unwanted;
    if (report == NULL) report = &unwanted;
    *report = (LoadReport){0};
    Codec codec = {.input = bytes, .remaining = length};
    codec_u32(&codec, "format", &codec.format, UINT32_MAX);
    if (codec.format > SNAPSHOT_FORMAT) {
        rail_describe(error, RAIL_UNAVAILABLE, "",
                      "the world is stored in format %u, and this version reads only up to %d",
                      codec.format, SNAPSHOT_FORMAT);
        return NULL;
    }
    codec_require(&codec, codec.format > 0, "format");
    codec_u32(&codec, "simulation", &report->simulation, UINT32_MAX);
    report->converted = codec.format == 1 || report->simulation != SIMULATION_VERSION;
    World *world = world_create(1, 0);
    Codec from_the_start = codec;
    const char *fault = read_world(world, &codec, report);
    if (fault && !codec.fault && !report->converted) {
        /* A train is not valid. Only one that starts afresh can be mended. */
        world_destroy(world);
        world = world_create(1, 0);
        *report = (LoadReport){.simulation = report->simulation, .converted = true};
        fault = read_world(world, &from_the_start, report);
        if (report->mended++ == 0)
            snprintf(report->first_mend, sizeof report->first_mend,
                     "every train asks for its route again");
    }
    if (fault == NULL) return world;
    if (codec.unknown_tag) {
        rail_describe(error, RAIL_UNAVAILABLE, "",
                      "the world uses a feature of a later version than this one");
    } else {
        rail_describe(error, RAIL_INVALID_PARAMS, "", "the stored world is damaged (%s)", fault);
    }
    world_destroy(world);
    return NULL;
}
