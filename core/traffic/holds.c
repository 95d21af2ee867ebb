#include "core/traffic/holds.h"

#include "core/base/memory.h"

/* Holds are filed under stretches of track of this length, so a long track is no slower. */
#define CELL_LENGTH 512.0
#define WINDOW_MARGIN 0.01
#define TOUCHING (SAME_PLACE / 100)

typedef struct {
    TrainId train;
    uint32_t next_in_cell, next_of_train, cell;
    /* A copy of the path's span, not of a part of it, so that distances round alike however the
     * holds happen to be cut. */
    Span span;
    double from_s, to_s;
    uint64_t number;
    bool parked;
} Hold;

struct Holds {
    ARRAY(Hold) pool;
    uint32_t first_spare;
    ARRAY(uint32_t *) cells; /* by track: the first hold in each cell. NULL until it is needed. */
    IdList parked;           /* by track: how many of its holds are of parked trains */
    Contacts contacts;
};

Holds *holds_create(void) {
    Holds *holds = memory_new(1, sizeof *holds);
    holds->first_spare = NO_ID;
    return holds;
}

void holds_destroy(Holds *holds) {
    for (uint32_t i = 0; i < holds->cells.capacity; i++) free(holds->cells.items[i]);
    ARRAY_FREE(&holds->cells);
    ARRAY_FREE(&holds->pool);
    ARRAY_FREE(&holds->parked);
    ARRAY_FREE(&holds->contacts);
    free(holds);
}

static uint32_t cell_index(const Track *track, double at) {
    return (uint32_t)(clamp(at, 0, track->length) * (1 / CELL_LENGTH));
}

static uint32_t *cells_of(const Holds *holds, TrackId track) {
    return track < holds->cells.capacity ? holds->cells.items[track] : NULL;
}

void holds_forget_track(Holds *holds, TrackId track) {
    if (cells_of(holds, track) == NULL) return;
    free(holds->cells.items[track]);
    holds->cells.items[track] = NULL;
}

static void set_parked(Holds *holds, Hold *hold, bool parked) {
    holds->parked.items[hold->span.track] += (uint32_t)(parked - hold->parked);
    hold->parked = parked;
}

void holds_note_parking(Holds *holds, const Train *train) {
    for (uint32_t i = train->first_hold; i != NO_ID; i = holds->pool.items[i].next_of_train) {
        set_parked(holds, &holds->pool.items[i], !train->active);
    }
}

/* False only if the layer has nothing on the track. */
static bool may_hold(const Holds *holds, Layer layer, TrackId track) {
    return cells_of(holds, track) && (layer != LAYER_PARKED || holds->parked.items[track] > 0);
}

static void link_hold(Holds *holds, const Track *track, Train *train, Hold hold) {
    if (cells_of(holds, hold.span.track) == NULL) {
        size_t count = cell_index(track, track->length) + 1;
        ARRAY_RESERVE(&holds->cells, hold.span.track + 1);
        ARRAY_RESERVE(&holds->parked, hold.span.track + 1);
        holds->cells.items[hold.span.track] =
            memset(memory_new(count, sizeof(uint32_t)), 0xff, count * sizeof(uint32_t));
    }
    uint32_t index = holds->first_spare, *cell = &holds->cells.items[hold.span.track][hold.cell];
    if (index == NO_ID) {
        index = holds->pool.count++;
        ARRAY_RESERVE(&holds->pool, holds->pool.count);
    } else {
        holds->first_spare = holds->pool.items[index].next_of_train;
    }
    hold.next_in_cell = *cell;
    set_parked(holds, &hold, !train->active);
    holds->pool.items[index] = hold;
    *cell = index;
    if (train->first_hold == NO_ID) {
        train->first_hold = index;
    } else {
        holds->pool.items[train->last_hold].next_of_train = index;
    }
    train->last_hold = index;
}

void holds_add(Railway *railway, Train *train, double from_s, double to_s, uint64_t number) {
    Way way = way_between(WAY(&train->path), from_s, to_s);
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
            Hold hold = {train->id, NO_ID, NO_ID, cell, *span, s, next_s, number, false};
            link_hold(railway->holds, track, train, hold);
            if (cell == last) break;
            s = next_s;
        }
    }
}

double holds_drop_behind(Railway *railway, Train *train, double s) {
    Holds *holds = railway->holds;
    while (train->first_hold != NO_ID) {
        uint32_t index = train->first_hold;
        Hold *hold = &holds->pool.items[index];
        if (hold->to_s > s) return hold->to_s;
        uint32_t *link = &holds->cells.items[hold->span.track][hold->cell];
        while (*link != index) link = &holds->pool.items[*link].next_in_cell;
        *link = hold->next_in_cell;
        set_parked(holds, hold, false);
        train->first_hold = hold->next_of_train;
        hold->next_of_train = holds->first_spare;
        holds->first_spare = index;
    }
    return INFINITY;
}

void holds_renew(Railway *railway, Train *train) {
    holds_drop_behind(railway, train, INFINITY);
    double s = train->head_s;
    holds_add(railway, train, train_tail_s(train), s, 0);
    ARRAY_EACH (const Booking, booking, &train->bookings) {
        holds_add(railway, train, s, booking->end_s, booking->number);
        s = greater(s, booking->end_s);
    }
}

