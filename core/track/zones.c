#include "core/track/zones.h"

#include "core/base/memory.h"
#include "core/track/seams.h"

/* To link or unlink it. */
enum { STEPS_A_BAND = 4 };

/* No two places on a track are nearer than on a circle of its tightest radius, up to one lap of it.
 * So places from `reach` apart to the returned distance are clear without a look. */
static double set_reach(Track *track, double clearance) {
    double radius = track->tightest_radius, most = 1.1 * clearance;
    if (radius == INFINITY) {
        track->reach = clearance;
        return INFINITY;
    }
    track->reach = clearance < 2 * radius ? 2 * radius * trig_asin(clearance / (2 * radius)) : most;
    if (track->reach < most) return 2 * PI * radius - track->reach;
    return track->reach = most;
}

static bool bands_meet(const Band *x, const Band *y, double gap) {
    return intervals_meet(x->a, y->a, gap) && intervals_meet(x->b, y->b, gap);
}

/* Grows `cell` over `next`, if that leaves it tight all round and where it is widest. */
static bool absorb(const TrackPair *pair, Cell *cell, const Cell *next) {
    if (cell->seam != next->seam || !bands_meet(&cell->band, &next->band, 1e-6)) return false;
    Outline both = outline_of_band(&cell->band), more = outline_of_band(&next->band);
    if (both.count == 0 || more.count == 0 || both.count + more.count > MAX_CORNERS) return false;
    memcpy(both.corners + both.count, more.corners, more.count * sizeof *more.corners);
    both.count += more.count;

    Cell merged = next->widest_gap > cell->widest_gap ? *next : *cell;
    merged.band = outline_enclose(&both, -cell->band.weight);
    Outline checked = outline_of_band(&merged.band);
    double a = merged.widest_at;
    Interval b;
    if (checked.count + 2 <= MAX_CORNERS && band_b_for(&merged.band, (Interval){a, a}, &b)) {
        checked.corners[checked.count++] = (Pairing){a, b.from};
        checked.corners[checked.count++] = (Pairing){a, b.to};
    }
    if (!conflicts_nearly_at(pair, &checked)) return false;
    *cell = merged;
    return true;
}

/* Cells come in order along the first track, so only the last few can touch a new one. */
static void merge_cell(const TrackPair *pair, Cells *merged, const Cell *next) {
    for (uint32_t back = 1; back <= 4 && back <= merged->count; back++) {
        if (absorb(pair, &merged->items[merged->count - back], next)) return;
    }
    effort_spend(pair->effort, 4);
    ARRAY_PUSH(merged, *next);
}

typedef struct {
    Seams seams;
    Cells fresh, merged;
    Zones zones;
} Scratch;

/* Leaves the cells of one pair of tracks in `scratch->merged`. */
static void cover_pair(const TrackPair *pair, const Neighbour *neighbours, uint32_t count,
                       Scratch *scratch) {
    const Piece *own = pair->own->pieces.items, *other = pair->other->pieces.items;
    scratch->seams.count = scratch->merged.count = 0;
    bool seams_found = false;
    for (uint32_t i = 0; i < count && pair->effort->steps_left >= 0; i++) {
        scratch->fresh.count = 0;
        conflicts_cover(pair, &own[neighbours[i].piece], &other[neighbours[i].other.piece],
                        &scratch->fresh);
        if (scratch->fresh.count > 0 && !seams_found) {
            seams_found = true;
            seams_between_ends(pair, &scratch->seams);
            for (const Neighbour *near = neighbours; near < neighbours + count; near++) {
                seams_along_pieces(pair, &own[near->piece], &other[near->other.piece],
                                   &scratch->seams);
            }
        }
        if (!effort_spend(pair->effort, (int64_t)scratch->fresh.count * scratch->seams.count))
            break;
        seams_mark(&scratch->seams, &scratch->fresh);
        ARRAY_EACH (Cell, cell, &scratch->fresh) merge_cell(pair, &scratch->merged, cell);
    }
}

/* Appends a zone for each unbroken run of the cells that are seams, or of those that are not. */
static void gather_cells(const Cells *cells, bool seam, TrackId other, Zones *zones) {
    Band run[MAX_BANDS_A_ZONE], hull = {0};
    uint32_t count = 0;
    ARRAY_EACH (const Cell, cell, cells) {
        if (cell->seam != seam) continue;
        if (count == MAX_BANDS_A_ZONE || (count > 0 && !bands_meet(&hull, &cell->band, 0))) {
            ARRAY_PUSH(zones, zone_make(run, count, other, seam));
            count = 0;
        }
        if (count == 0) hull = cell->band;
        hull.a = interval_hull(hull.a, cell->band.a);
        hull.b = interval_hull(hull.b, cell->band.b);
        run[count++] = cell->band;
    }
    if (count > 0) ARRAY_PUSH(zones, zone_make(run, count, other, seam));
}

