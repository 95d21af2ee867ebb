#include "core/traffic/reservations.h"

#include "core/base/memory.h"
#include "core/traffic/reservation_cells.h"

Reservations *reservations_create(void) {
    Reservations *reservations = memory_new(1, sizeof *reservations);
    reservations->first_spare = NO_ID;
    return reservations;
}

void reservations_destroy(Reservations *reservations) {
    for (uint32_t i = 0; i < reservations->cells.capacity; i++) free(reservations->cells.items[i]);
    ARRAY_FREE(&reservations->cells);
    ARRAY_FREE(&reservations->pool);
    ARRAY_FREE(&reservations->links);
    ARRAY_FREE(&reservations->parked);
    free(reservations);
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
        ARRAY_RESERVE(&reservations->links, reservations->pool.count);
    } else {
        reservations->first_spare = reservations->pool.items[index].next_of_train;
    }
    reservations->links.items[index] = (CellLink){train->id, *cell};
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

void reservations_add(Railway *railway, Train *train, double from_s, double to_s, uint64_t turn) {
    Way way = way_between(WAY(&train->route.path), from_s, to_s);
    for (const Span *span = way.items; span < way.items + way.count; span++) {
        const Track *track = network_track(&railway->network, span->track);
        /* The one before may have left out a sliver here, or not, as they happen to be cut. */
        double s = from_s < span->start_s + SAME_PLACE ? span->start_s : from_s;
        /* The last span's end rounds another way each time that the path is cut or extended. */
        double end_s = greater(s, span + 1 < way.items + way.count ? span_end_s(span) : to_s);
        uint32_t last = cell_index(track, span_at(span, end_s));
        for (uint32_t cell = cell_index(track, span_at(span, s));;
             cell += (uint32_t)span->direction) {
            double edge = (cell + (span->direction == FORWARD)) * CELL_LENGTH;
            double next_s = cell == last ? end_s : clamp(span_s(span, edge), s, end_s);
            Reservation reservation = {train->id, NO_ID, cell, false, *span, s, next_s, turn};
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
        while (*link != index) link = &reservations->links.items[*link].next_in_cell;
        *link = reservations->links.items[index].next_in_cell;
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
        reservations_add(railway, train, s, booking->end_s, booking->turn);
        s = greater(s, booking->end_s);
    }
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
