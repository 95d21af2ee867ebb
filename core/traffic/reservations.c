#include "core/traffic/reservations.h"

#include "core/base/memory.h"

/* Reservations are filed under stretches of track of this length, so a long track is no slower. */
#define CELL_LENGTH 512.0
#define WINDOW_MARGIN 0.01
#define TOUCHING (SAME_PLACE / 100)

typedef struct {
    TrainId train;
    uint32_t next_in_cell, next_of_train, cell;
    /* A copy of the path's span, not of a part of it, so that distances round alike however the
     * reservations happen to be cut. */
    Span span;
    double from_s, to_s;
    uint64_t number;
    bool parked;
} Reservation;

struct Reservations {
    ARRAY(Reservation) pool;
    uint32_t first_spare;
    ARRAY(uint32_t *)
    cells;         /* by track: the first reservation in each cell. NULL until it is needed. */
    IdList parked; /* by track: how many of its reservations are of parked trains */
    Contacts contacts;
};

Reservations *reservations_create(void) {
    Reservations *reservations = memory_new(1, sizeof *reservations);
    reservations->first_spare = NO_ID;
    return reservations;
}

void reservations_destroy(Reservations *reservations) {
    for (uint32_t i = 0; i < reservations->cells.capacity; i++) free(reservations->cells.items[i]);
    ARRAY_FREE(&reservations->cells);
    ARRAY_FREE(&reservations->pool);
    ARRAY_FREE(&reservations->parked);
    ARRAY_FREE(&reservations->contacts);
    free(reservations);
}

static uint32_t cell_index(const Track *track, double at) {
    return (uint32_t)(clamp(at, 0, track->length) * (1 / CELL_LENGTH));
}

static uint32_t *cells_of(const Reservations *reservations, TrackId track) {
    return track < reservations->cells.capacity ? reservations->cells.items[track] : NULL;
}

void reservations_forget_track(Reservations *reservations, TrackId track) {
    if (cells_of(reservations, track) == NULL) return;
    free(reservations->cells.items[track]);
    reservations->cells.items[track] = NULL;
}

static void set_parked(Reservations *reservations, Reservation *reservation, bool parked) {
    reservations->parked.items[reservation->span.track] += (uint32_t)(parked - reservation->parked);
    reservation->parked = parked;
}

void reservations_note_parking(Reservations *reservations, const Train *train) {
    for (uint32_t i = train->traffic.first_reservation; i != NO_ID;
         i = reservations->pool.items[i].next_of_train) {
        set_parked(reservations, &reservations->pool.items[i], !train->active);
    }
}

/* False only if the layer has nothing on the track. */
static bool may_have(const Reservations *reservations, Layer layer, TrackId track) {
    return cells_of(reservations, track) &&
           (layer != LAYER_PARKED || reservations->parked.items[track] > 0);
}

static void link_reservation(Reservations *reservations, const Track *track, Train *train,
                             Reservation reservation) {
    if (cells_of(reservations, reservation.span.track) == NULL) {
        size_t count = cell_index(track, track->length) + 1;
        ARRAY_RESERVE(&reservations->cells, reservation.span.track + 1);
        ARRAY_RESERVE(&reservations->parked, reservation.span.track + 1);
        reservations->cells.items[reservation.span.track] =
            memset(memory_new(count, sizeof(uint32_t)), 0xff, count * sizeof(uint32_t));
    }
    uint32_t index = reservations->first_spare,
             *cell = &reservations->cells.items[reservation.span.track][reservation.cell];
    if (index == NO_ID) {
        index = reservations->pool.count++;
        ARRAY_RESERVE(&reservations->pool, reservations->pool.count);
    } else {
        reservations->first_spare = reservations->pool.items[index].next_of_train;
    }
    reservation.next_in_cell = *cell;
    set_parked(reservations, &reservation, !train->active);
    reservations->pool.items[index] = reservation;
    *cell = index;
    if (train->traffic.first_reservation == NO_ID) {
        train->traffic.first_reservation = index;
    } else {
        reservations->pool.items[train->traffic.last_reservation].next_of_train = index;
    }
    train->traffic.last_reservation = index;
}

