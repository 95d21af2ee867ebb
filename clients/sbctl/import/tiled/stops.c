#include "clients/sbctl/import/tiled/stops.h"

#include <strings.h>

#include "clients/sbctl/json.h"
#include "core/base/limits.h"

enum { MAX_PIECES_SEARCHED = 5000000 };

/* Keeps a platform within its track when both are rounded. */
#define END_MARGIN 0.002
/* Beside a station's longest platform, a much shorter one is a corner clipped off other track. */
#define SHORTEST_SHARE 0.6

typedef struct {
    TrackId track;
    Interval span;
} Platform;

typedef struct {
    const Document *map;
    const Grid *grid;
    double tile_size;
    Layout *layout;
    ARRAY(Platform) platforms; /* of the object in hand */
    uint64_t pieces_searched;
} Marker;

/* Tiled 1.9 alone calls it "class". */
static bool has_class(const cJSON *object, const char *name) {
    return strcasecmp(member_text(object, "type"), name) == 0 ||
           strcasecmp(member_text(object, "class"), name) == 0;
}

bool marks_a_stop(const cJSON *object) {
    return has_class(object, "stop") || has_class(object, "station");
}

/* In metres. On an isometric map, objects are measured along the grid, in tile heights. */
static bool read_bounds(const Marker *marker, const StopMark *mark, Box *box) {
    const Grid *grid = marker->grid;
    double x = 0, y = 0, width = 0, height = 0, rotation = 0;
    if (!document_number(marker->map, mark->object, "x", -1e12, 1e12, &x) ||
        !document_number(marker->map, mark->object, "y", -1e12, 1e12, &y) ||
        !document_number(marker->map, mark->object, "width", 0, 1e12, &width) ||
        !document_number(marker->map, mark->object, "height", 0, 1e12, &height) ||
        !document_number(marker->map, mark->object, "rotation", -1e6, 1e6, &rotation)) {
        return false;
    }
    /* An object that shows a tile stands on its place, where any other hangs from it. */
    bool stands = json_member(mark->object, "gid") != NULL;
    double c = cos(radians(rotation)), s = sin(radians(rotation));
    *box = (Box){INFINITY, INFINITY, -INFINITY, -INFINITY};
    for (int corner = 0; corner < 4; corner++) {
        double across = (corner % 2 - (stands && grid->isometric)) * width;
        double down = ((corner >= 2) - stands) * height;
        double columns =
            (x + c * across - s * down) / (grid->isometric ? grid->height : grid->width);
        double rows = (y + s * across + c * down) / grid->height;
        double east = (columns + mark->shift.columns) * marker->tile_size;
        double north = -(rows + mark->shift.rows) * marker->tile_size;
        *box = box_union(*box, (Box){east, north, east, north});
    }
    return true;
}

/* From where the piece first enters the box to where it last leaves it. */
static Interval part_within(const Piece *piece, Box box) {
    double length = piece->shape.length;
    Interval entry = {0, length}, exit = {0, length};
    for (int halving = 0; halving < 40; halving++) {
        double middle = (entry.from + entry.to) / 2;
        *(piece_reaches(piece, 0, middle, box) ? &entry.to : &entry.from) = middle;
        middle = (exit.from + exit.to) / 2;
        *(piece_reaches(piece, middle, length, box) ? &exit.from : &exit.to) = middle;
    }
    return (Interval){piece->start_at + entry.from, piece->start_at + exit.to};
}

static void find_within(Marker *marker, Box box) {
    const Network *network = &marker->layout->network;
    PieceRefs near = {0};
    network_pieces_in(network, box, &near);
    marker->pieces_searched += near.count;
    ARRAY_EACH (const PieceRef, ref, &near) {
        const Piece *piece = &network_track(network, ref->track)->pieces.items[ref->piece];
        if (!piece_reaches(piece, 0, piece->shape.length, box)) continue;
        Interval part = part_within(piece, box);
        Platform *last = marker->platforms.count > 0 ? &ARRAY_LAST(&marker->platforms) : NULL;
        if (last != NULL && last->track == ref->track && part.from - last->span.to < END_MARGIN) {
            last->span.to = part.to;
        } else if (part.to - part.from > JOIN_DISTANCE) {
            ARRAY_PUSH(&marker->platforms, (Platform){ref->track, part});
        }
    }
    ARRAY_FREE(&near);
}

