#include "tests/support/region.h"

#include <stdio.h>

#include "tests/support/layout.h"

enum { MAX_STATIONS = 64, TRIES = 30 };

#define SHORTEST_LINE 400.0
#define LONGEST_LINE 1800.0
/* How much of a loop a turnout fouls. */
#define FOULED 40.0

typedef enum { PLACE_JUNCTION, PLACE_LOOP, PLACE_STATION, PLACE_TERMINUS } PlaceKind;

/* Where a line can start, and which way it must bend to part from its neighbour: 0 for either. */
typedef struct {
    Pose pose;
    int bend;
} OpenEnd;

typedef struct {
    World *world;
    RegionKind kind;
    uint64_t random;
    ARRAY(OpenEnd) ends;
    IdList lines, berths;
    uint32_t stations;
} Region;

static bool chance(Region *region, double share) {
    return random_between(&region->random, 0, 1) < share;
}

static bool is_line(const Region *region, TrackId id) {
    return world_track(region->world, id)->thing.id->chars[0] == 'l';
}

/* Whether the zone is within a turnout's length of a junction that both its tracks have. */
static bool is_at_turnout(const Region *region, const Track *track, const Zone *zone) {
    ARRAY_EACH (const Mark, mark, &track->marks) {
        if (zone->to > mark->at + 80 || zone->from < mark->at - 80) continue;
        ARRAY_EACH (const Mark, other, &world_track(region->world, zone->other)->marks) {
            if (other->junction == mark->junction) return true;
        }
    }
    return false;
}

static bool lies_clear(const Region *region, TrackId id) {
    if (id == NO_ID) return false;
    const Track *track = world_track(region->world, id);
    ARRAY_EACH (const Zone, zone, &track->zones) {
        bool may_cross =
            region->kind != REGION_TWO_WAY && is_line(region, id) && is_line(region, zone->other);
        if (!may_cross && !is_at_turnout(region, track, zone)) return false;
    }
    return true;
}

/* The name lasts until the next call. */
static const char *numbered(const char *prefix, uint32_t number) {
    static char name[32];
    snprintf(name, sizeof name, "%s%u", prefix, number);
    return name;
}

static bool conclude(Region *region, bool keep) {
    (keep ? world_commit : world_roll_back)(region->world);
    return keep;
}

static TrackId lay_line(Region *region, OpenEnd end) {
    double length = random_between(&region->random, SHORTEST_LINE, LONGEST_LINE);
    double radius = random_between(&region->random, 200, 400);
    double angle_deg = random_between(&region->random, 15, 80);
    int bend = end.bend ? end.bend : chance(region, 0.5) ? 1 : -1;
    PieceShape curve = ARC(radius, bend * lesser(angle_deg, degrees(0.8 * length / radius)));
    return try_lay(region->world, numbered("line", region->lines.count), end.pose,
                   PIECES(curve, STRAIGHT(length - curve.length)));
}

static void furnish(Region *region, PlaceKind kind, TrackId main, TrackId side) {
    ARRAY_PUSH(&region->berths, main);
    ARRAY_PUSH(&region->berths, side);
    if (kind == PLACE_LOOP) return;
    const char *station = numbered("town", region->stations++);
    double at = (world_track(region->world, main)->length + (kind == PLACE_TERMINUS) * FOULED) / 2;
    add_stop(region->world, NULL, main, at, 120, station);
    add_stop(region->world, NULL, side, at, 120, station);
}

static void open_junction(Region *region, Pose pose) {
    int bend = chance(region, 0.5) ? 1 : -1;
    ARRAY_PUSH(&region->ends, (OpenEnd){pose, bend});
    if (chance(region, 0.3)) pose.heading += PI;
    ARRAY_PUSH(&region->ends, (OpenEnd){pose, -bend});
}

