#include "core/track/track.h"

void track_set_classes(Track *track, const Classes *classes) {
    ARRAY_EACH (Text *, name, &track->classes) text_release(*name);
    ARRAY_FREE(&track->classes);
    track->restricted = classes != NULL;
    if (classes == NULL) return;
    ARRAY_EACH (Text *, name, classes) ARRAY_PUSH(&track->classes, text_share(*name));
}

void track_copy_rules(Track *to, const Track *from) {
    to->speed_limit = from->speed_limit;
    to->preferred = from->preferred;
    to->one_way = from->one_way;
    track_set_classes(to, from->restricted ? &from->classes : NULL);
    ARRAY_FREE(&to->speed_ranges);
    to->speed_ranges = from->speed_ranges;
    ARRAY_UNSHARE(&to->speed_ranges);
}

uint32_t track_piece_index(const Track *track, double at) {
    uint32_t low = 0, high = track->pieces.count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        *(track->pieces.items[middle].start_at <= at ? &low : &high) = middle;
    }
    return low;
}

Point track_point(const Track *track, double at) {
    const Piece *piece = &track->pieces.items[track_piece_index(track, at)];
    return piece_point(piece, at - piece->start_at);
}

Pose track_pose(const Track *track, double at) {
    const Piece *piece = &track->pieces.items[track_piece_index(track, at)];
    return piece_pose(piece, at == track->length ? piece->shape.length : at - piece->start_at);
}

bool track_check_at(const Track *track, double at, RailError *error) {
    if (at >= -LENGTH_ROUNDING && at <= track->length + LENGTH_ROUNDING) return true;
    return rail_fail(error, RAIL_DOES_NOT_FIT, "at", "track \"%s\" runs from 0 to %.3f, not to %g",
                     track->thing.id->chars, track->length, at);
}

bool track_check_part(const Track *track, Interval part, RailError *error) {
    bool from_fits = part.from >= 0 && part.from < track->length;
    if (from_fits && part.to > part.from && part.to <= track->length + LENGTH_ROUNDING) return true;
    return rail_fail(error, RAIL_INVALID_PARAMS, from_fits ? "to" : "from",
                     "from must be less than to, and both from 0 to the track's length, %.3f",
                     track->length);
}

/* A sorted column of distances, one in each of `count` records of `size` bytes. */
typedef struct {
    const double *first;
    size_t size;
    uint32_t count;
} Column;

static bool is_before(Column column, uint32_t index, double at) {
    return *(const double *)((const char *)column.first + index * column.size) < at;
}

/* The first record that is not before `at`. Each step of a search along a long track misses the
 * cache, so this one starts where even spacing would put the answer, and widens from there. */
static uint32_t first_from(const Track *track, Column column, double at) {
    uint32_t guess = (uint32_t)(clamp(at / track->length, 0, 1) * (column.count - 1));
    uint32_t low = guess, high = guess;
    for (uint32_t step = 1; high < column.count && is_before(column, high, at); step *= 2) {
        low = high + 1;
        high = column.count - high > step ? high + step : column.count;
    }
    for (uint32_t step = 1; low > 0 && !is_before(column, low - 1, at); step *= 2) {
        high = low - 1;
        low = low > step ? low - step : 0;
    }
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (is_before(column, middle, at)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

uint32_t track_first_mark(const Track *track, double at) {
    const Marks *marks = &track->marks;
    if (marks->count == 0) return 0;
    return first_from(track, (Column){&marks->items->at, sizeof(Mark), marks->count}, at);
}

uint32_t track_first_zone(const Track *track, double at) {
    const Zones *zones = &track->zones;
    if (zones->count == 0) return 0;
    return first_from(track, (Column){&zones->items->furthest_to, sizeof(Zone), zones->count}, at);
}

bool track_reaches(const Track *track, Interval part, Box box) {
    uint32_t last = track_piece_index(track, part.to);
    for (uint32_t i = track_piece_index(track, part.from); i <= last; i++) {
        const Piece *piece = &track->pieces.items[i];
        double from = clamp(part.from - piece->start_at, 0, piece->shape.length);
        double to = clamp(part.to - piece->start_at, 0, piece->shape.length);
        if (piece_reaches(piece, from, to, box)) return true;
    }
    return false;
}