/* For a point, or a platform that is drawn beside the track. */
static void find_beside(Marker *marker, Box box, double length) {
    const Network *network = &marker->layout->network;
    double width = box.max_x - box.min_x, height = box.max_y - box.min_y, distance;
    Place place;
    if (!network_nearest(network, box.min_x + width / 2, box.min_y + height / 2,
                         marker->tile_size + lesser(width, height) / 2, &place, &distance)) {
        return;
    }
    if (length == 0) length = width + height > 0 ? greater(width, height) : marker->tile_size;
    Interval span = {place.at - length / 2, place.at + length / 2};
    ARRAY_PUSH(&marker->platforms, (Platform){place.track, span});
}

static double length_of(const Platform *platform) {
    return platform->span.to - platform->span.from;
}

static void add_platforms(Marker *marker, const cJSON *object) {
    Layout *layout = marker->layout;
    const Platform *longest = NULL;
    ARRAY_EACH (Platform, platform, &marker->platforms) {
        double end = network_track(&layout->network, platform->track)->length;
        platform->span.from = greater(platform->span.from, END_MARGIN);
        platform->span.to = lesser(platform->span.to, end - END_MARGIN);
        if (longest == NULL || length_of(platform) > length_of(longest)) longest = platform;
    }
    if (longest == NULL || length_of(longest) < JOIN_DISTANCE) {
        tally_add(&layout->left_out, "stops and stations with no track within a cell of them", 1);
        return;
    }
    bool is_station = has_class(object, "station");
    const char *name = member_text(object, "name");
    const char *station =
        is_station ? name : member_text(document_property(object, "station"), "value");
    ARRAY_EACH (const Platform, platform, &marker->platforms) {
        if (is_station ? length_of(platform) < SHORTEST_SHARE * length_of(longest)
                       : platform != longest) {
            tally_add(&layout->left_out, "lesser stretches of track under a stop or station", 1);
        } else if (layout->stop_count == MAX_STOPS) {
            tally_add(&layout->left_out, "stops beyond what a world holds", 1);
        } else {
            layout_add_stop(layout, name[0] != '\0' ? name : "stop", platform->track,
                            platform->span, station);
        }
    }
}

static bool lay_mark(Marker *marker, const StopMark *mark) {
    Box box;
    double length = 0;
    if (!read_bounds(marker, mark, &box) ||
        !document_property_number(marker->map, document_property(mark->object, "length"),
                                  MIN_TRACK_LENGTH, MAX_TRACK_LENGTH, &length)) {
        return false;
    }
    marker->platforms.count = 0;
    if (box.min_x < box.max_x && box.min_y < box.max_y) find_within(marker, box);
    if (marker->platforms.count == 0) find_beside(marker, box, length);
    add_platforms(marker, mark->object);
    return marker->pieces_searched <= MAX_PIECES_SEARCHED ||
           document_fail(marker->map, mark->object,
                         "too large: the stops and stations cover over %d pieces of track",
                         MAX_PIECES_SEARCHED);
}

bool lay_marked_stops(const Document *map, const Grid *grid, double tile_size,
                      const StopMarks *marks, Layout *layout) {
    Marker marker = {.map = map, .grid = grid, .tile_size = tile_size, .layout = layout};
    bool laid = true;
    ARRAY_EACH (const StopMark, mark, marks) laid = laid && lay_mark(&marker, mark);
    ARRAY_FREE(&marker.platforms);
    return laid;
}