/* Lays a line and what it leads to, and adds the ends that this leaves open. */
static bool try_extend(Region *region, OpenEnd end, PlaceKind kind) {
    World *world = region->world;
    world_begin(world);
    TrackId line = lay_line(region, end), main = NO_ID, side = NO_ID;
    bool clear = lies_clear(region, line), through = kind != PLACE_TERMINUS;
    if (clear && kind != PLACE_JUNCTION) {
        Pose start = pose_at_end(world, line);
        double length = random_between(&region->random, 200, 500) + (1 + through) * FOULED;
        main =
            try_lay(world, numbered("main", region->lines.count), start, PIECES(STRAIGHT(length)));
        side = try_lay_beside(world, numbered("side", region->lines.count), start, length, through);
        clear = lies_clear(region, main) && lies_clear(region, side);
    }
    if (!conclude(region, clear)) return false;
    ARRAY_PUSH(&region->lines, line);
    if (kind == PLACE_JUNCTION) {
        open_junction(region, pose_at_end(world, line));
        return true;
    }
    furnish(region, kind, main, side);
    if (through) ARRAY_PUSH(&region->ends, (OpenEnd){pose_at_end(world, main), 0});
    if (through && region->kind == REGION_MIXED && chance(region, 0.3)) {
        must(world_set_one_way(world, side, true, &refusal));
    }
    return true;
}

static bool extend(Region *region, uint32_t end_index, PlaceKind kind) {
    OpenEnd end = region->ends.items[end_index];
    ARRAY_REMOVE(&region->ends, end_index);
    for (int i = 0; i < TRIES; i++) {
        if (try_extend(region, end, kind)) return true;
    }
    return false;
}

static bool try_link(Region *region, Pose from, Pose to, double longest) {
    World *world = region->world;
    world_begin(world);
    TrackId line = try_lay_between(world, numbered("line", region->lines.count), from, to, 200);
    double length = line == NO_ID ? 0 : world_track(world, line)->length;
    if (!conclude(region,
                  length >= SHORTEST_LINE && length <= longest && lies_clear(region, line))) {
        return false;
    }
    ARRAY_PUSH(&region->lines, line);
    if (region->kind == REGION_MIXED && chance(region, 0.5)) {
        must(world_set_one_way(world, line, true, &refusal));
    }
    return true;
}

static bool close_a_cycle(Region *region) {
    for (uint32_t last = region->ends.count; last-- > 0;) {
        for (uint32_t first = 0; first < last; first++) {
            Pose to = region->ends.items[last].pose;
            to.heading += PI;
            if (!try_link(region, region->ends.items[first].pose, to, LONGEST_LINE)) continue;
            ARRAY_REMOVE(&region->ends, last);
            ARRAY_REMOVE(&region->ends, first);
            return true;
        }
    }
    return false;
}

static PlaceKind random_double_track(Region *region) {
    return chance(region, 0.55) ? PLACE_STATION : PLACE_LOOP;
}

static bool grow_two_way(Region *region, uint32_t line_count, bool cycles) {
    World *world = region->world;
    Pose inwards = pose_at(0, 0, 180);
    TrackId main = lay(world, "main", inwards, PIECES(STRAIGHT(300)));
    furnish(region, PLACE_TERMINUS, main, try_lay_beside(world, "side", inwards, 300, false));
    ARRAY_PUSH(&region->ends, (OpenEnd){pose_at(0, 0, 0), 0});

    /* Each open end will take one more line, but for the two that a cycle joins. */
    while (region->lines.count + region->ends.count < line_count + cycles) {
        bool room = region->lines.count + region->ends.count + 2 <= line_count + cycles;
        PlaceKind kind = room && chance(region, 0.3) ? PLACE_JUNCTION : random_double_track(region);
        if (!extend(region, random_below(&region->random, region->ends.count), kind)) return false;
    }
    if (cycles && !close_a_cycle(region)) return false;
    if (cycles && line_count > 12) close_a_cycle(region);
    while (region->ends.count > 0) {
        if (!extend(region, 0, PLACE_TERMINUS)) return false;
    }
    return true;
}