void reservations_add(Railway *railway, Train *train, double from_s, double to_s, uint64_t number) {
    Way way = way_between(WAY(&train->route.path), from_s, to_s);
    for (const Span *span = way.items; span < way.items + way.count; span++) {
        const Track *track = network_track(&railway->network, span->track);
        double s = greater(from_s, span->start_s);
        /* The last span's end rounds another way each time that the path is cut or extended. */
        double end_s = greater(s, span + 1 < way.items + way.count ? span_end_s(span) : to_s);
        uint32_t last = cell_index(track, span_at(span, end_s));
        for (uint32_t cell = cell_index(track, span_at(span, s));;
             cell += (uint32_t)span->direction) {
            double edge = (cell + (span->direction == FORWARD)) * CELL_LENGTH;
            double next_s = cell == last ? end_s : clamp(span_s(span, edge), s, end_s);
            Reservation reservation = {train->id, NO_ID,  NO_ID,  cell, *span,
                                       s,         next_s, number, false};
            link_reservation(railway->reservations, track, train, reservation);
            if (cell == last) break;
            s = next_s;
        }
    }
}

double reservations_drop_behind(Railway *railway, Train *train, double s) {
    Reservations *reservations = railway->reservations;
    while (train->traffic.first_reservation != NO_ID) {
        uint32_t index = train->traffic.first_reservation;
        Reservation *reservation = &reservations->pool.items[index];
        if (reservation->to_s > s) return reservation->to_s;
        uint32_t *link = &reservations->cells.items[reservation->span.track][reservation->cell];
        while (*link != index) link = &reservations->pool.items[*link].next_in_cell;
        *link = reservation->next_in_cell;
        set_parked(reservations, reservation, false);
        train->traffic.first_reservation = reservation->next_of_train;
        reservation->next_of_train = reservations->first_spare;
        reservations->first_spare = index;
    }
    return INFINITY;
}

void reservations_renew(Railway *railway, Train *train) {
    reservations_drop_behind(railway, train, INFINITY);
    double s = train->motion.head_s;
    reservations_add(railway, train, train_tail_s(train), s, 0);
    ARRAY_EACH (const Booking, booking, &train->traffic.bookings) {
        reservations_add(railway, train, s, booking->end_s, booking->number);
        s = greater(s, booking->end_s);
    }
}

/* The part of its track that a reservation covers in the query's layer. */
static bool reserved_part(const Railway *railway, const Reservation *reservation,
                          const ReservationQuery *query, Interval *part) {
    const Train *train = railway_train(railway, reservation->train);
    double from_s = train_tail_s(train), to_s = train->traffic.booked_s;
    switch (query->layer) {
    case LAYER_COMMITTED: to_s = train_braking_s(train); break;
    case LAYER_PRIOR:
        to_s = reservation->number < query->number ? to_s : train->traffic.claim_s;
        break;
    case LAYER_LATER:
        from_s = reservation->number > query->number ? train_braking_s(train) : to_s;
        break;
    case LAYER_BOOKED: break;
    case LAYER_RESTING: from_s = greater(from_s, train->traffic.booked_tail_s); break;
    case LAYER_PARKED: from_s = train->active ? to_s : from_s; break;
    }
    if (lesser(to_s, reservation->to_s) - greater(from_s, reservation->from_s) < SAME_PLACE)
        return false;
    /* A sliver that the next reservation leaves out is taken in here, or it would matter where they
     * meet.
     */
    if (from_s < reservation->from_s - 2 * SAME_PLACE) from_s = reservation->from_s;
    if (to_s > reservation->to_s + 2 * SAME_PLACE) to_s = reservation->to_s;
    double a = span_at(&reservation->span, from_s), b = span_at(&reservation->span, to_s);
    *part = (Interval){lesser(a, b), greater(a, b)};
    return true;
}

