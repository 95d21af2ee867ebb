#include "core/dispatch/slots.h"

/* Another train, with its forecast. */
typedef struct {
    const Railway *railway;
    const Train *train;
    const BookingTimes *times;
} Other;

void slots_forget_forecasts(Slots *slots) {
    table_clear(&slots->first_time);
    slots->times.count = 0;
}

static Other other_of(Slots *slots, const Railway *railway, TrainId id) {
    const Train *train = railway_train(railway, id);
    uint32_t *first = table_slot(&slots->first_time, id);
    if (*first == NO_ID) {
        *first = slots->times.count;
        slots->times.count += train->traffic.bookings.count;
        ARRAY_RESERVE(&slots->times, slots->times.count);
        forecast_bookings(railway, train, slots->times.items + *first);
        slots->work += train->traffic.bookings.count / 16;
    }
    return (Other){railway, train, slots->times.items + *first};
}

static double head_time(const Other *other, double s) {
    return forecast_head_time(other->railway, other->train, other->times, s);
}

/* Past the end of its bookings, a train is expected to carry on as soon as it is ready. */
static double tail_time(const Other *other, double s) {
    const Train *train = other->train;
    const Traffic *traffic = &train->traffic;
    double beyond = s - traffic->booked_tail_s;
    if (beyond <= 0 || train_enters_depot(train))
        return head_time(other, s + train->motion.body_length);
    double time = forecast_ready(other->railway, train, head_time(other, INFINITY));
    double speed = traffic->bookings.count > 0 ? ARRAY_LAST(&traffic->bookings).end_speed : 0;
    return time + beyond / greater(speed, sqrt(train->stock.performance.acceleration * beyond / 2));
}

/* A train wants track from when it would have to brake for it, or for the signal before it. */
static double wanted_time(const Other *other, double s) {
    const Traffic *traffic = &other->train->traffic;
    uint32_t index = train_booking_to(other->train, s);
    if (index == traffic->bookings.count) return head_time(other, s);
    const Booking *booking = &traffic->bookings.items[index];
    double speed = (booking->end_s - booking->from_s) / greater(booking->duration, SAME_PLACE);
    return head_time(other, lesser(s, booking->block_s)) -
           speed / (2 * other->train->stock.performance.braking);
}

static uint64_t turn_to_enter(const Train *train, double s) {
    uint32_t index = train_booking_to(train, s + SAME_PLACE);
    if (s < train->traffic.claim_s + SAME_PLACE || train->traffic.bookings.count == 0) return 0;
    return train->traffic.bookings.items[index - (index == train->traffic.bookings.count)].turn;
}

static uint64_t turn_to_leave(const Train *train, double s) {
    uint32_t count = train->traffic.bookings.count, index = train_booking_to(train, s);
    while (index < count && train->traffic.bookings.items[index].tail_s < s - SAME_PLACE) index++;
    return count == 0 ? 0 : train->traffic.bookings.items[index - (index == count)].turn;
}

static bool waits_before(const Other *other, double s) {
    if (other->train->status == STATUS_WAITING) return true;
    ARRAY_EACH (const Booking, booking, &other->train->traffic.bookings) {
        if (booking->from_s > s) break;
        if (booking->not_before > railway_seconds(other->railway)) return true;
    }
    return false;
}

static double run_to(const Transit *transit, double s) {
    double share = (s - transit->span.start_s) / greater(span_length(&transit->span), SAME_PLACE);
    return transit->run_from + share * (transit->run_to - transit->run_from);
}

static TrackVisit visit_of(const Other *other, const Overlap *overlap, const Transit *transit) {
    double enter = run_to(transit, overlap->from_s), leave = run_to(transit, overlap->to_s);
    double cleared = tail_time(other, overlap->their_to_s);
    double wanted = wanted_time(other, overlap->their_from_s);
    TrackVisit visit = {*overlap,
                        turn_to_enter(other->train, overlap->their_from_s),
                        turn_to_leave(other->train, overlap->their_to_s),
                        cleared - enter,
                        wanted - leave,
                        wanted,
                        waits_before(other, overlap->their_from_s)};
    /* One train can follow another through the piece, so only its two ends matter. */
    if (overlap->heading == HEADING_ALONG) {
        visit.earliest = greater(tail_time(other, overlap->their_from_s) - enter, cleared - leave);
        visit.latest = lesser(wanted - enter, wanted_time(other, overlap->their_to_s) - leave);
    }
    visit.earliest = greater(visit.earliest + transit->lead, cleared - transit->block_run);
    visit.latest -= transit->trail;
    return visit;
}

static void list_visits(Slots *slots, const Railway *railway, const Transit *transit) {
    slots->visits.count = 0;
    ARRAY_EACH (const Overlap, overlap, &slots->overlaps) {
        Other other = other_of(slots, railway, overlap->train);
        TrackVisit visit = visit_of(&other, overlap, transit);
        uint32_t index = slots->visits.count;
        while (index > 0 && slots->visits.items[index - 1].first_turn > visit.first_turn) index--;
        ARRAY_INSERT(&slots->visits, index, visit);
    }
    slots->work += slots->overlaps.count;
}

/* Fills in what each slot has to know of the visits after it. */
static void look_at_later_visits(Slots *slots, double reach) {
    NextTrain next = NO_NEXT_TRAIN;
    double needed = INFINITY, followed_to_s = -INFINITY;
    uint32_t seen = slots->visits.count, queue = 0;
    for (uint32_t i = slots->slots.count; i-- > 0;) {
        Slot *slot = &slots->slots.items[i];
        while (seen > slot->earlier) {
            const TrackVisit *visit = &slots->visits.items[--seen];
            if (seen + 1 < slots->visits.count)
                queue += visit[1].waits && visit[1].overlap.train != visit->overlap.train;
            if (visit->latest <= next.latest)
                next = (NextTrain){visit->overlap.train, queue, visit->overlap.their_from_s,
                                   visit->latest};
            needed = lesser(needed, visit->needed);
            bool on_rails = visit->overlap.heading != HEADING_ACROSS;
            followed_to_s = greater(followed_to_s, visit->overlap.to_s + (on_rails ? reach : 0));
        }
        slot->next = next;
        slot->needed = needed;
        slot->followed_to_s = followed_to_s;
    }
}

void slots_find(Slots *slots, const Railway *railway, const Transit *transit) {
    list_visits(slots, railway, transit);
    slots->slots.count = 0;
    Slot slot = {.earliest = -INFINITY};
    for (;; slot.earlier++) {
        bool last = slot.earlier == slots->visits.count;
        const TrackVisit *visit = last ? NULL : &slots->visits.items[slot.earlier];
        slot.before = last ? LAST_TURN : visit->first_turn;
        if (slot.before > slot.after + 1) ARRAY_PUSH(&slots->slots, slot);
        if (last) break;
        if (visit->last_turn > slot.after) slot.after = visit->last_turn;
        slot.earliest = greater(slot.earliest, visit->earliest);
    }
    look_at_later_visits(slots, transit->reach);
}

void slots_free(Slots *slots) {
    ARRAY_FREE(&slots->overlaps);
    ARRAY_FREE(&slots->visits);
    ARRAY_FREE(&slots->slots);
    ARRAY_FREE(&slots->times);
    table_free(&slots->first_time);
}
