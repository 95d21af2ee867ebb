#include "core/traffic/contacts.h"

#include "core/traffic/reservation_cells.h"

#define WINDOW_MARGIN 0.01
#define TOUCHING (SAME_PLACE / 100)
enum { MOST_COUNTED = 8 };

/* A reservation that is too near the span being scanned. */
typedef struct {
    const Reservation *reservation;
    const Zone *zone; /* NULL if it is along the span's own track */
    const Band *band; /* of that zone */
    double reach;
    Interval window; /* of the reservation's track: what the span comes near */
    Interval part;   /* of the reservation's track: what is in the layer */
    Interval fouled; /* of the span's track */
} Hit;

typedef struct Scan Scan;

struct Scan {
    const Railway *railway;
    ReservationQuery query;
    Span span;
    void (*visit)(const Scan *scan, const Hit *hit);
    void *found;
};

static double resting_from_s(const Train *train) {
    if (train->traffic.bookings.count == 0) return train_tail_s(train);
    return train_enters_depot(train) ? train->traffic.booked_s : train->traffic.booked_tail_s;
}

/* The part of its track that a reservation covers in the query's layer. */
static bool reserved_part(const Railway *railway, const Reservation *reservation,
                          const ReservationQuery *query, Interval *part) {
    const Train *train = railway_train(railway, reservation->train);
    double from_s = train_tail_s(train), to_s = train->traffic.booked_s;
    switch (query->layer) {
    case LAYER_COMMITTED: to_s = train_braking_s(train); break;
    case LAYER_PRIOR: to_s = reservation->turn < query->turn ? to_s : train->traffic.claim_s; break;
    case LAYER_LATER:
        from_s = reservation->turn > query->turn ? train_braking_s(train) : to_s;
        break;
    case LAYER_BOOKED: break;
    case LAYER_PASSING: to_s = resting_from_s(train); break;
    case LAYER_RESTING: from_s = greater(from_s, resting_from_s(train)); break;
    case LAYER_PARKED: from_s = train->active ? to_s : from_s; break;
    }
    if (lesser(to_s, reservation->to_s) - greater(from_s, reservation->from_s) < SAME_PLACE)
        return false;
    /* Takes in a sliver that the next reservation leaves out, or it would matter where they meet.
     */
    if (from_s < reservation->from_s - 2 * SAME_PLACE) from_s = reservation->from_s;
    if (to_s > reservation->to_s + 2 * SAME_PLACE) to_s = reservation->to_s;
    double a = span_at(&reservation->span, from_s), b = span_at(&reservation->span, to_s);
    *part = (Interval){lesser(a, b), greater(a, b)};
    return true;
}

/* Merely touching is common, so rounding must not decide it. */
static bool span_meets(const Span *span, Interval fouled) {
    Interval own = span_interval(span);
    return fouled.to > own.from + TOUCHING && fouled.from < own.to - TOUCHING;
}

/* A part of the span's track as distances along its way, in order. */
static Interval span_distances(const Span *span, Interval part) {
    double a = span_s(span, part.from), b = span_s(span, part.to);
    return (Interval){lesser(a, b), greater(a, b)};
}

/* The part of a track too near `part` of the same. A train that is moving on is not held up by
 * what is behind it. */
static Interval with_reach(Interval part, double reach, Direction moving, bool body) {
    reach -= SAME_PLACE;
    return (Interval){part.from - (body || moving == FORWARD ? reach : 0),
                      part.to + (body || moving == BACKWARD ? reach : 0)};
}

/* Most reservations in a cell are elsewhere in it. This shows that without reading their trains. */
static bool is_clear_of(const Reservation *reservation, Interval window) {
    double a = span_at(&reservation->span, reservation->from_s),
           b = span_at(&reservation->span, reservation->to_s);
    return greater(a, b) < window.from - WINDOW_MARGIN || lesser(a, b) > window.to + WINDOW_MARGIN;
}

/* Works out `fouled` from `part`. */
static bool fouls_span(const Scan *scan, Hit *hit) {
    hit->fouled = with_reach(hit->part, hit->reach, scan->span.direction, scan->query.body);
    if (hit->zone && !zone_band_fouled_by(hit->zone, hit->band, hit->part, &hit->fouled))
        return false;
    return span_meets(&scan->span, hit->fouled);
}

/* Visits a reservation once for each band of the hit's zone through which it fouls the span. */
static void scan_bands(const Scan *scan, const Track *track, Hit *hit) {
    Interval own = span_interval(&scan->span);
    uint32_t cell = hit->reservation->cell;
    ARRAY_EACH (const Band, band, hit->zone->bands) {
        hit->band = band;
        if (zone_band_fouls(hit->zone, band, own, &hit->window) &&
            cell >= cell_index(track, hit->window.from) &&
            cell <= cell_index(track, hit->window.to) &&
            !is_clear_of(hit->reservation, hit->window) && fouls_span(scan, hit))
            scan->visit(scan, hit);
    }
}

