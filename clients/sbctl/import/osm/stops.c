/* A stop node marks where a driver halts, often at a platform's very end. Each becomes a platform
 * near it on which a train stands clear of all other track. */
#include <inttypes.h>
#include <math.h>

#include "clients/sbctl/import/osm/lines.h"
#include "core/base/limits.h"
#include "core/base/trig.h"

/* As shares of the kind's platform length: the least clear track that will do for one, and how
 * far that may be from the stop's node. */
#define SHORTEST_CLEAR 0.3
#define FURTHEST_SLIDE 0.5
#define END_MARGIN 2.0
/* How far a stop may be from the station whose name it bears. */
#define NAMESAKE_REACH 500.0
/* Stops of one name that are further apart than this belong to different stations. */
#define STATION_SIZE 2000.0
/* A station with no stop nodes gets a platform on the nearest track and on those beside it. */
#define STATION_WIDTH 12.0

typedef struct {
    int64_t id;
    Point point;
    char station[MAX_ID_BYTES - 8]; /* may be empty, and leaves room for a number */
    TrackId track;
    Interval span;
    bool clear; /* of all other track */
} Platform;

typedef ARRAY(Platform) Platforms;

static int compare_by_x(const void *left, const void *right) {
    const Halt *a = left, *b = right;
    if (a->point.x != b->point.x) return a->point.x < b->point.x ? -1 : 1;
    return a->id != b->id ? (a->id < b->id ? -1 : 1) : strcmp(a->name, b->name);
}