/* Where the span first meets `fouled`, a part of its own track, or INFINITY. */
static double first_touch_s(const Span *span, Interval fouled) {
    Interval own = span_interval(span);
    /* Merely touching is common, so rounding must not decide it. */
    if (fouled.to <= own.from + TOUCHING || fouled.from >= own.to - TOUCHING) return INFINITY;
    return greater(span->start_s,
                   span_s(span, span->direction == FORWARD ? fouled.from : fouled.to));
}

/* The part of a track too near `part` of the same. A train that is moving on is not held up by
 * what is behind it. */
static Interval with_reach(Interval part, double reach, Direction moving, bool body) {
    reach -= SAME_PLACE;
    return (Interval){part.from - (body || moving == FORWARD ? reach : 0),
                      part.to + (body || moving == BACKWARD ? reach : 0)};
}

static void note_contact(Contacts *contacts, Contact contact) {
    Contact *last = contacts->count > 0 ? &ARRAY_LAST(contacts) : NULL;
    if (last == NULL || last->train != contact.train) {
        ARRAY_PUSH(contacts, contact);
        return;
    }
    if (contact.s < last->s || (contact.s == last->s && contact.their_s < last->their_s))
        last->their_s = contact.their_s;
    last->s = lesser(last->s, contact.s);
    last->following |= contact.following;
    last->opposed |= contact.opposed;
}

/* Most reservations in a cell are elsewhere in it. This shows that without reading their trains. */
static bool is_clear_of(const Reservation *reservation, Interval window) {
    double a = span_at(&reservation->span, reservation->from_s),
           b = span_at(&reservation->span, reservation->to_s);
    return greater(a, b) < window.from - WINDOW_MARGIN || lesser(a, b) > window.to + WINDOW_MARGIN;
}

/* Looks on the far side of `zone`, or with no zone along the span's own track. */
static void scan_cells(const Railway *railway, const ReservationQuery *query, const Span *span,
                       const Zone *zone, Interval window) {
    Reservations *reservations = railway->reservations;
    TrackId id = zone ? zone->other : span->track;
    const uint32_t *cells = cells_of(reservations, id);
    const Track *track = network_track(&railway->network, id);
    uint32_t last = cell_index(track, window.to);
    for (uint32_t cell = cell_index(track, window.from); cell <= last; cell++) {
        for (uint32_t i = cells[cell]; i != NO_ID; i = reservations->pool.items[i].next_in_cell) {
            const Reservation *reservation = &reservations->pool.items[i];
            Interval part;
            if (reservation->train == query->self || is_clear_of(reservation, window) ||
                !reserved_part(railway, reservation, query, &part))
                continue;
            Interval fouled = with_reach(part, track->reach, span->direction, query->body);
            if (zone && !zone_fouled_by(zone, part, &fouled)) continue;
            double s = first_touch_s(span, fouled);
            bool alike = reservation->span.direction == span->direction;
            if (s == INFINITY) continue;
            double their_s = lesser(span_s(&reservation->span, window.from),
                                    span_s(&reservation->span, window.to));
            note_contact(&reservations->contacts, (Contact){reservation->train, s, !zone && alike,
                                                            !zone && !alike, their_s});
        }
    }
}

static void scan_span(const Railway *railway, const ReservationQuery *query, const Span *span) {
    const Track *track = network_track(&railway->network, span->track);
    Interval own = span_interval(span), other;
    uint32_t first = track_first_zone(track, own.from);
    /* A turnout is a run of zones, which are best fetched together. */
    if (first < track->zones.count && track->zones.items[first].from <= own.to)
        memory_prefetch(&track->zones.items[first], (track->zones.count - first) * sizeof(Zone));
    if (may_have(railway->reservations, query->layer, span->track)) {
        scan_cells(railway, query, span, NULL,
                   (Interval){own.from - track->reach, own.to + track->reach});
    }
    for (uint32_t i = first; i < track->zones.count; i++) {
        const Zone *zone = &track->zones.items[i];
        if (zone->from > own.to) break;
        if (may_have(railway->reservations, query->layer, zone->other) &&
            zone_fouls(zone, own, &other)) {
            scan_cells(railway, query, span, zone, other);
        }
    }
}