static Pose pose_on_a_line(Region *region) {
    TrackId line = region->lines.items[random_below(&region->random, region->lines.count)];
    double at =
        random_between(&region->random, 0.3, 0.7) * world_track(region->world, line)->length;
    return pose_on(region->world, line, at, FORWARD);
}

/* Each chord leaves the network and comes back to it, so every place can reach every other. */
static bool grow_one_way(Region *region, uint32_t line_count) {
    Pose from = pose_at(0, 0, 0), to = from;
    while (region->lines.count + 2 <= line_count) {
        ARRAY_PUSH(&region->ends, (OpenEnd){from, 0});
        for (uint32_t more = region->lines.count ? 1 + chance(region, 0.5) : 3; more > 0; more--) {
            if (!extend(region, 0, random_double_track(region))) return false;
        }
        if (!try_link(region, region->ends.items[--region->ends.count].pose, to, INFINITY))
            return false;
        from = pose_on_a_line(region);
        to = pose_on_a_line(region);
    }
    for (TrackId id = 0; id < region->world->railway.network.tracks.count; id++) {
        if (world_track(region->world, id)->thing.id == NULL) continue;
        must(world_set_one_way(region->world, id, true, &refusal));
    }
    return true;
}

static uint32_t take_at_random(IdList *list, uint64_t *random) {
    uint32_t index = random_below(random, list->count), taken = list->items[index];
    ARRAY_REMOVE(list, index);
    return taken;
}

bool region_give_round(World *world, TrainId id, uint64_t *random) {
    IdList stations = {0};
    for (uint32_t i = 0; i < MAX_STATIONS; i++) {
        if (stops_of_station(&world->railway.stops, numbered("town", i))->count)
            ARRAY_PUSH(&stations, i);
    }
    bool enough = stations.count >= 2;
    Buffer words = {0};
    for (uint32_t left = 2 + random_below(random, 3); enough && left > 0 && stations.count;
         left--) {
        buffer_printf(&words, "@town%u ", take_at_random(&stations, random));
    }
    if (enough) give_orders_like(world, id, words.bytes, (Order){.dwell = 30}, true);
    buffer_free(&words);
    ARRAY_FREE(&stations);
    return enough;
}

static void populate(Region *region) {
    for (uint32_t i = 0, count = (region->berths.count + 1) / 3; i < count; i++) {
        TrackId berth = take_at_random(&region->berths, &region->random);
        const Track *track = world_track(region->world, berth);
        Direction direction = track->one_way || chance(region, 0.5) ? FORWARD : BACKWARD;
        uint32_t cars = 3 + random_below(&region->random, 3);
        Place nose = {berth, direction, track->length / 2 + direction * (CAR_LENGTH * cars / 2)};
        TrainDef def = train_def(numbered("t", i), cars, nose);
        def.performance.max_speed = random_between(&region->random, 15, 30);
        TrainId id = try_add_train(region->world, def);
        must(id != NO_ID && region_give_round(region->world, id, &region->random));
    }
}

World *region_create(RegionKind kind, uint64_t seed, uint32_t tick_rate) {
    uint64_t random = hash_mix(seed * REGION_KINDS + kind);
    uint32_t line_count = 6 + random_below(&random, 15);
    World *world = NULL;
    while (world == NULL) {
        Region region = {.world = world_create(tick_rate, seed), kind, random_next(&random)};
        bool grown = kind == REGION_ONE_WAY ? grow_one_way(&region, line_count)
                                            : grow_two_way(&region, line_count, seed % 2);
        if (grown && region.stations >= 2) {
            populate(&region);
            world = region.world;
        } else {
            world_destroy(region.world);
        }
        ARRAY_FREE(&region.ends);
        ARRAY_FREE(&region.lines);
        ARRAY_FREE(&region.berths);
    }
    world_clear_changes(world);
    return world;
}
