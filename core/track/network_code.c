/* A network in a snapshot. */
#include "core/base/memory.h"
#include "core/track/build.h"
#include "core/track/joins.h"
#include "core/track/marks.h"
#include "core/track/undo.h"
#include "core/track/zones.h"

/* While one thing is written, the parts of the one this far on are fetched from memory. */
#define LOOK_AHEAD 8

PREFETCHER prefetch_track(const Track *track) {
    __builtin_prefetch(track->thing.id);
    ARRAY_PREFETCH(&track->pieces);
    ARRAY_PREFETCH(&track->marks);
}

static void code_pose(Codec *codec, Pose *pose) {
    const double most = MAX_COORDINATE + 1;
    codec_f64(codec, "x", &pose->point.x, -most, most);
    codec_f64(codec, "y", &pose->point.y, -most, most);
    codec_f64(codec, "z", &pose->point.z, -most, most);
    codec_f64(codec, "heading", &pose->heading, 0, 2 * PI);
}

static void code_junction(Junction *junction, Codec *codec) {
    code_pose(codec, &junction->pose);
    codec_end_record(codec);
}

static void write_junction(void *table, uint64_t slot, Codec *codec) {
    Network *network = table;
    Junction *junction = network_junction(network, (JunctionId)slot);
    if (slot + LOOK_AHEAD < network->junctions.count)
        __builtin_prefetch(junction[LOOK_AHEAD].thing.id);
    if (junction->thing.id == NULL) return;
    registry_code_thing(&network->junction_registry, codec, &junction->thing, (JunctionId)slot,
                        MAX_JUNCTIONS);
    code_junction(junction, codec);
}

static void code_junctions(Network *network, Codec *codec) {
    Registry *registry = &network->junction_registry;
    uint32_t count = registry_code(registry, codec, MAX_JUNCTIONS);
    if (!codec_reading(codec)) {
        record_cache_write_table(&network->saved_junctions, write_junction, NULL, network,
                                 network->junctions.count, codec);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        Thing thing = {0};
        JunctionId slot = registry_code_thing(registry, codec, &thing, 0, MAX_JUNCTIONS);
        if (slot == NO_ID) return;
        ARRAY_RESERVE(&network->junctions, slot + 1);
        network->junctions.count = slot + 1;
        network_junction(network, slot)->thing = thing;
        code_junction(network_junction(network, slot), codec);
    }
}

/* Its ranges are left to track_build. */
static void code_shape(Codec *codec, PieceShape *shape) {
    bool is_arc = shape->radius != 0;
    codec_bool(codec, "kind of piece", &is_arc);
    codec_f64(codec, "piece length", &shape->length, 0, INFINITY);
    codec_f64(codec, "grade", &shape->grade, -INFINITY, INFINITY);
    if (!is_arc) return;
    codec_f64(codec, "radius", &shape->radius, 0, INFINITY);
    codec_f64(codec, "angle", &shape->angle_deg, -INFINITY, INFINITY);
}

static void code_pieces(Track *track, Codec *codec) {
    uint32_t count = codec_count(codec, "count of pieces", track->pieces.count, MAX_PIECES);
    if (!codec_reading(codec)) {
        code_pose(codec, &track->pieces.items[0].start);
        ARRAY_EACH (Piece, piece, &track->pieces) code_shape(codec, &piece->shape);
        return;
    }
    Pose start = {0};
    code_pose(codec, &start);
    PieceShape *shapes = memory_new(count + 1, sizeof *shapes);
    for (uint32_t i = 0; i < count; i++) code_shape(codec, &shapes[i]);
    RailError error;
    if (!codec->fault)
        codec_require(codec, track_build(track, start, shapes, count, &error), "pieces");
    free(shapes);
}

static void code_limits(Track *track, Codec *codec) {
    codec_bool(codec, "one way", &track->one_way);
    codec_f64(codec, "speed limit", &track->speed_limit, 0, MAX_SPEED);
    codec_require(codec, track->speed_limit == 0 || track->speed_limit >= MIN_SPEED, "speed limit");
    CODEC_ARRAY(codec, "count of speed ranges", &track->speed_ranges, MAX_SPEED_RANGES);
    double reached = 0;
    ARRAY_EACH (SpeedRange, range, &track->speed_ranges) {
        codec_f64(codec, "speed range", &range->from, reached, track->length);
        codec_f64(codec, "speed range", &range->to, range->from, track->length);
        codec_f64(codec, "speed range", &range->limit, MIN_SPEED, MAX_SPEED);
        codec_require(codec, range->from < range->to, "speed range");
        reached = range->to;
    }
}

enum { TRACK_PREFERRED = 1, TRACK_CLASSES, TRACK_PARENT };

static void code_tagged_rules(Track *track, Codec *codec) {
    if (codec_tagged(codec, TRACK_PREFERRED, track->preferred != 0)) {
        bool forward = track->preferred == FORWARD;
        codec_bool(codec, "preferred", &forward);
        if (codec_reading(codec)) track->preferred = forward ? FORWARD : BACKWARD;
    }
    if (codec_tagged(codec, TRACK_CLASSES, track->restricted)) {
        if (codec_reading(codec)) track->restricted = true;
        CODEC_ARRAY(codec, "classes", &track->classes, MAX_CLASSES);
        ARRAY_EACH (Text *, name, &track->classes) {
            codec_text(codec, "class", name, MAX_ID_BYTES);
            codec_require(codec, *name != NULL, "class");
        }
    }
}

