#include "core/dispatch/partner.h"

#include "core/base/limits.h"
#include "core/dispatch/rules.h"
#include "core/state/stop_limits.h"
#include "core/track/walk.h"
#include "core/traffic/contacts.h"

bool may_couple_to(const Train *train, const Train *other) {
    return other->motion.speed == 0 && !train_is_stored(other) &&
           text_equal(train->thing.owner, other->thing.owner);
}

const Train *partner_named(const Railway *railway, const Train *train, const Order *order) {
    if (order == NULL || order->kind != ORDER_COUPLE) return NULL;
    TrainId id = registry_find(&railway->train_registry, order->target->chars);
    if (id == NO_ID || id == train->id) return NULL;
    const Train *partner = railway_train(railway, id);
    return text_equal(train->thing.owner, partner->thing.owner) ? partner : NULL;
}

/* Of two trains that are each to fetch the other, the older goes, if it can. */
static bool is_coming_to(const Railway *railway, const Train *partner, const Train *train) {
    return train_is_scheduled(partner) && train_wants_to_couple(partner) &&
           partner_named(railway, partner, orders_present(&partner->orders)) == train &&
           partner->thing.serial < train->thing.serial && !partner->route.unreachable &&
           !train_is_stored(train);
}

static bool have_too_many_cars(const Train *train, const Train *partner) {
    return train->stock.consist.cars.count + partner->stock.consist.cars.count > MAX_CARS;
}

const Train *partner_on_way(const Railway *railway, const Train *train, Way way,
                            double *coupler_s) {
    double head_s = train->motion.head_s;
    Contacts near = {0};
    ReservationQuery others = {.layer = LAYER_COMMITTED, .self = train->id, .own_rails = true};
    reservations_near(railway, others, way, head_s, INFINITY, &near);
    const Train *first = NULL;
    *coupler_s = INFINITY;
    ARRAY_EACH (const Contact, contact, &near) {
        const Train *other = railway_train(railway, contact->train);
        double s = way_meets_train_s(way, head_s, other);
        if (s >= *coupler_s) continue;
        *coupler_s = s;
        first = other;
    }
    ARRAY_FREE(&near);
    return first && may_couple_to(train, first) && !have_too_many_cars(train, first) ? first : NULL;
}

const Train *partner_ready(const Railway *railway, const Train *train, const Order *order) {
    const Train *partner = partner_named(railway, train, order);
    bool ready = partner && may_couple_to(train, partner) && !have_too_many_cars(train, partner) &&
                 !is_coming_to(railway, partner, train);
    return ready ? partner : NULL;
}

void partner_list_meetings(const Railway *railway, const Train *train, uint32_t order,
                           Meetings *meetings) {
    const Train *partner =
        partner_ready(railway, train, &train->orders.schedule.orders.items[order]);
    if (partner == NULL) return;
    Rules rules = train_rules(railway, train, NULL);
    list_meeting_places(&rules, partner, order, meetings);
}

bool partner_is_met_at(const Railway *railway, const Train *train, Way way, const Cue *halt) {
    Meetings meetings = {0};
    partner_list_meetings(railway, train, halt->order, &meetings);
    Place place = way_place(way, halt->s);
    bool met = false;
    ARRAY_EACH (const Meeting, meeting, &meetings) {
        met |= meeting->place.track == place.track && meeting->place.direction == place.direction &&
               fabs(meeting->place.at - place.at) < LENGTH_ROUNDING;
    }
    ARRAY_FREE(&meetings);
    return met;
}

bool partner_is_within_reach(const Railway *railway, const Train *train, Approach *approach) {
    if (!train_is_scheduled(train) || !train_wants_to_couple(train) || train_is_stored(train) ||
        train->motion.speed > 0)
        return false;
    const Network *network = &railway->network;
    const Train *partner = partner_ready(railway, train, orders_present(&train->orders));
    if (partner == NULL) return false;
    if (approach_from_either_end(network, train, partner, 2 * LENGTH_ROUNDING, approach))
        return true;
    Rules rules = train_rules(railway, train, NULL);
    for (TrainEnd end = END_HEAD; end <= (rules.can_reverse ? END_TAIL : END_HEAD); end++) {
        if (way_allows(network, WAY(&train->route.path), train_tail_s(train), train->motion.head_s,
                       end == END_TAIL) &&
            approach_from(network, &rules, train, end, partner, closing_range(network), approach))
            return true;
    }
    return approach_from_either_end(network, train, partner, MAX_COUPLING_GAP, approach);
}

Why partner_obstacle(const Railway *railway, const Train *train, const Order *order) {
    const Train *partner = partner_named(railway, train, order);
    if (partner == NULL) return (Why){.cause = CAUSE_STOP_GONE};
    Place place = railway_train_place(railway, partner);
    if (have_too_many_cars(train, partner)) return why_at(CAUSE_TOO_LONG, &railway->network, place);
    if (partner_ready(railway, train, order) == NULL) return (Why){.cause = CAUSE_TRAIN};
    Rules rules = train_rules(railway, train, NULL);
    Span under = {place.track, place.direction, place.at, place.at, 0};
    Cause cause = rules_obstacle(&rules, &under);
    return why_at(cause == CAUSE_NONE ? CAUSE_NOT_CONNECTED : cause, &railway->network, place);
}

bool next_trip_is_foreseen(const Railway *railway, const Train *train, uint32_t order) {
    const Schedule *schedule = &train->orders.schedule;
    const Order *next_halt = schedule_trip_end(schedule, schedule_next(schedule, order));
    return !order_changes_cars(&schedule->orders.items[order]) &&
           !(next_halt && next_halt->kind == ORDER_COUPLE) &&
           !order_needs_place(railway, next_halt, train);
}