/* The part of its track that a hold covers in the query's layer. */
static bool hold_part(const Railway *railway, const Hold *hold, const HoldQuery *query,
                      Interval *part) {
    const Train *train = railway_train(railway, hold->train);
    double from_s = train_tail_s(train), to_s = train->booked_s;
    switch (query->layer) {
    case LAYER_COMMITTED: to_s = train_braking_s(train); break;
    case LAYER_PRIOR: to_s = hold->number < query->number ? to_s : train->claim_s; break;
    case LAYER_LATER: from_s = hold->number > query->number ? train_braking_s(train) : to_s; break;
    case LAYER_BOOKED: break;
    case LAYER_RESTING: from_s = greater(from_s, train->booked_tail_s); break;
    case LAYER_PARKED: from_s = train->active ? to_s : from_s; break;
    }
    if (lesser(to_s, hold->to_s) - greater(from_s, hold->from_s) < SAME_PLACE) return false;
    /* A sliver that the next hold leaves out is taken in here, or it would matter where they meet.
     */
    if (from_s < hold->from_s - 2 * SAME_PLACE) from_s = hold->from_s;
    if (to_s > hold->to_s + 2 * SAME_PLACE) to_s = hold->to_s;
    double a = span_at(&hold->span, from_s), b = span_at(&hold->span, to_s);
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

/* Most holds in a cell are elsewhere in it. This shows that without reading their trains. */
static bool is_clear_of(const Hold *hold, Interval window) {
    double a = span_at(&hold->span, hold->from_s), b = span_at(&hold->span, hold->to_s);
    return greater(a, b) < window.from - WINDOW_MARGIN || lesser(a, b) > window.to + WINDOW_MARGIN;
}

/* Looks on the far side of `zone`, or with no zone along the span's own track. */
static void scan_cells(const Railway *railway, const HoldQuery *query, const Span *span,
                       const Zone *zone, Interval window) {
    Holds *holds = railway->holds;
    TrackId id = zone ? zone->other : span->track;
    const uint32_t *cells = cells_of(holds, id);
    const Track *track = network_track(&railway->network, id);
    uint32_t last = cell_index(track, window.to);
    for (uint32_t cell = cell_index(track, window.from); cell <= last; cell++) {
        for (uint32_t i = cells[cell]; i != NO_ID; i = holds->pool.items[i].next_in_cell) {
            const Hold *hold = &holds->pool.items[i];
            Interval part;
            if (hold->train == query->self || is_clear_of(hold, window) ||
                !hold_part(railway, hold, query, &part))
                continue;
            Interval fouled = with_reach(part, track->reach, span->direction, query->body);
            if (zone && !zone_fouled_by(zone, part, &fouled)) continue;
            double s = first_touch_s(span, fouled);
            bool alike = hold->span.direction == span->direction;
            if (s == INFINITY) continue;
            double their_s =
                lesser(span_s(&hold->span, window.from), span_s(&hold->span, window.to));
            note_contact(&holds->contacts,
                         (Contact){hold->train, s, !zone && alike, !zone && !alike, their_s});
        }
    }
}

static void scan_span(const Railway *railway, const HoldQuery *query, const Span *span) {
    const Track *track = network_track(&railway->network, span->track);
    Interval own = span_interval(span), other;
    uint32_t first = track_first_zone(track, own.from);
    /* A turnout is a run of zones, which are best fetched together. */
    if (first < track->zones.count && track->zones.items[first].from <= own.to)
        memory_prefetch(&track->zones.items[first], (track->zones.count - first) * sizeof(Zone));
    if (may_hold(railway->holds, query->layer, span->track)) {
        scan_cells(railway, query, span, NULL,
                   (Interval){own.from - track->reach, own.to + track->reach});
    }
    for (uint32_t i = first; i < track->zones.count; i++) {
        const Zone *zone = &track->zones.items[i];
        if (zone->from > own.to) break;
        if (may_hold(railway->holds, query->layer, zone->other) && zone_fouls(zone, own, &other)) {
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

const Contacts *holds_near(const Railway *railway, HoldQuery query, Way way, double from_s,
                           double to_s) {
    Contacts *contacts = &railway->holds->contacts;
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

void holds_on(const Railway *railway, Layer layer, TrackId id, Interval part, IdList *trains) {
    const uint32_t *cells = cells_of(railway->holds, id);
    const Track *track = network_track(&railway->network, id);
    const Hold *pool = railway->holds->pool.items;
    HoldQuery query = {.layer = layer};
    for (uint32_t cell = cell_index(track, part.from); cells && cell <= cell_index(track, part.to);
         cell++) {
        for (uint32_t i = cells[cell]; i != NO_ID; i = pool[i].next_in_cell) {
            Interval held;
            if (!hold_part(railway, &pool[i], &query, &held)) continue;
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

bool holds_match(const Railway *railway, const Train *train) {
    /* A tail can slip back by the gap of a join. */
    double s = train_tail_s(train) + 4 * JOIN_DISTANCE;
    for (uint32_t i = train->first_hold; i != NO_ID;) {
        const Hold *hold = &railway->holds->pool.items[i];
        double middle_s = (hold->from_s + hold->to_s) / 2;
        const Span *span = &train->path.items[way_index(WAY(&train->path), middle_s)];
        bool on_path = span->track == hold->span.track &&
                       fabs(span_at(span, middle_s) - span_at(&hold->span, middle_s)) < SAME_PLACE;
        bool matters = hold->to_s - hold->from_s > 4 * SAME_PLACE;
        if (hold->train != train->id || hold->from_s > s + 4 * SAME_PLACE ||
            (matters && !on_path)) {
            return false;
        }
        s = hold->to_s;
        i = hold->next_of_train;
    }
    return fabs(s - train->booked_s) < 4 * JOIN_DISTANCE;
}
