/* A stop node marks where a driver halts, often at a platform's very end. Each becomes a platform
 * near it on which a train stands clear of all other track. */
#include <inttypes.h>
#include <math.h>

#include "clients/sbctl/import/osm/lines.h"
#include "core/base/limits.h"
#include "core/base/trig.h"
#include "protocol/json/scan.h"

#define PLATFORM_LENGTH 200.0
#define SHORTEST_CLEAR_PLATFORM 60.0
#define END_MARGIN 2.0
/* How far a platform may lie from its stop node, and that node from its station's. */
#define FURTHEST_SLIDE 100.0
#define STATION_REACH 500.0
/* Stops of one name that are further apart than this belong to different stations. */
#define STATION_SIZE 2000.0
/* A station with no stop nodes gets a platform on the nearest track and on those beside it. */
#define STATION_WIDTH 12.0

typedef struct {
    int64_t id;
    Point point;
    char station[MAX_ID_BYTES + 1]; /* may be empty */
    TrackId track;
    Interval span;
} Platform;

typedef ARRAY(Platform) Platforms;

static int compare_by_x(const void *left, const void *right) {
    const Halt *a = left, *b = right;
    if (a->point.x != b->point.x) return a->point.x < b->point.x ? -1 : 1;
    return a->id != b->id ? (a->id < b->id ? -1 : 1) : strcmp(a->name, b->name);
}