static int compare_by_train(const void *left, const void *right) {
    const Contact *a = left, *b = right;
    return (a->train > b->train) - (a->train < b->train);
}

static int compare_by_distance(const void *left, const void *right) {
    const Contact *a = left, *b = right;
    return a->s != b->s ? (a->s > b->s) - (a->s < b->s) : compare_by_train(left, right);
}

const Contacts *reservations_near(const Railway *railway, ReservationQuery query, Way way,
                                  double from_s, double to_s) {
    Contacts *contacts = &railway->reservations->contacts;
    contacts->count = 0;
    way = way_between(way, from_s, to_s);
    for (uint32_t i = 0; i < way.count; i++) {
        Span span = span_clip(&way.items[i], from_s, to_s);
        scan_span(railway, &query, &span);
    }
    if (contacts->count < 2) return contacts;
    ARRAY_SORT(contacts, compare_by_train);
    uint32_t count = contacts->count;
    contacts->count = 0;
    for (uint32_t i = 0; i < count; i++) note_contact(contacts, contacts->items[i]);
    ARRAY_SORT(contacts, compare_by_distance);
    return contacts;
}

void reservations_on(const Railway *railway, Layer layer, TrackId id, Interval part,
                     IdList *trains) {
    const uint32_t *cells = cells_of(railway->reservations, id);
    const Track *track = network_track(&railway->network, id);
    const Reservation *pool = railway->reservations->pool.items;
    ReservationQuery query = {.layer = layer};
    for (uint32_t cell = cell_index(track, part.from); cells && cell <= cell_index(track, part.to);
         cell++) {
        for (uint32_t i = cells[cell]; i != NO_ID; i = pool[i].next_in_cell) {
            Interval held;
            if (!reserved_part(railway, &pool[i], &query, &held)) continue;
            if (held.to > part.from && held.from < part.to) ARRAY_PUSH(trains, pool[i].train);
        }
    }
}

double span_contact_s(const Network *network, const Span *span, const Span *other) {
    const Track *track = network_track(network, span->track);
    Interval own = span_interval(span), part = span_interval(other), fouled;
    double s = INFINITY;
    if (other->track == span->track) {
        s = first_touch_s(span, with_reach(part, track->reach, span->direction, false));
    }
    for (uint32_t i = track_first_zone(track, own.from); i < track->zones.count; i++) {
        const Zone *zone = &track->zones.items[i];
        if (zone->from > own.to) break;
        if (zone->other == other->track && zone_fouled_by(zone, part, &fouled)) {
            s = lesser(s, first_touch_s(span, fouled));
        }
    }
    return s;
}

bool reservations_match(const Railway *railway, const Train *train) {
    /* A tail can slip back by the gap of a join. */
    double s = train_tail_s(train) + 4 * JOIN_DISTANCE;
    for (uint32_t i = train->traffic.first_reservation; i != NO_ID;) {
        const Reservation *reservation = &railway->reservations->pool.items[i];
        double middle_s = (reservation->from_s + reservation->to_s) / 2;
        const Span *span = &train->route.path.items[way_index(WAY(&train->route.path), middle_s)];
        bool on_path =
            span->track == reservation->span.track &&
            fabs(span_at(span, middle_s) - span_at(&reservation->span, middle_s)) < SAME_PLACE;
        bool matters = reservation->to_s - reservation->from_s > 4 * SAME_PLACE;
        if (reservation->train != train->id || reservation->from_s > s + 4 * SAME_PLACE ||
            (matters && !on_path)) {
            return false;
        }
        s = reservation->to_s;
        i = reservation->next_of_train;
    }
    return fabs(s - train->traffic.booked_s) < 4 * JOIN_DISTANCE;
}