static int compare_neighbours(const void *left, const void *right) {
    const Neighbour *a = left, *b = right;
    if (a->other.track != b->other.track) return a->other.track < b->other.track ? -1 : 1;
    if (a->piece != b->piece) return a->piece < b->piece ? -1 : 1;
    return (a->other.piece > b->other.piece) - (a->other.piece < b->other.piece);
}

static bool is_younger(const Network *network, TrackId a, TrackId b) {
    return network_track(network, a)->thing.serial > network_track(network, b)->thing.serial;
}

/* The younger track of a pair is always the first, whichever of them is being looked at. */
static void put_younger_first(const Network *network, TrackId id, Neighbours *neighbours) {
    ARRAY_EACH (Neighbour, neighbour, neighbours) {
        if (!is_younger(network, neighbour->other.track, id)) continue;
        *neighbour =
            (Neighbour){neighbour->other.piece, {neighbour->other.track, neighbour->piece}};
    }
    ARRAY_SORT(neighbours, compare_neighbours);
}

void zones_find(const Network *network, TrackId id, Neighbours *neighbours, Effort *effort,
                Zones *found) {
    Track *track = network_track(network, id);
    double least_lead = set_reach(track, network->clearance);
    put_younger_first(network, id, neighbours);
    Scratch scratch = {0};
    track->zones_caused = 0;
    for (uint32_t first = 0, next = 0; first < neighbours->count; first = next) {
        TrackId other_id = neighbours->items[first].other.track;
        while (next < neighbours->count && neighbours->items[next].other.track == other_id) next++;
        const Track *other = network_track(network, other_id);
        bool swapped = is_younger(network, other_id, id);
        TrackPair pair = {swapped ? other : track,
                          swapped ? track : other,
                          network->clearance,
                          network->headroom,
                          least_lead,
                          effort};
        cover_pair(&pair, neighbours->items + first, next - first, &scratch);
        if (!swapped) track->zones_caused += 2 * scratch.merged.count;
        gather_cells(&scratch.merged, false, other_id, &scratch.zones);
        gather_cells(&scratch.merged, true, other_id, &scratch.zones);
        ARRAY_EACH (const Zone, zone, &scratch.zones) {
            if (!swapped) ARRAY_PUSH(found, *zone);
            if (swapped || other == track) ARRAY_PUSH(found, zone_mirrored(zone, other_id));
            if (swapped) zone_release(zone);
        }
        scratch.zones.count = 0;
    }
    ARRAY_FREE(&scratch.seams);
    ARRAY_FREE(&scratch.fresh);
    ARRAY_FREE(&scratch.merged);
    ARRAY_FREE(&scratch.zones);
}

static uint64_t count_bands(const Zones *zones) {
    uint64_t count = 0;
    ARRAY_EACH (const Zone, zone, zones) count += zone->bands->count;
    return count;
}

/* A zone of a track with itself is in the list twice already. */
static uint64_t count_with_mirrors(const Zones *zones, TrackId owner) {
    uint64_t count = 0;
    ARRAY_EACH (const Zone, zone, zones)
        count += (uint64_t)zone->bands->count * (zone->other == owner ? 1 : 2);
    return count;
}

bool zones_fit(const Network *network, const Zones *found, RailError *error) {
    if (network->index->band_count + 2 * count_bands(found) <= MAX_BANDS) return true;
    return rail_fail(error, RAIL_LIMIT, NULL, "a world's conflict zones have at most %d bands",
                     MAX_BANDS);
}

static int compare_by_other(const void *left, const void *right) {
    const Zone *a = left, *b = right;
    return a->other != b->other ? (a->other < b->other ? -1 : 1) : zones_compare(a, b);
}

/* Zones from `first` up to `end` have changed. The effect on later ones soon dies out. */
static void refresh_furthest(Zones *zones, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < zones->count; i++) {
        Zone *zone = &zones->items[i];
        double furthest = greater(zone->to, i > 0 ? zone[-1].furthest_to : 0);
        if (i >= end && furthest == zone->furthest_to) break;
        zone->furthest_to = furthest;
    }
}

/* Most tracks never gain another zone, so these lists keep less spare room than others. */
static void set_capacity(Zones *zones, uint32_t capacity) {
    if (capacity == zones->capacity) return;
    zones->items = memory_resize(zones->items, capacity, sizeof(Zone));
    zones->capacity = capacity;
}

static void sort_zones(Zones *zones) {
    set_capacity(zones, zones->count);
    ARRAY_SORT(zones, zones_compare);
    refresh_furthest(zones, 0, zones->count);
}

/* The index of the first zone that comes after this one. */
static uint32_t first_after(const Zones *zones, const Zone *zone) {
    uint32_t low = 0, high = zones->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (zones_compare(&zones->items[middle], zone) > 0) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return low;
}

