#include "core/traffic/aspects.h"

#include "core/traffic/sighting.h"

/* `s` is where a signal is on the train's path. */
static bool has_leave(const Train *train, double s) {
    double head_s = train->motion.head_s;
    return head_s <= s + SAME_PLACE && train->traffic.claim_s > greater(head_s, s + 2 * SAME_PLACE);
}

static void list_leaves(const Railway *railway, const Train *train, double from_s, Leaves *leaves) {
    Way path = WAY(&train->route.path);
    double to_s = train->traffic.claim_s;
    if (to_s <= from_s) return;
    from_s -= 3 * SAME_PLACE;
    for (uint32_t i = way_index(path, from_s); i < path.count && path.items[i].start_s < to_s;
         i++) {
        const Span *span = &path.items[i];
        SignalRun run = signals_on_span(&railway->signals, span, from_s, to_s);
        ARRAY_EACH (const SignalId, id, &run) {
            double s = span_s(span, signals_get(&railway->signals, *id)->place.at);
            if (has_leave(train, s)) ARRAY_PUSH(leaves, (Leave){*id, train->id, s});
        }
    }
}

static void set_aspect(Railway *railway, SignalId id, bool clear) {
    Signal *signal = signals_get(&railway->signals, id);
    if (signal->clear == clear) return;
    signal->clear = clear;
    ARRAY_PUSH(&railway->lineside_changes, (Change){.kind = KIND_SIGNAL, .id = id});
}

static void show_leaves(Railway *railway, uint32_t first) {
    for (uint32_t i = first; i < railway->leaves.count; i++)
        set_aspect(railway, railway->leaves.items[i].signal, true);
}

void aspects_note_claim(Railway *railway, const Train *train, double from_s) {
    if (!railway_has_signals(railway)) return;
    uint32_t first = railway->leaves.count;
    list_leaves(railway, train, from_s, &railway->leaves);
    show_leaves(railway, first);
}

static int compare_leaves(const void *left, const void *right) {
    const Leave *a = left, *b = right;
    if (a->signal != b->signal) return a->signal < b->signal ? -1 : 1;
    if (a->train != b->train) return a->train < b->train ? -1 : 1;
    return (a->s > b->s) - (a->s < b->s);
}

void aspects_renew(Railway *railway, const IdList *trains) {
    Leaves *leaves = &railway->leaves;
    uint32_t old_count = leaves->count;
    ARRAY_EACH (const TrainId, id, trains) {
        const Train *train = railway_train(railway, *id);
        if (train->thing.id && !train_is_stored(train))
            aspects_note_claim(railway, train, train->motion.head_s);
    }
    if (leaves->count == old_count) return;
    /* Most of those were listed already. */
    ARRAY_SORT_IN_PLACE(leaves, compare_leaves);
    uint32_t kept = 1;
    ARRAY_EACH (const Leave, leave, leaves) {
        if (compare_leaves(leave, &leaves->items[kept - 1]) != 0) leaves->items[kept++] = *leave;
    }
    leaves->count = kept;
}

static bool lasts(const Railway *railway, const Leave *leave) {
    const Train *train = railway_train(railway, leave->train);
    if (leave->train >= railway->trains.count || train->thing.id == NULL ||
        train_is_stored(train) || !has_leave(train, leave->s))
        return false;
    Place place = signals_get(&railway->signals, leave->signal)->place;
    Way near =
        way_between(WAY(&train->route.path), leave->s - 3 * SAME_PLACE, leave->s + 3 * SAME_PLACE);
    ARRAY_EACH (const Span, span, &near) {
        if (span->track == place.track && span->direction == place.direction &&
            fabs(span_s(span, place.at) - leave->s) < SAME_PLACE)
            return true;
    }
    return false;
}

void aspects_follow_trains(Railway *railway) {
    Leaves *leaves = &railway->leaves;
    uint32_t kept = 0;
    bool any_stopped = false;
    ARRAY_EACH (const Leave, leave, leaves) {
        if (signals_get(&railway->signals, leave->signal)->thing.id == NULL) continue;
        if (lasts(railway, leave)) {
            leaves->items[kept++] = *leave;
        } else {
            set_aspect(railway, leave->signal, false);
            any_stopped = true;
        }
    }
    leaves->count = kept;
    /* A signal may have given leave twice: for two laps of a small ring, or before and after a
     * change of plan. */
    if (any_stopped) show_leaves(railway, 0);
}

bool aspects_hold(const Railway *railway) {
    Leaves leaves = {0};
    ARRAY_EACH (const Train, train, &railway->trains) {
        if (train->thing.id && !train_is_stored(train) && railway_has_signals(railway))
            list_leaves(railway, train, train->motion.head_s, &leaves);
    }
    IdList clear = {0};
    ARRAY_EACH (const Leave, leave, &leaves) ARRAY_PUSH(&clear, leave->signal);
    id_list_sort_unique(&clear);
    bool hold = true;
    for (SignalId id = 0; id < railway->signals.all.count; id++) {
        const Signal *signal = signals_get(&railway->signals, id);
        hold &= signal->thing.id == NULL || signal->clear == id_list_has(&clear, id);
    }
    ARRAY_FREE(&leaves);
    ARRAY_FREE(&clear);
    return hold;
}
