#include "core/dispatch/ring.h"

#include "core/route/rules.h"

#define MAX_STEPS 8192
/* Then each goes its own way again, in case loops have been laid or orders have changed. */
#define CIRCLING_SECONDS 1800.0

/* Finding the ring */

static void offer(Ring *ring, const Network *network, const Train *train, RingStep step) {
    Rules rules = rules_of_stock(network, &train->stock);
    if (!rules_allow(&rules, &step.stride.span)) return;
    ARRAY_PUSH(&ring->steps, step);
}

/* Breadth first. Returns the step that comes back to the first one's junction, or NO_ID. */
static uint32_t search_round(Ring *ring, const Network *network, const Train *train, Place start) {
    Stride first = stride_from(network, start);
    ring->steps.count = 0;
    table_clear(&ring->seen);
    offer(ring, network, train, (RingStep){first, NO_ID});
    for (uint32_t i = 0; i < ring->steps.count && i < MAX_STEPS; i++) {
        Stride stride = ring->steps.items[i].stride;
        if (i > 0 && span_offset_of(&stride.span, start) >= 0 &&
            stride.junction == first.junction) {
            return i;
        }
        uint32_t *seen = table_slot(&ring->seen, (uint64_t)stride.junction << 1 | stride.side);
        if (*seen != NO_ID) continue;
        *seen = i;
        ARRAY_EACH (const Leg, leg, stride_exits(network, &stride))
            offer(ring, network, train, (RingStep){stride_along(leg), i});
    }
    return NO_ID;
}

/* A way that meets a junction twice is a line with a turning loop at each end, and not a ring. */
static bool trace_round(Ring *ring, uint32_t last) {
    ring->chain.count = ring->way.count = 0;
    table_clear(&ring->seen);
    for (uint32_t i = last; i != 0; i = ring->steps.items[i].parent) {
        uint32_t *seen = table_slot(&ring->seen, ring->steps.items[i].stride.junction);
        if (*seen != NO_ID) return false;
        *seen = i;
        ARRAY_PUSH(&ring->chain, i);
    }
    for (uint32_t i = ring->chain.count; i-- > 0;)
        spans_append(&ring->way, ring->steps.items[ring->chain.items[i]].stride.span);
    return true;
}

/* The other trains that will stand on or near the ring that this one would run round from the end
 * of its bookings, going on or `turned` back. NULL if there is no such ring. */
static const Contacts *survey(Ring *ring, const Railway *railway, const Train *train, bool turned,
                              uint64_t *nodes) {
    Place start = way_place(WAY(&train->route.path), train->traffic.booked_s);
    if (turned) start.direction = opposite(start.direction);
    uint32_t last = search_round(ring, &railway->network, train, start);
    *nodes += ring->steps.count;
    if (last == NO_ID || !trace_round(ring, last)) return NULL;
    ReservationQuery resting = {.layer = LAYER_RESTING, .self = train->id};
    return reservations_near(railway, resting, WAY(&ring->way), 0, way_end_s(WAY(&ring->way)));
}

/* Choosing the way round */

static bool is_on_ring(const Contact *contact) {
    return contact->following != contact->opposed;
}

static bool will_move_on(const Train *train) {
    return !train_is_driven(train) && (train->active || train->orders.call == CALL_HELD);
}

static bool has_room_to_circle(const Railway *railway, const Contacts *contacts) {
    bool company = false;
    ARRAY_EACH (const Contact, contact, contacts) {
        if (!will_move_on(railway_train(railway, contact->train))) return false;
        company |= is_on_ring(contact);
    }
    return company;
}

/* The value of `reversed` with which the train will run on from its bookings, or back. */
static bool facing(const Train *train, bool turned) {
    return train_reversed_at(train, train->traffic.booked_s) != turned;
}

/* Turning one that circles already counts for more, so that a newcomer gives way. */
static double turning_cost(const Railway *railway, const Train *train, bool turned) {
    if (turned && !train->stock.performance.can_reverse) return INFINITY;
    if (!train_is_circling(railway, train)) return turned;
    return facing(train, turned) == train->route.circling_reversed ? 0 : 4;
}

static double cost_of_circling(Ring *ring, const Railway *railway, const Train *train, bool turned,
                               uint64_t *nodes) {
    const Contacts *contacts = survey(ring, railway, train, turned, nodes);
    if (contacts == NULL || !has_room_to_circle(railway, contacts)) return INFINITY;
    double cost = turning_cost(railway, train, turned);
    ARRAY_EACH (const Contact, contact, contacts) {
        if (is_on_ring(contact))
            cost += turning_cost(railway, railway_train(railway, contact->train), contact->opposed);
    }
    return cost;
}

static void tell(Ring *ring, const Railway *railway, Train *train, bool turned) {
    bool reversed = facing(train, turned);
    if (!train_is_circling(railway, train) || train->route.circling_reversed != reversed)
        ARRAY_PUSH(&ring->told, train->id);
    train->route.circling_reversed = reversed;
    train->route.circling_until_tick = railway->tick + railway_ticks(railway, CIRCLING_SECONDS);
}

bool ring_set_circling(Ring *ring, Railway *railway, const Train *train, uint64_t *nodes) {
    double onward = cost_of_circling(ring, railway, train, false, nodes);
    double back = cost_of_circling(ring, railway, train, true, nodes);
    ring->told.count = 0;
    if (lesser(onward, back) == INFINITY) return false;
    bool turned = back < onward;
    const Contacts *contacts = survey(ring, railway, train, turned, nodes);
    ARRAY_EACH (const Contact, contact, contacts) {
        if (is_on_ring(contact))
            tell(ring, railway, railway_train(railway, contact->train), contact->opposed);
    }
    tell(ring, railway, railway_train(railway, train->id), turned);
    return ring->told.count > 0;
}

bool ring_is_shared(Ring *ring, const Railway *railway, const Train *train, uint64_t *nodes) {
    bool turned = facing(train, false) != train->route.circling_reversed;
    const Contacts *contacts = survey(ring, railway, train, turned, nodes);
    return contacts && has_room_to_circle(railway, contacts);
}

void ring_free(Ring *ring) {
    ARRAY_FREE(&ring->steps);
    table_free(&ring->seen);
    ARRAY_FREE(&ring->chain);
    ARRAY_FREE(&ring->way);
    ARRAY_FREE(&ring->told);
}
