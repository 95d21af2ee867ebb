#include "core/traffic/waiting.h"

/* A wait that ends sooner than this is not looked into. */
#define FIRST_LOOK_SECONDS 1.0
/* A point of priority is worth this much waiting. */
#define SECONDS_A_PRIORITY 3.0

/* The index may still name a train that has stopped waiting, so an entry alone decides nothing. */
static void enrol(Railway *railway, const Train *train, const IdList *others) {
    ARRAY_EACH (const TrainId, other, others) {
        ARRAY_RESERVE(&railway->waiters, (size_t)*other + 1);
        id_list_add(&railway->waiters.items[*other], train->id);
    }
}

static bool replace_ids(IdList *list, const TrainId *ids, uint32_t count) {
    if (list->count == count && (count == 0 || memcmp(list->items, ids, count * sizeof *ids) == 0))
        return false;
    list->count = 0;
    for (uint32_t i = 0; i < count; i++) ARRAY_PUSH(list, ids[i]);
    return true;
}

double train_refused_for(const Railway *railway, const Train *train) {
    if (!train_is_refused(train)) return 0;
    return (double)(railway->tick - train->traffic.refusal.since_tick) * railway->tick_seconds;
}

double train_waited(const Railway *railway, const Train *train) {
    return (double)train->traffic.refused_ticks * railway->tick_seconds +
           train_refused_for(railway, train);
}

double train_rank(const Railway *railway, const Train *train) {
    return train_waited(railway, train) + SECONDS_A_PRIORITY * train->stock.priority;
}

void train_refuse(Railway *railway, Train *train, const TrainId *blockers, uint32_t count,
                  bool queued, double retry_after) {
    Refusal *refusal = &train->traffic.refusal;
    if (!train_is_refused(train)) {
        refusal->since_tick = railway->tick;
        refusal->force_tick = railway->tick + railway_ticks(railway, FIRST_LOOK_SECONDS);
    }
    replace_ids(&refusal->blockers, blockers, count);
    id_list_sort_unique(&refusal->blockers);
    enrol(railway, train, &refusal->blockers);
    refusal->retry_tick = railway->tick + railway_ticks(railway, retry_after);
    refusal->queued = queued;
}

void train_forget_waits(Train *train) {
    train->traffic.refused_ticks = 0;
}

void train_end_refusal(const Railway *railway, Train *train) {
    if (train_is_refused(train))
        train->traffic.refused_ticks += railway->tick - train->traffic.refusal.since_tick;
    IdList blockers = train->traffic.refusal.blockers;
    blockers.count = 0;
    train->traffic.refusal = (Refusal){.blockers = blockers};
}

void train_ask_again(Train *train) {
    train->traffic.refusal.retry_tick = train->traffic.refusal.force_tick = 0;
}

void train_set_over_budget(Train *train, bool over_budget) {
    train->traffic.refusal.over_budget = over_budget;
}

void train_delay_forcing(const Railway *railway, Train *train, double seconds) {
    train->traffic.refusal.force_tick = railway->tick + railway_ticks(railway, seconds);
}

void train_note_failure(Train *train, bool hopeless) {
    Refusal *refusal = &train->traffic.refusal;
    refusal->failures += refusal->failures < MAX_FAILURES;
    refusal->hopeless = hopeless;
    /* It may now be content with a way that it would not have taken before. */
    if (refusal->failures == 1) refusal->retry_tick = 0;
}

void train_note_deadlock(Train *train) {
    train->traffic.refusal.reported = true;
}

void train_wait_for(Railway *railway, Train *train, const TrainId *others, uint32_t count) {
    if (!replace_ids(&train->traffic.waiting_for, others, count)) return;
    enrol(railway, train, &train->traffic.waiting_for);
    if (train->status == STATUS_WAITING || train->status == STATUS_STORED)
        train->changed.status = railway_stamp(railway, train);
}

void train_wait_for_blockers(Railway *railway, Train *train) {
    const IdList *blockers = &train->traffic.refusal.blockers;
    train_wait_for(railway, train, blockers->items, blockers->count);
    train->traffic.blocked_tick = 0;
}

bool train_blocked_for(const Railway *railway, Train *train, double seconds) {
    Traffic *traffic = &train->traffic;
    if (traffic->blocked_tick == 0) traffic->blocked_tick = railway->tick;
    if (railway->tick < traffic->blocked_tick + railway_ticks(railway, seconds)) return false;
    traffic->blocked_tick = railway->tick;
    return true;
}

void train_stop_waiting(Train *train) {
    train->traffic.blocked_tick = 0;
    train->traffic.waiting_for.count = 0;
}

void waiters_wake(Railway *railway, TrainId id) {
    if (id >= railway->waiters.capacity) return;
    IdList *waiters = &railway->waiters.items[id];
    uint32_t kept = 0;
    ARRAY_EACH (const TrainId, waiter, waiters) {
        Traffic *traffic = &railway_train(railway, *waiter)->traffic;
        bool blocked = id_list_has(&traffic->refusal.blockers, id);
        /* Failures to force a way past the train where it was say nothing of where it is now. */
        if (blocked) traffic->refusal.retry_tick = traffic->refusal.failures = 0;
        if (blocked || id_list_has(&traffic->waiting_for, id)) waiters->items[kept++] = *waiter;
    }
    waiters->count = kept;
}

static bool outranks(const Railway *railway, TrainId id, TrainId other) {
    double higher = train_rank(railway, railway_train(railway, id)) -
                    train_rank(railway, railway_train(railway, other));
    return higher != 0 ? higher > 0 : id < other;
}

Train *waiters_first(const Railway *railway, TrainId id) {
    if (id >= railway->waiters.capacity) return NULL;
    TrainId first = NO_ID;
    ARRAY_EACH (const TrainId, waiter, &railway->waiters.items[id]) {
        bool blocked = id_list_has(&railway_train(railway, *waiter)->traffic.refusal.blockers, id);
        if (blocked && (first == NO_ID || outranks(railway, *waiter, first))) first = *waiter;
    }
    return first == NO_ID ? NULL : railway_train(railway, first);
}

static bool remove_id(IdList *list, uint32_t id) {
    uint32_t index = id_list_find(list, id);
    if (index == list->count) return false;
    ARRAY_REMOVE(list, index);
    return true;
}

void waiters_release(Railway *railway, TrainId id, IdList *waiters) {
    waiters->count = 0;
    if (id >= railway->waiters.capacity) return;
    ARRAY_EACH (const TrainId, waiter, &railway->waiters.items[id]) {
        Train *train = railway_train(railway, *waiter);
        if (remove_id(&train->traffic.refusal.blockers, id)) train_ask_again(train);
        if (!remove_id(&train->traffic.waiting_for, id)) continue;
        train->changed.status = railway_stamp(railway, train);
        ARRAY_PUSH(waiters, *waiter);
    }
    railway->waiters.items[id].count = 0;
    id_list_sort_unique(waiters);
}

void waiters_enrol(Railway *railway, const Train *train) {
    enrol(railway, train, &train->traffic.refusal.blockers);
    enrol(railway, train, &train->traffic.waiting_for);
}

void waiters_free(Railway *railway) {
    for (uint32_t i = 0; i < railway->waiters.capacity; i++) ARRAY_FREE(&railway->waiters.items[i]);
    ARRAY_FREE(&railway->waiters);
}
