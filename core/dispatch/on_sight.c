#include "core/dispatch/on_sight.h"

#include "core/state/route.h"
#include "core/traffic/aspects.h"
#include "core/traffic/blades.h"
#include "core/traffic/bookings.h"
#include "core/traffic/sighting.h"
#include "core/traffic/waiting.h"
#include "core/train/motion.h"

TrainId train_on_rails(const Railway *railway, Layer layer, TrainId self, Way way, double from_s,
                       double to_s) {
    IdList trains = {0};
    Way stretch = way_between(way, from_s, to_s);
    ARRAY_EACH (const Span, span, &stretch) {
        Span part = span_clip(span, from_s, to_s);
        reservations_on(railway, layer, part.track, span_interval(&part), &trains);
    }
    TrainId first = NO_ID;
    ARRAY_EACH (const TrainId, id, &trains) {
        if (*id != self && *id < first) first = *id;
    }
    ARRAY_FREE(&trains);
    return first;
}

/* On a small ring every train is behind every other, so it is the nearer end that counts. */
static bool is_behind(const Network *network, const Train *train, const Train *other) {
    Approach approach;
    if (!approach_from_either_end(network, train, other, closing_range(network), &approach))
        return false;
    ARRAY_FREE(&approach.way);
    return approach.own == END_TAIL && approach.gap < meeting_distance(network);
}

/* `partner` may be NULL. */
static TrainId train_in_the_way(const Railway *railway, const Train *train, const Train *partner,
                                double to_s) {
    const Network *network = &railway->network;
    Way path = WAY(&train->route.path);
    double from_s = train->traffic.booked_s;
    TrainId blocker = train_on_rails(railway, LAYER_BOOKED, train->id, path,
                                     from_s + LENGTH_ROUNDING, to_s - LENGTH_ROUNDING);
    Contacts near = {0};
    ReservationQuery booked = {.layer = LAYER_BOOKED, .self = train->id};
    reservations_near(railway, booked, path, from_s, to_s, &near);
    for (uint32_t i = 0; i < near.count && blocker == NO_ID; i++) {
        const Train *other = railway_train(railway, near.items[i].train);
        bool in_line = other == partner || is_behind(network, train, other) ||
                       (partner && other->traffic.bookings.count == 0 &&
                        trains_are_in_line(network, partner, other));
        if (!in_line) blocker = other->id;
    }
    ARRAY_FREE(&near);
    return blocker;
}

static void claim_on_sight(Railway *railway, Train *train, double to_s) {
    double from_s = train->traffic.claim_s;
    motion_set_on_sight(&train->motion, true);
    if (to_s > from_s + 4 * SAME_PLACE) {
        Booking booking = booking_at_once(train, to_s, to_s - train->motion.body_length);
        booking.negotiated = true;
        bookings_add_claimed(railway, train, booking);
    }
    aspects_note_claim(railway, train, from_s);
    blades_align(railway, train);
    train_end_refusal(railway, train);
    train_review(railway, train);
    waiters_wake(railway, train->id);
    railway_wake(railway, train);
}

static bool has_held_signal(const Railway *railway, const Train *train, double to_s) {
    WayAhead ahead = train_way_from(train, train->traffic.booked_s);
    for (double s = train->traffic.booked_s; railway_has_signals(railway);) {
        SignalAhead signal = signal_between(railway, &ahead, s, to_s - 3 * SAME_PLACE);
        if (signal.id == NO_ID || signal.held) return signal.held;
        s = signal.s + 2 * SAME_PLACE;
    }
    return false;
}

bool close_up_to(Railway *railway, Train *train, const Train *partner, double coupler_s,
                 TrainId *blocker) {
    *blocker = NO_ID;
    if (has_held_signal(railway, train, coupler_s)) return false;
    *blocker = train_in_the_way(railway, train, partner, coupler_s);
    if (*blocker != NO_ID) return false;
    claim_on_sight(railway, train, coupler_s);
    return true;
}

void reverse_at_once(Railway *railway, Train *train) {
    path_cut(railway, train, train->motion.head_s, 0);
    route_add_reversal(railway, train);
    const Cue *cue = &train->route.cues.items[0];
    double end_s = greater(cue->s + cue->retrace, train->motion.head_s);
    bookings_add(railway, train, booking_at_once(train, end_s, cue->s));
    train_review(railway, train);
}

/* Whether a train in line with this one is near the first of its way from `from_s`. */
static bool is_held_by_neighbour(const Railway *railway, const Train *train, double from_s,
                                 bool (*is_neighbour)(const Network *, const Train *,
                                                      const Train *)) {
    double to_s = from_s + 2 * railway->network.clearance;
    ARRAY_EACH (const Cue, cue, &train->route.cues) {
        if (cue->kind == CUE_REVERSE && cue->s > from_s) to_s = lesser(to_s, cue->s);
    }
    ReservationQuery committed = {.layer = LAYER_COMMITTED, .self = train->id};
    Contact contact =
        reservations_nearest(railway, committed, WAY(&train->route.path), from_s, to_s);
    return contact.train != NO_ID &&
           is_neighbour(&railway->network, train, railway_train(railway, contact.train));
}

static bool is_ahead(const Network *network, const Train *train, const Train *other) {
    return approach_from(network, NULL, train, END_HEAD, other, closing_range(network), NULL);
}

/* It passes a signal only into an empty block, as any train does. */
static bool may_pass_signals(const Railway *railway, const Train *train, double to_s) {
    if (!railway_has_signals(railway)) return true;
    WayAhead ahead = train_way_from(train, train->traffic.booked_s);
    if (signal_between(railway, &ahead, train->traffic.booked_s, to_s).id == NO_ID) return true;
    double end_s = lesser(signal_between(railway, &ahead, to_s + 2 * SAME_PLACE, INFINITY).s,
                          train->ahead.halt_s);
    return !has_held_signal(railway, train, to_s + stand_off(&railway->network)) &&
           train_on_rails(railway, LAYER_BOOKED, train->id, ahead.way, to_s, end_s) == NO_ID;
}

bool is_clear_of_neighbours(const Railway *railway, const Train *train) {
    ReservationQuery claimed = {.layer = LAYER_PRIOR, .self = train->id};
    return reservations_count_near(railway, claimed, WAY(&train->route.path), train->motion.head_s,
                                   train->traffic.claim_s) == 0;
}

bool draw_away(Railway *railway, Train *train) {
    const Network *network = &railway->network;
    double s = train->traffic.booked_s;
    if (train->motion.body_length > meeting_distance(network) || train_is_stored(train) ||
        train->traffic.claim_s < s || (train->motion.speed > 0 && !train->motion.on_sight))
        return false;
    const Cue *cue = train->route.cues.count > 0 ? train->route.cues.items : NULL;
    if (cue && cue->kind == CUE_REVERSE && cue->s < s + SAME_PLACE) {
        double end_s = cue->s + cue->retrace;
        if (train->motion.speed > 0 || end_s < s + SAME_PLACE ||
            !is_held_by_neighbour(railway, train, end_s, is_ahead))
            return false;
        bookings_add(railway, train, booking_at_once(train, end_s, cue->s));
        train_review(railway, train);
        return true;
    }
    double to_s = lesser(lesser(s + network->clearance, train->ahead.halt_s),
                         way_end_s(WAY(&train->route.path)));
    if (to_s < s + LENGTH_ROUNDING || !is_held_by_neighbour(railway, train, s, is_behind) ||
        !may_pass_signals(railway, train, to_s) ||
        train_in_the_way(railway, train, NULL, to_s) != NO_ID)
        return false;
    claim_on_sight(railway, train, to_s);
    return true;
}