static bool mark_can_be_added(const Network *network, const Track *track, const Mark *mark) {
    if (mark->junction >= network->junctions.count) return false;
    const Junction *junction = network_junction(network, mark->junction);
    bool in_order =
        track->marks.count == 0 ? mark->at == 0 : mark->at > ARRAY_LAST(&track->marks).at;
    return in_order && junction->thing.id && joins_mark_fits(network, track, mark) &&
           junction_leg_count(junction) + mark_leg_count(track, mark->at) <= MAX_LEGS;
}

static void code_marks(Network *network, TrackId id, Codec *codec) {
    const Track *track = network_track(network, id);
    uint32_t count = codec_count(codec, "count of marks", track->marks.count, UINT32_MAX);
    for (uint32_t i = 0; i < count && !codec->fault; i++) {
        Mark mark = codec_reading(codec) ? (Mark){0} : track->marks.items[i];
        codec_f64(codec, "mark", &mark.at, 0, track->length);
        codec_u32(codec, "junction of a mark", &mark.junction, MAX_JUNCTIONS);
        CODEC_ENUM(codec, "side of a mark", &mark.forward_side, 1);
        if (!codec_reading(codec) || codec->fault) continue;
        if (codec_require(codec, mark_can_be_added(network, track, &mark), "mark")) {
            marks_attach(network, id, mark);
        }
    }
    codec_require(codec, track->marks.count >= 2 && ARRAY_LAST(&track->marks).at == track->length,
                  "mark");
}

static void code_track(Network *network, TrackId slot, Codec *codec) {
    Track *track = network_track(network, slot);
    code_pieces(track, codec);
    code_limits(track, codec);
    code_marks(network, slot, codec);
    code_tagged_rules(track, codec);
    if (codec_tagged(codec, TRACK_PARENT, track->parent_serial != 0))
        codec_u64(codec, "parent serial", &track->parent_serial, track->thing.serial);
    codec_end_record(codec);
}

static void write_track(void *table, uint64_t slot, Codec *codec) {
    Network *network = table;
    Track *track = network_track(network, (TrackId)slot);
    if (slot + LOOK_AHEAD < network->tracks.count) prefetch_track(track + LOOK_AHEAD);
    if (track->thing.id == NULL) return;
    registry_code_thing(&network->track_registry, codec, &track->thing, (TrackId)slot, MAX_TRACKS);
    code_track(network, (TrackId)slot, codec);
}

static void code_tracks(Network *network, Codec *codec) {
    Registry *registry = &network->track_registry;
    uint32_t count = registry_code(registry, codec, MAX_TRACKS);
    if (!codec_reading(codec)) {
        record_cache_write_table(&network->saved_tracks, write_track, NULL, network,
                                 network->tracks.count, codec);
        return;
    }
    for (uint32_t i = 0; i < count; i++) {
        Thing thing = {0};
        TrackId slot = registry_code_thing(registry, codec, &thing, 0, MAX_TRACKS);
        if (slot == NO_ID) return;
        ARRAY_RESERVE(&network->tracks, slot + 1);
        network->tracks.count = slot + 1;
        network_track(network, slot)->thing = thing;
        code_track(network, slot, codec);
    }
}

static int compare_serials(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static bool track_serials_differ(const Network *network) {
    ARRAY(uint64_t) serials = {0};
    ARRAY_EACH (const Track, track, &network->tracks) {
        if (track->thing.id) ARRAY_PUSH(&serials, track->thing.serial);
    }
    ARRAY_SORT(&serials, compare_serials);
    uint32_t checked = 1;
    while (checked < serials.count && serials.items[checked - 1] != serials.items[checked])
        checked++;
    bool differ = checked >= serials.count;
    ARRAY_FREE(&serials);
    return differ;
}

static void derive(Network *network, Codec *codec) {
    ARRAY_EACH (const Junction, junction, &network->junctions) {
        codec_require(codec, !junction->thing.id || !junction_is_spare(junction), "junction");
    }
    if (!codec_require(codec, track_serials_differ(network), "serial")) return;
    for (TrackId id = 0; id < network->tracks.count; id++) {
        if (network_track(network, id)->thing.id) index_add_track(network, id);
    }
    /* More than any edit is allowed, so that whatever was admitted also loads. */
    Effort total = ENDLESS_EFFORT;
    RailError error;
    codec_require(codec, zones_find_all(network, 4 * STEPS_PER_TRACK, &total, &error), "zones");
}

void network_forget_saved(Network *network, Kind kind, uint32_t id) {
    if (kind == KIND_TRACK) record_cache_forget(&network->saved_tracks, id);
    if (kind == KIND_JUNCTION) record_cache_forget(&network->saved_junctions, id);
}

void network_code(Network *network, Codec *codec) {
    codec_f64(codec, "clearance", &network->clearance, MIN_SPACING, MAX_CLEARANCE);
    codec_f64(codec, "headroom", &network->headroom, MIN_SPACING, MAX_HEADROOM);
    code_junctions(network, codec);
    code_tracks(network, codec);
    if (codec_reading(codec) && !codec->fault) derive(network, codec);
}