/* `halts` are sorted by x. The first that may be in reach of the point. */
static Halt *first_in_reach(const Halts *halts, Point point) {
    uint32_t low = 0;
    for (uint32_t high = halts->count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (halts->items[middle].point.x < point.x - NAMESAKE_REACH) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return ARRAY_FROM(halts, low);
}

/* From the weakest reason to think that a stop belongs to a station, to the strongest. */
typedef enum { UNRELATED, NEARBY, SAME_NAME } Kinship;

/* Stop nodes are often named "Track 4" or "Central 4", or not at all. */
static Kinship kinship(const Halt *stop, const Halt *station) {
    double distance = point_plan_distance(station->point, stop->point);
    if (distance >= NAMESAKE_REACH || stop->kind->family != station->kind->family) return UNRELATED;
    if (station->name[0] != '\0' && strcmp(stop->name, station->name) == 0) return SAME_NAME;
    bool is_platform_name = strlen(stop->name) < 3 || strpbrk(stop->name, "0123456789") != NULL ||
                            (station->name[0] != '\0' && strstr(stop->name, station->name) != NULL);
    double reach = lesser(stop->kind->station_reach, station->kind->station_reach);
    return distance < (is_platform_name ? reach : reach / 2) ? NEARBY : UNRELATED;
}

/* Of the named stations that are most closely related to the stop, the nearest. May be NULL. */
static const Halt *station_of(const Survey *survey, const Halt *stop) {
    const Halt *best = NULL, *end = ARRAY_END(&survey->stations);
    Kinship closest = NEARBY;
    double least = INFINITY;
    for (const Halt *station = first_in_reach(&survey->stations, stop->point);
         station != end && station->point.x < stop->point.x + NAMESAKE_REACH; station++) {
        Kinship found = station->name[0] == '\0' ? UNRELATED : kinship(stop, station);
        double distance = point_plan_distance(station->point, stop->point);
        if (found < closest || (found == closest && distance >= least)) continue;
        best = station;
        closest = found;
        least = distance;
    }
    return best;
}

/* Stops bear their stations' names by now. One with no name is served by any stop nearby. */
static bool is_served(const Survey *survey, const Halt *station) {
    const Halt *end = ARRAY_END(&survey->stops);
    for (const Halt *stop = first_in_reach(&survey->stops, station->point);
         stop != end && stop->point.x < station->point.x + NAMESAKE_REACH; stop++) {
        Kinship needed = station->name[0] == '\0' ? NEARBY : SAME_NAME;
        if (stop->reach > 0 && kinship(stop, station) >= needed) return true;
    }
    return false;
}

static Interval platform_within(Interval room, double at, double length) {
    double margin = lesser(END_MARGIN, (room.to - room.from) / 10);
    double half = lesser(length, room.to - room.from - 2 * margin) / 2;
    double centre = clamp(at, room.from + margin + half, room.to - margin - half);
    return (Interval){centre - half, centre + half};
}

/* Of the stretches that foul no other track, finds the nearest that is long enough. */
static bool find_clear_stretch(const Track *track, double at, double length, Interval *best) {
    double least = FURTHEST_SLIDE * length, clear_from = 0;
    bool found = false;
    for (uint32_t i = 0; i <= track->zones.count; i++) {
        const Zone *zone = i < track->zones.count ? &track->zones.items[i] : NULL;
        if (zone != NULL && zone->seam) continue;
        Interval clear = {clear_from, zone != NULL ? zone->from : track->length};
        double distance = greater(0, greater(clear.from - at, at - clear.to));
        if (clear.to - clear.from >= SHORTEST_CLEAR * length && distance < least) {
            least = distance;
            *best = clear;
            found = true;
        }
        if (zone != NULL) clear_from = greater(clear_from, zone->to);
    }
    return found;
}

static void add_platform(const Lines *lines, const Halt *halt, Place place, Platforms *platforms) {
    const Track *track = network_track(&lines->layout->network, place.track);
    double length = halt->kind->platform_length;
    Interval room = {0, track->length};
    bool clear = find_clear_stretch(track, place.at, length, &room);
    Platform platform = {
        halt->id, halt->point, "", place.track, platform_within(room, place.at, length), clear};
    legal_name(halt->name, platform.station, sizeof platform.station);
    ARRAY_PUSH(platforms, platform);
}

static void place_stop(const Lines *lines, Halt *stop, Platforms *platforms) {
    Place place;
    double distance;
    if (stop->reach == 0 || !network_nearest(&lines->layout->network, stop->point.x, stop->point.y,
                                             stop->reach, &place, &distance)) {
        stop->reach = 0;
        tally_add(&lines->layout->left_out, "stop nodes that are not on the imported track", 1);
        return;
    }
    if (stop->kind == NULL) stop->kind = lines->track_kinds.items[place.track];
    const Halt *station = station_of(lines->survey, stop);
    if (station != NULL) memcpy(stop->name, station->name, sizeof stop->name);
    add_platform(lines, stop, place, platforms);
}

typedef struct {
    Place place;
    double distance;
    bool abreast; /* and not past an end of the track */
} Approach;

typedef ARRAY(Approach) Approaches;

/* Where each track of the station's own family comes nearest to it. */
static void find_approaches(const Lines *lines, const Halt *station, Approaches *approaches) {
    const Network *network = &lines->layout->network;
    Point point = station->point;
    Box box = {point.x, point.y, point.x, point.y};
    PieceRefs near = {0};
    network_pieces_in(network, box_grown(box, station->reach + STATION_WIDTH), &near);
    ARRAY_EACH (const PieceRef, ref, &near) {
        if (lines->track_kinds.items[ref->track]->family != station->kind->family) continue;
        const Track *track = network_track(network, ref->track);
        const Piece *piece = &track->pieces.items[ref->piece];
        double along = piece_nearest(piece, point.x, point.y), at = piece->start_at + along;
        Approach approach = {{ref->track, FORWARD, at},
                             point_plan_distance(piece_point(piece, along), point),
                             at > JOIN_DISTANCE && at < track->length - JOIN_DISTANCE};
        if (approaches->count == 0 || ARRAY_LAST(approaches).place.track != ref->track) {
            ARRAY_PUSH(approaches, approach);
        } else if (approach.distance < ARRAY_LAST(approaches).distance) {
            ARRAY_LAST(approaches) = approach;
        }
    }
    ARRAY_FREE(&near);
}

static void place_station(const Lines *lines, const Halt *station, Platforms *platforms) {
    if (is_served(lines->survey, station)) return;
    Approaches approaches = {0};
    find_approaches(lines, station, &approaches);
    const Approach *nearest = NULL;
    ARRAY_EACH (const Approach, approach, &approaches) {
        if (approach->distance <= (nearest != NULL ? nearest->distance : station->reach))
            nearest = approach;
    }
    tally_add(&lines->layout->left_out, "stations with no stop node and no track in 50 m",
              nearest == NULL);
    ARRAY_EACH (const Approach, approach, &approaches) {
        bool beside = nearest != NULL && approach->abreast &&
                      approach->distance <= nearest->distance + STATION_WIDTH;
        if (beside || approach == nearest) add_platform(lines, station, approach->place, platforms);
    }
    ARRAY_FREE(&approaches);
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
        tally_add(&layout->warnings, "platforms with no room to be clear of other track",
                  !platform->clear);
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
        layout_add_stop(layout, id, platform->track, platform->span, named ? station : "");
    }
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