/* Looks on the far side of `zone`, or with no zone along the span's own track. */
static void scan_cells(const Scan *scan, const Zone *zone, Interval window) {
    const Railway *railway = scan->railway;
    const Reservation *pool = railway->reservations->pool.items;
    const CellLink *links = railway->reservations->links.items;
    TrackId id = zone ? zone->other : scan->span.track;
    const uint32_t *cells = cells_of(railway->reservations, id);
    const Track *track = network_track(&railway->network, id);
    uint32_t last = cell_index(track, window.to);
    for (uint32_t cell = cell_index(track, window.from); cell <= last; cell++) {
        for (uint32_t i = cells[cell]; i != NO_ID; i = links[i].next_in_cell) {
            if (links[i].train == scan->query.self || is_clear_of(&pool[i], window)) continue;
            Interval part;
            if (!reserved_part(railway, &pool[i], &scan->query, &part)) continue;
            Hit hit = {&pool[i], zone, NULL, track->reach, window, part, {0, 0}};
            if (zone) {
                scan_bands(scan, track, &hit);
            } else if (fouls_span(scan, &hit)) {
                scan->visit(scan, &hit);
            }
        }
    }
}

/* False only if the layer has nothing on the track. */
static bool may_have(const Scan *scan, TrackId track) {
    const Reservations *reservations = scan->railway->reservations;
    return cells_of(reservations, track) &&
           (scan->query.layer != LAYER_PARKED || reservations->parked.items[track] > 0);
}

static void scan_span(const Scan *scan) {
    const Track *track = network_track(&scan->railway->network, scan->span.track);
    Interval own = span_interval(&scan->span);
    if (may_have(scan, scan->span.track))
        scan_cells(scan, NULL, (Interval){own.from - track->reach, own.to + track->reach});
    if (scan->query.own_rails) return;
    for (uint32_t i = track_first_zone(track, own.from); i < track->zones.count; i++) {
        const Zone *zone = &track->zones.items[i];
        if (zone->from > own.to) break;
        if (zone->to < own.from || !may_have(scan, zone->other)) continue;
        /* The bands lie elsewhere in memory, so only a long zone is worth narrowing down first. */
        Interval other = {zone->other_from, zone->other_to};
        if (other.to - other.from < CELL_LENGTH || zone_fouls(zone, own, &other))
            scan_cells(scan, zone, other);
    }
}

static void scan_way(Scan *scan, Way way, double from_s, double to_s) {
    way = way_between(way, from_s, to_s);
    for (uint32_t i = 0; i < way.count; i++) {
        scan->span = span_clip(&way.items[i], from_s, to_s);
        scan_span(scan);
    }
}

/* Contacts */

static Contact contact_of(const Scan *scan, const Hit *hit) {
    return (Contact){hit->reservation->train,
                     greater(scan->span.start_s, span_distances(&scan->span, hit->fouled).from),
                     span_distances(&hit->reservation->span, hit->window).from};
}

static bool comes_before(const Contact *a, const Contact *b) {
    if (a->s != b->s) return a->s < b->s;
    return a->train != b->train ? a->train < b->train : a->their_s < b->their_s;
}

static void keep_nearest(const Scan *scan, const Hit *hit) {
    Contact contact = contact_of(scan, hit), *nearest = scan->found;
    if (comes_before(&contact, nearest)) *nearest = contact;
}

Contact reservations_nearest(const Railway *railway, ReservationQuery query, Way way, double from_s,
                             double to_s) {
    Contact nearest = {NO_ID, INFINITY, INFINITY};
    scan_way(&(Scan){railway, query, {0}, keep_nearest, &nearest}, way, from_s, to_s);
    return nearest;
}

static void count_train(const Scan *scan, const Hit *hit) {
    IdList *trains = scan->found;
    if (trains->count < trains->capacity) id_list_add(trains, hit->reservation->train);
}

uint32_t reservations_count_near(const Railway *railway, ReservationQuery query, Way way,
                                 double from_s, double to_s) {
    TrainId room[MOST_COUNTED];
    IdList trains = {room, 0, MOST_COUNTED};
    scan_way(&(Scan){railway, query, {0}, count_train, &trains}, way, from_s, to_s);
    return trains.count;
}

static void list_contact(const Scan *scan, const Hit *hit) {
    Contacts *contacts = scan->found;
    ARRAY_PUSH(contacts, contact_of(scan, hit));
}

static int compare_by_train(const void *left, const void *right) {
    const Contact *a = left, *b = right;
    if (a->train != b->train) return a->train < b->train ? -1 : 1;
    if (a->their_s != b->their_s) return a->their_s < b->their_s ? -1 : 1;
    return (a->s > b->s) - (a->s < b->s);
}

void reservations_near(const Railway *railway, ReservationQuery query, Way way, double from_s,
                       double to_s, Contacts *contacts) {
    uint32_t first = contacts->count;
    scan_way(&(Scan){railway, query, {0}, list_contact, contacts}, way, from_s, to_s);
    uint32_t end = contacts->count;
    if (end - first < 2) return;
    qsort(contacts->items + first, end - first, sizeof(Contact), compare_by_train);
    contacts->count = first + 1;
    for (uint32_t i = first + 1; i < end; i++) {
        if (contacts->items[i].train != ARRAY_LAST(contacts).train)
            contacts->items[contacts->count++] = contacts->items[i];
    }
}