/* `halts` are sorted by x. */
static const Halt *nearest_halt(const Halts *halts, Point point, bool named) {
    uint32_t low = 0;
    for (uint32_t high = halts->count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (halts->items[middle].point.x < point.x - STATION_REACH) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    const Halt *nearest = NULL;
    double least = STATION_REACH;
    for (uint32_t i = low; i < halts->count && halts->items[i].point.x < point.x + least; i++) {
        const Halt *halt = &halts->items[i];
        double distance = point_plan_distance(halt->point, point);
        if (distance >= least || halt->reach == 0 || (named && halt->name[0] == '\0')) continue;
        least = distance;
        nearest = halt;
    }
    return nearest;
}

/* Stop nodes are often named "Track 4" or "Central 4", or not at all. */
static const char *station_name(const Survey *survey, const Halt *stop) {
    const Halt *station = nearest_halt(&survey->stations, stop->point, true);
    if (station == NULL) return stop->name;
    bool is_platform_name = strlen(stop->name) < 3 || strpbrk(stop->name, "0123456789") != NULL ||
                            strstr(stop->name, station->name) != NULL;
    bool is_beside = point_plan_distance(station->point, stop->point) < STATION_REACH / 2;
    return is_platform_name || is_beside ? station->name : stop->name;
}

/* Makes it a legal name, with room left for a number. */
static void set_station(Platform *platform, const char *name) {
    size_t length = 0, available = strlen(name);
    for (size_t size; length < available; length += size) {
        size = utf8_sequence_length(name + length, available - length);
        if (size == 0 || length + size > MAX_ID_BYTES - 9) break;
        uint8_t first = (uint8_t)name[length], second = (uint8_t)name[length + 1];
        memcpy(platform->station + length, name + length, size);
        if (first < ' ' || first == 0x7f || (first == 0xc2 && second < 0xa0)) {
            memset(platform->station + length, ' ', size);
        }
    }
    platform->station[strcmp(name, "__proto__") == 0 ? 0 : length] = '\0';
}

static Interval platform_within(Interval room, double at) {
    double margin = lesser(END_MARGIN, (room.to - room.from) / 10);
    double half = lesser(PLATFORM_LENGTH, room.to - room.from - 2 * margin) / 2;
    double centre = clamp(at, room.from + margin + half, room.to - margin - half);
    return (Interval){centre - half, centre + half};
}

/* Of the stretches that foul no other track, takes the nearest that is long enough. */
static Interval platform_near(const Track *track, double at) {
    Interval best = {0, track->length};
    double least = FURTHEST_SLIDE, clear_from = 0;
    for (uint32_t i = 0; i <= track->zones.count; i++) {
        const Zone *zone = i < track->zones.count ? &track->zones.items[i] : NULL;
        if (zone != NULL && zone->seam) continue;
        Interval clear = {clear_from, zone != NULL ? zone->from : track->length};
        double distance = greater(0, greater(clear.from - at, at - clear.to));
        if (clear.to - clear.from >= SHORTEST_CLEAR_PLATFORM && distance < least) {
            least = distance;
            best = clear;
        }
        if (zone != NULL) clear_from = greater(clear_from, zone->to);
    }
    return platform_within(best, at);
}

static void add_platform(const Lines *lines, const Halt *halt, const char *station, Place place,
                         Platforms *platforms) {
    const Track *track = network_track(&lines->layout->network, place.track);
    Platform platform = {halt->id, halt->point, "", place.track, platform_near(track, place.at)};
    set_station(&platform, station);
    ARRAY_PUSH(platforms, platform);
}

static void place_stop(const Lines *lines, Halt *stop, Platforms *platforms) {
    Place place;
    double distance;
    if (stop->reach > 0 && network_nearest(&lines->layout->network, stop->point.x, stop->point.y,
                                           stop->reach, &place, &distance)) {
        add_platform(lines, stop, station_name(lines->survey, stop), place, platforms);
    } else {
        stop->reach = 0;
        tally_add(&lines->layout->left_out, "stop nodes that are not on the imported track", 1);
    }
}

static void place_station(const Lines *lines, const Halt *station, Platforms *platforms) {
    const Network *network = &lines->layout->network;
    Point point = station->point;
    Place place;
    double reach;
    if (nearest_halt(&lines->survey->stops, point, false) != NULL) return;
    if (!network_nearest(network, point.x, point.y, station->reach, &place, &reach)) {
        tally_add(&lines->layout->left_out, "stations with no stop node and no track in 50 m", 1);
        return;
    }
    reach += STATION_WIDTH;
    PieceRefs near = {0};
    network_pieces_in(
        network, (Box){point.x - reach, point.y - reach, point.x + reach, point.y + reach}, &near);
    TrackId last = NO_ID;
    ARRAY_EACH (const PieceRef, ref, &near) {
        const Piece *piece = &network_track(network, ref->track)->pieces.items[ref->piece];
        double along = piece_nearest(piece, point.x, point.y);
        bool abreast = ref->track == place.track || (along > 0 && along < piece->shape.length);
        if (ref->track == last || !abreast ||
            point_plan_distance(piece_point(piece, along), point) > reach) {
            continue;
        }
        last = ref->track;
        Place beside = {ref->track, FORWARD, piece->start_at + along};
        add_platform(lines, station, station->name, last == place.track ? place : beside,
                     platforms);
    }
    ARRAY_FREE(&near);
}

static int compare_platforms(const void *left, const void *right) {
    const Platform *a = left, *b = right;
    int order = strcmp(a->station, b->station);
    if (order != 0) return order;
    if (a->track != b->track) return a->track < b->track ? -1 : 1;
    if (a->span.from != b->span.from) return a->span.from < b->span.from ? -1 : 1;
    return (a->id > b->id) - (a->id < b->id);
}

/* Writes platforms that all have one name, as one station for each place that has that name. */
static void write_namesakes(Layout *layout, const Platform *platforms, uint32_t count) {
    ARRAY(Point) places = {0};
    const Platform *previous = NULL;
    for (const Platform *platform = platforms; platform < platforms + count; platform++) {
        if (previous && previous->track == platform->track &&
            previous->span.to > platform->span.from) {
            tally_add(&layout->left_out, "stop nodes that share a platform with another", 1);
            continue;
        }
        previous = platform;
        bool named = platform->station[0] != '\0';
        uint32_t place = 0;
        while (place < places.count &&
               point_plan_distance(places.items[place], platform->point) > STATION_SIZE) {
            place++;
        }
        if (named && place == places.count) ARRAY_PUSH(&places, platform->point);
        char id[24], station[2 * MAX_ID_BYTES];
        snprintf(id, sizeof id, "n%" PRId64, platform->id);
        snprintf(station, sizeof station, place == 0 ? "%s" : "%s (%u)", platform->station,
                 place + 1);
        layout_add_stop(layout, id, platform->track, platform->span, named ? station : NULL);
    }
    layout->station_count += places.count;
    ARRAY_FREE(&places);
}

void lines_add_stops(Lines *lines) {
    Survey *survey = lines->survey;
    Platforms platforms = {0};
    ARRAY_SORT(&survey->stops, compare_by_x);
    ARRAY_SORT(&survey->stations, compare_by_x);
    ARRAY_EACH (Halt, stop, &survey->stops) place_stop(lines, stop, &platforms);
    ARRAY_EACH (const Halt, station, &survey->stations) place_station(lines, station, &platforms);
    if (platforms.count > MAX_STOPS) {
        tally_add(&lines->layout->left_out, "stops beyond what a world holds",
                  platforms.count - MAX_STOPS);
        platforms.count = MAX_STOPS;
    }
    ARRAY_SORT(&platforms, compare_platforms);
    for (uint32_t first = 0, past = 0; first < platforms.count; first = past) {
        const char *name = platforms.items[first].station;
        while (past < platforms.count && strcmp(platforms.items[past].station, name) == 0) past++;
        write_namesakes(lines->layout, &platforms.items[first], past - first);
    }
    ARRAY_FREE(&platforms);
}
