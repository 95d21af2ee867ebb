#include "core/dispatch/wait_cycles.h"

#include "core/traffic/waiting.h"

#define LAYOVER_SECONDS 90.0
enum { MOST_MEMBERS = 8192, MOST_CHAIN = 256, FAILURES_IF_HOPELESS = 2, FAILURES_AMID_TRAFFIC = 7 };

static void add_member(WaitGraph *graph, TrainId id) {
    uint32_t *index = table_slot(&graph->index_of, id);
    if (*index != NO_ID) return;
    *index = graph->trains.count;
    ARRAY_PUSH(&graph->trains, id);
}

/* A queue is looked into by the train at its head. One that has no head is a full ring, and is
 * looked into by its lowest id. */
static bool speaks_for_queue(WaitGraph *graph, const Railway *railway, const Train *train) {
    const Train *member = train;
    for (int i = 0; i < MOST_MEMBERS && member->id >= train->id; i++, graph->work++) {
        const Refusal *refusal = &member->traffic.refusal;
        if (!refusal->queued || refusal->blockers.count == 0) break;
        member = railway_train(railway, refusal->blockers.items[0]);
        if (member == train) return true;
    }
    return false;
}

static bool waits_for_any(const WaitGraph *graph, const Train *train, uint32_t count) {
    ARRAY_EACH (const TrainId, id, &train->traffic.refusal.blockers) {
        if (table_find(&graph->index_of, *id) < count) return true;
    }
    return false;
}

/* Keeps the members that wait, in the end, for the first. */
static void keep_cycle(WaitGraph *graph, const Railway *railway) {
    TrainId *members = graph->trains.items;
    uint32_t kept = 1;
    for (uint32_t before = 0; before != kept; graph->work += graph->trains.count) {
        before = kept;
        for (uint32_t i = graph->trains.count; i-- > kept;) {
            while (i >= kept && waits_for_any(graph, railway_train(railway, members[i]), kept)) {
                TrainId joining = members[i];
                members[i] = members[kept];
                *table_slot(&graph->index_of, members[i]) = i;
                members[kept] = joining;
                *table_slot(&graph->index_of, joining) = kept++;
            }
        }
    }
    graph->trains.count = kept;
}

static bool has_layover(const Train *train) {
    if (train->orders.call == CALL_NONE) return false;
    const Order *order = orders_present(&train->orders);
    return order->hold || order->dwell > LAYOVER_SECONDS;
}

WaitKind wait_graph_build(WaitGraph *graph, const Railway *railway, const Train *train) {
    graph->meets_layover = false;
    if (train->traffic.refusal.queued && !speaks_for_queue(graph, railway, train)) return WAIT_OPEN;
    graph->trains.count = 0;
    table_clear(&graph->index_of);
    add_member(graph, train->id);
    bool cycle = false, open = false;
    graph->meets_parked = false;
    for (uint32_t i = 0; i < graph->trains.count && i < MOST_MEMBERS; i++, graph->work++) {
        const Train *member = railway_train(railway, graph->trains.items[i]);
        const Refusal *refusal = &member->traffic.refusal;
        graph->meets_parked |= !member->active;
        graph->meets_layover |= has_layover(member);
        /* One that has been told to ask again may find that it can go. */
        open |= member->active && (refusal->blockers.count == 0 || refusal->retry_tick == 0);
        ARRAY_EACH (const TrainId, id, &refusal->blockers) {
            cycle |= *id == train->id;
            add_member(graph, *id);
        }
    }
    if (!cycle) return WAIT_OPEN;
    open |= graph->trains.count > MOST_MEMBERS;
    keep_cycle(graph, railway);
    return open ? WAIT_CYCLE : WAIT_LOCKED;
}

static bool goes_before(const Railway *railway, const Train *train, const Train *other) {
    const Refusal *own = &train->traffic.refusal, *its = &other->traffic.refusal;
    if (own->queued != its->queued) return its->queued;
    if (own->failures != its->failures) return own->failures < its->failures;
    double longer = train_waited(railway, train) - train_waited(railway, other);
    return longer != 0 ? longer > 0 : train->id < other->id;
}

Train *wait_graph_choose(const WaitGraph *graph, const Railway *railway) {
    Train *first = railway_train(railway, graph->trains.items[0]);
    ARRAY_EACH (const TrainId, id, &graph->trains) {
        Train *member = railway_train(railway, *id);
        if (goes_before(railway, member, first)) first = member;
    }
    const Refusal *refusal = &first->traffic.refusal;
    return refusal->failures == 0 || railway->tick >= refusal->force_tick ? first : NULL;
}

static bool has_given_up(const Train *train) {
    const Refusal *refusal = &train->traffic.refusal;
    return train->motion.speed == 0 && train->traffic.bookings.count == 0 &&
           train->orders.call == CALL_NONE &&
           (refusal->queued || refusal->failures >= (refusal->hopeless ? FAILURES_IF_HOPELESS
                                                                       : FAILURES_AMID_TRAFFIC));
}

void wait_graph_report(WaitGraph *graph, Railway *railway) {
    /* Waiting for a parked train is no deadlock, and they may need only that one to go. */
    if (graph->meets_parked) return;
    bool is_news = false;
    ARRAY_EACH (const TrainId, id, &graph->trains) {
        const Train *member = railway_train(railway, *id);
        if (!has_given_up(member)) return;
        is_news |= !member->traffic.refusal.reported;
    }
    if (!is_news) return;
    id_list_sort_unique(&graph->trains);
    const Train *first = railway_train(railway, graph->trains.items[0]);
    Point head = network_pose(&railway->network, train_head(first)).point;
    Event event = {.type = EVENT_DEADLOCK, .tick = railway->tick, .x = head.x, .y = head.y};
    ARRAY_EACH (const TrainId, id, &graph->trains) {
        train_note_deadlock(railway_train(railway, *id));
        ARRAY_PUSH(&event.trains, text_share(railway_train(railway, *id)->thing.id));
    }
    events_add(&railway->events, event);
}

void wait_graph_free(WaitGraph *graph) {
    ARRAY_FREE(&graph->trains);
    table_free(&graph->index_of);
}

bool booking_is_hopeless(const Railway *railway, const Train *train) {
    const Train *other = train;
    for (int i = 0;
         i < MOST_CHAIN && other->traffic.blocked_tick != 0 && other->traffic.waiting_for.count > 0;
         i++) {
        other = railway_train(railway, other->traffic.waiting_for.items[0]);
        if (other == train || (i == 0 && other->traffic.bookings.count == 0)) return true;
    }
    return false;
}