void reservations_on(const Railway *railway, Layer layer, TrackId id, Interval part,
                     IdList *trains) {
    const uint32_t *cells = cells_of(railway->reservations, id);
    const Track *track = network_track(&railway->network, id);
    const Reservation *pool = railway->reservations->pool.items;
    const CellLink *links = railway->reservations->links.items;
    ReservationQuery query = {.layer = layer};
    for (uint32_t cell = cell_index(track, part.from); cells && cell <= cell_index(track, part.to);
         cell++) {
        for (uint32_t i = cells[cell]; i != NO_ID; i = links[i].next_in_cell) {
            Interval held;
            if (!reserved_part(railway, &pool[i], &query, &held)) continue;
            if (held.to > part.from && held.from < part.to) ARRAY_PUSH(trains, pool[i].train);
        }
    }
}

/* Overlaps */

static int compare_visits(const Overlap *a, const Overlap *b) {
    if (a->train != b->train) return a->train < b->train ? -1 : 1;
    if (a->their_span_s != b->their_span_s) return a->their_span_s < b->their_span_s ? -1 : 1;
    return 2 * ((int)a->heading - (int)b->heading) + (a->resting - b->resting);
}

/* One visit is one overlap, however its reservations are cut and however many zones it meets. */
static void merge_overlap(Overlaps *overlaps, Overlap overlap) {
    uint32_t index = overlaps->count;
    while (index > 0 && compare_visits(&overlaps->items[index - 1], &overlap) > 0) index--;
    if (index == 0 || compare_visits(&overlaps->items[index - 1], &overlap) != 0) {
        ARRAY_INSERT(overlaps, index, overlap);
        return;
    }
    Overlap *same = &overlaps->items[index - 1];
    same->from_s = lesser(same->from_s, overlap.from_s);
    same->to_s = greater(same->to_s, overlap.to_s);
    same->their_from_s = lesser(same->their_from_s, overlap.their_from_s);
    same->their_to_s = greater(same->their_to_s, overlap.their_to_s);
}

static void list_overlap(const Scan *scan, const Hit *hit, bool resting) {
    const Span *span = &scan->span, *other = &hit->reservation->span;
    Interval own = span_distances(span, hit->fouled);
    /* A reservation that is wholly behind the span is no hit, so nor is that part of a longer one.
     */
    Interval window =
        hit->zone ? hit->window
                  : with_reach(span_interval(span), hit->reach, opposite(span->direction), false);
    Interval near = {greater(hit->part.from, window.from), lesser(hit->part.to, window.to)};
    Interval theirs = span_distances(other, near);
    Heading on_rails = other->direction == span->direction ? HEADING_ALONG : HEADING_AGAINST;
    merge_overlap(scan->found, (Overlap){.train = hit->reservation->train,
                                         .heading = hit->zone ? HEADING_ACROSS : on_rails,
                                         .resting = resting,
                                         .from_s = greater(own.from, span->start_s),
                                         .to_s = lesser(own.to, span_end_s(span)),
                                         .their_from_s = theirs.from,
                                         .their_to_s = theirs.to,
                                         .their_span_s = other->start_s});
}

/* Lists the part that the train is booked to leave again apart from the part where it will stay. */
static void list_overlaps(const Scan *scan, const Hit *hit) {
    for (int resting = scan->query.layer == LAYER_RESTING; resting < 2; resting++) {
        ReservationQuery query = {.layer = resting ? LAYER_RESTING : LAYER_PASSING};
        Hit narrower = *hit;
        if (reserved_part(scan->railway, hit->reservation, &query, &narrower.part) &&
            fouls_span(scan, &narrower))
            list_overlap(scan, &narrower, resting);
    }
}

void reservations_overlaps(const Railway *railway, TrainId self, Layer layer, const Span *span,
                           Overlaps *overlaps) {
    overlaps->count = 0;
    scan_span(&(Scan){railway, {.layer = layer, .self = self}, *span, list_overlaps, overlaps});
}

static bool spans_conflict(const Network *network, const Span *span, const Span *other) {
    const Track *track = network_track(network, span->track);
    Interval own = span_interval(span), part = span_interval(other), fouled;
    if (other->track == span->track &&
        span_meets(span, with_reach(part, track->reach, span->direction, true)))
        return true;
    for (uint32_t i = track_first_zone(track, own.from); i < track->zones.count; i++) {
        const Zone *zone = &track->zones.items[i];
        if (zone->from > own.to) break;
        if (zone->other != other->track) continue;
        ARRAY_EACH (const Band, band, zone->bands) {
            if (zone_band_fouled_by(zone, band, part, &fouled) && span_meets(span, fouled))
                return true;
        }
    }
    return false;
}

bool stretch_fouls(const Network *network, Way way, double from_s, double to_s, Way others) {
    Way stretch = way_between(way, from_s, to_s);
    ARRAY_EACH (const Span, span, &stretch) {
        Span part = span_clip(span, from_s, to_s);
        ARRAY_EACH (const Span, other, &others) {
            if (spans_conflict(network, &part, other)) return true;
        }
    }
    return false;
}
