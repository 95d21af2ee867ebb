#include "core/dispatch/knots.h"

#define MAX_KNOT 4096
#define MAX_CHAIN 256

static void add_member(Knot *knot, TrainId id) {
    uint32_t *index = table_slot(&knot->index_of, id);
    if (*index != NO_ID) return;
    *index = knot->trains.count;
    ARRAY_PUSH(&knot->trains, id);
}

/* Gathers the trains that this one depends on, or only those that are directly in the way. */
static bool gather(Knot *knot, const Railway *railway, const Train *train, bool direct) {
    knot->trains.count = 0;
    table_clear(&knot->index_of);
    add_member(knot, train->id);
    for (uint32_t i = 0; i < knot->trains.count; i++) {
        const Train *member = railway_train(railway, knot->trains.items[i]);
        const Refusal *refusal = &member->traffic.refusal;
        if (!member->active && !direct) continue;
        if (refusal->since_tick == 0 || i == MAX_KNOT) return false;
        uint32_t count = direct ? refusal->direct_count : refusal->watched.count;
        for (uint32_t k = 0; k < count; k++) add_member(knot, refusal->watched.items[k]);
    }
    return true;
}

bool knot_holds(Knot *knot, const Railway *railway, const Train *train) {
    return gather(knot, railway, train, false);
}

bool queue_is_endless(const Railway *railway, const Train *train, uint64_t *nodes) {
    const Train *member = train;
    for (int i = 0; i < MAX_KNOT && member->id >= train->id; i++, ++*nodes) {
        const Refusal *refusal = &member->traffic.refusal;
        if (refusal->since_tick == 0 || !refusal->queueing || refusal->direct_count == 0) break;
        member = railway_train(railway, refusal->watched.items[0]);
        /* It has moved up since, so there is a gap going round. */
        if (member->traffic.booking_changes != refusal->watched_sum) break;
        if (member == train) return true;
    }
    return false;
}

static bool waits_for_ring(const Knot *knot, const Train *train, uint32_t ring_count) {
    for (uint32_t i = 0; i < train->traffic.refusal.direct_count; i++) {
        if (table_find(&knot->index_of, train->traffic.refusal.watched.items[i]) < ring_count)
            return true;
    }
    return false;
}

/* Keeps the members that wait, in the end, for the first. */
static void keep_ring(Knot *knot, const Railway *railway) {
    TrainId *members = knot->trains.items;
    uint32_t ring_count = 1;
    for (uint32_t before = 0; before != ring_count;) {
        before = ring_count;
        for (uint32_t i = knot->trains.count; i-- > ring_count;) {
            while (i >= ring_count &&
                   waits_for_ring(knot, railway_train(railway, members[i]), ring_count)) {
                TrainId joining = members[i];
                members[i] = members[ring_count];
                *table_slot(&knot->index_of, members[i]) = i;
                members[ring_count] = joining;
                *table_slot(&knot->index_of, joining) = ring_count++;
            }
        }
    }
    knot->trains.count = ring_count;
}

void knot_report(Knot *knot, Railway *railway, const Train *train) {
    if (train->traffic.refusal.reported || !gather(knot, railway, train, true)) return;
    keep_ring(knot, railway);
    if (knot->trains.count < 2) return;
    ARRAY_EACH (const TrainId, id, &knot->trains) {
        const Train *member = railway_train(railway, *id);
        bool untried = member->traffic.refusal.rescues_failed == 0 &&
                       !member->traffic.refusal.queueing && !train_is_driven(member);
        if (untried || member->traffic.refusal.reported) return;
    }
    id_list_sort_unique(&knot->trains);
    Point head =
        network_pose(&railway->network, train_head(railway_train(railway, knot->trains.items[0])))
            .point;
    Event event = {.type = EVENT_DEADLOCK, .tick = railway->tick, .x = head.x, .y = head.y};
    ARRAY_EACH (const TrainId, id, &knot->trains) {
        railway_train(railway, *id)->traffic.refusal.reported = true;
        ARRAY_PUSH(&event.trains, text_share(railway_train(railway, *id)->thing.id));
    }
    events_add(&railway->events, event);
}

bool booking_is_hopeless(const Railway *railway, const Train *train) {
    const Train *other = train;
    for (int i = 0;
         i < MAX_CHAIN && other->traffic.blocked_tick != 0 && other->traffic.waiting_for.count > 0;
         i++) {
        other = railway_train(railway, other->traffic.waiting_for.items[0]);
        if (other == train || (i == 0 && other->traffic.bookings.count == 0)) return true;
    }
    return false;
}

void knot_free(Knot *knot) {
    ARRAY_FREE(&knot->trains);
    table_free(&knot->index_of);
}