/* Empties `more`, which must have some. A long track has many zones, so most only move up. */
static void merge_into(Zones *zones, Zones *more, Effort *effort) {
    ARRAY_SORT(more, zones_compare);
    uint32_t kept = first_after(zones, &ARRAY_LAST(more)), end = kept + more->count;
    uint32_t count = zones->count + more->count;
    if (count > zones->capacity) set_capacity(zones, count + count / 16);
    effort_spend_moving(effort, (zones->count - kept) * sizeof(Zone));
    memmove(zones->items + end, zones->items + kept, (zones->count - kept) * sizeof(Zone));
    zones->count += more->count;
    while (more->count > 0) {
        Zone *place = &zones->items[kept + more->count - 1];
        bool old_is_last =
            kept > 0 && zones_compare(&zones->items[kept - 1], &ARRAY_LAST(more)) > 0;
        *place = old_is_last ? zones->items[--kept] : more->items[--more->count];
    }
    refresh_furthest(zones, kept, end);
}

/* Drops the zones with that other track, all of which begin within `part`. */
static void drop_zones(Track *track, TrackId other, Interval part, Effort *effort) {
    Zones *zones = &track->zones;
    uint32_t first = track_first_zone(track, part.from), kept = first, end = first;
    for (; end < zones->count && zones->items[end].from <= part.to; end++) {
        if (zones->items[end].other == other) {
            zone_release(&zones->items[end]);
        } else {
            zones->items[kept++] = zones->items[end];
        }
    }
    memmove(zones->items + kept, zones->items + end, (zones->count - end) * sizeof(Zone));
    effort_spend_moving(effort, (zones->count - first) * sizeof(Zone));
    zones->count -= end - kept;
    refresh_furthest(zones, first, kept);
}

void zones_link(Network *network, TrackId id) {
    Zones *zones = &network_track(network, id)->zones, mirrors = {0};
    network->index->band_count += count_with_mirrors(zones, id);
    effort_spend(&network->effort, STEPS_A_BAND * (int64_t)count_bands(zones));
    ARRAY_SORT(zones, compare_by_other);
    for (uint32_t i = 0; i < zones->count; i++) {
        TrackId other = zones->items[i].other;
        if (other == id) continue;
        ARRAY_PUSH(&mirrors, zone_mirrored(&zones->items[i], id));
        if (i + 1 < zones->count && zones->items[i + 1].other == other) continue;
        merge_into(&network_track(network, other)->zones, &mirrors, &network->effort);
    }
    ARRAY_FREE(&mirrors);
    sort_zones(zones);
}

void zones_unlink(Network *network, TrackId id) {
    Zones *own = &network_track(network, id)->zones;
    network->index->band_count -= count_with_mirrors(own, id);
    effort_spend(&network->effort, STEPS_A_BAND * (int64_t)count_bands(own));
    ARRAY_SORT(own, compare_by_other);
    for (uint32_t i = 0; i < own->count;) {
        TrackId other = own->items[i].other;
        Interval part = {INFINITY, -INFINITY};
        for (; i < own->count && own->items[i].other == other; i++) {
            double from = own->items[i].other_from;
            part = (Interval){lesser(part.from, from), greater(part.to, from)};
        }
        if (other != id) drop_zones(network_track(network, other), id, part, &network->effort);
    }
    sort_zones(own);
}

Network zones_blank_copy(const Network *network, NetworkIndex *index) {
    Network copy = *network;
    *index = *network->index;
    copy.index = index;
    copy.tracks.items = memory_copy(network->tracks.items, network->tracks.count, sizeof(Track));
    copy.tracks.capacity = copy.tracks.count;
    ARRAY_EACH (Track, track, &copy.tracks) track->zones = (Zones){0};
    return copy;
}

void zones_free_copy(Network *copy) {
    ARRAY_EACH (Track, track, &copy->tracks) zones_free(&track->zones);
    ARRAY_FREE(&copy->tracks);
}

bool zones_find_all(Network *network, int64_t steps_each, Effort *total, RailError *error) {
    Neighbours neighbours = {0};
    Zones found = {0};
    bool fits = true;
    network->index->band_count = 0;
    for (TrackId id = 0; fits && id < network->tracks.count; id++) {
        Track *track = network_track(network, id);
        if (track->thing.id == NULL || track->lifted) continue;
        TrackEffort work = track_effort_begin(total, steps_each);
        found.count = 0;
        index_neighbours(network, id, track->thing.serial, &work.effort, &neighbours);
        zones_find(network, id, &neighbours, &work.effort, &found);
        network->index->band_count += count_with_mirrors(&found, id);
        fits = track_effort_check(&work, error) && zones_fit(network, &(Zones){0}, error);
        ARRAY_EACH (Zone, zone, &found) {
            ARRAY_PUSH(&track->zones, *zone);
            if (zone->other == id) continue;
            ARRAY_PUSH(&network_track(network, zone->other)->zones, zone_mirrored(zone, id));
        }
    }
    ARRAY_EACH (Track, track, &network->tracks) sort_zones(&track->zones);
    ARRAY_FREE(&neighbours);
    ARRAY_FREE(&found);
    return fits;
}
