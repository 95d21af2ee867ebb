#include "core/dispatch/dispatcher.h"

#include "core/dispatch/driver.h"
#include "core/dispatch/forcing.h"
#include "core/dispatch/on_sight.h"
#include "core/state/route.h"
#include "core/traffic/sighting.h"

/* Work is counted in probes, each about a third of a microsecond. Every question gets a little for
 * nothing, which is all that plain line needs however many trains there are. */
enum {
    WORK_A_SECOND = 200000,
    FREE_WORK = 64,
    MOST_WORK_TO_ASK = 60000,
    MOST_PLANS_AT_ONCE = 16,
};

/* A train books this much more than it needs, so that it asks less often. */
#define STRIDE_SECONDS 8.0
#define PRIORITY_MEMORY_SECONDS 120.0
#define TOO_HARD_RETRY_SECONDS 5.0
/* Two-way line this far beyond a train's bookings is about to matter to it. */
#define TWO_WAY_SIGHT 1000.0
/* How far a driver's way is known beyond its bookings, and cleared if it is locked. */
#define DRIVER_SIGHT 500.0

uint64_t dispatcher_work(const Dispatcher *dispatcher) {
    return negotiation_work(&dispatcher->negotiation) + dispatcher->wait_graph.work;
}

static bool wants_booking(const Railway *railway, const Train *train) {
    return train->orders.call == CALL_NONE && train_needs_booking(railway, train);
}

void dispatcher_hear(Dispatcher *dispatcher, const Railway *railway, const Train *train) {
    const Refusal *refusal = &train->traffic.refusal;
    if (!wants_booking(railway, train)) return;
    Question question = {-train_rank(railway, train), train->id};
    if (railway->tick >= refusal->retry_tick) ARRAY_PUSH(&dispatcher->asking, question);
    if (train_is_refused(train) && railway->tick >= refusal->force_tick)
        ARRAY_PUSH(&dispatcher->forcing, question);
}

static int compare_questions(const void *left, const void *right) {
    const Question *a = left, *b = right;
    if (a->rank != b->rank) return a->rank < b->rank ? -1 : 1;
    return (a->train > b->train) - (a->train < b->train);
}

/* The least priority is that of the trains that are running, so one that has gone is forgotten. */
static void note_priority(Dispatcher *dispatcher, Railway *railway, const Train *train) {
    if (train->stock.priority > railway->least_priority &&
        railway->tick < dispatcher->least_priority_until)
        return;
    railway->least_priority = (int)train->stock.priority;
    dispatcher->least_priority_until =
        railway->tick + railway_ticks(railway, PRIORITY_MEMORY_SECONDS);
}

static bool has_budget(const Dispatcher *dispatcher, const Train *train) {
    return work_budget_allows(&dispatcher->budget, train->thing.owner);
}

static void charge(Dispatcher *dispatcher, const Train *train, uint64_t work_before) {
    uint64_t work = dispatcher_work(dispatcher) - work_before;
    if (work > FREE_WORK)
        work_budget_charge(&dispatcher->budget, train->thing.owner, work - FREE_WORK);
}

/* Whether a signal before `sight_s` may govern more than the train's path shows. */
static bool has_open_block(const Railway *railway, const Train *train, double sight_s) {
    if (!railway_has_signals(railway)) return false;
    WayAhead ahead = train_way_from(train, train->traffic.booked_s);
    double end_s = way_end_s(ahead.way);
    return signal_between(railway, &ahead, train->traffic.booked_s, sight_s).id != NO_ID &&
           signal_between(railway, &ahead, sight_s + 1, end_s).id == NO_ID;
}

/* False at the end of the line, and at a train that it is to couple to. */
static bool look_down_the_line(Railway *railway, Train *train) {
    double sight =
        DRIVER_SIGHT + 2 * train->stock.consist.length + 2 * STRIDE_SECONDS * train->motion.speed;
    double sight_s = train->traffic.booked_s + sight;
    bool extended = driver_extend_path(railway, train, sight_s);
    while (has_open_block(railway, train, sight_s) &&
           driver_extend_path(railway, train, way_end_s(WAY(&train->route.path)) + (sight *= 2)))
        extended = true;
    if (extended) train_review(railway, train);
    if (train->orders.drive.couple && driver_meet_partner(railway, train)) return false;
    if (way_end_s(WAY(&train->route.path)) > train->traffic.booked_s + SAME_PLACE) return true;
    route_set_at_end_of_line(train, train->motion.speed == 0 && train->traffic.bookings.count == 0);
    return false;
}

static bool runs_on_two_way(const Railway *railway, const Train *train) {
    Way ahead =
        way_between(WAY(&train->route.path), train->traffic.booked_s,
                    train->traffic.booked_s + 2 * train->stock.consist.length + TWO_WAY_SIGHT);
    for (uint32_t i = 0; i < ahead.count; i++) {
        if (!network_track(&railway->network, ahead.items[i].track)->one_way) return true;
    }
    return false;
}

/* A train that cannot reverse cannot back out of a mistake, so on two-way line it books as much of
 * its trip as is open. */
static double wanted_s(const Railway *railway, const Train *train) {
    double speed = greater(train->motion.speed, train->ahead.ceiling / 2);
    double s = train_needed_s(railway, train) + STRIDE_SECONDS * speed;
    if (train->stock.performance.can_reverse || !train_is_scheduled(train) ||
        !runs_on_two_way(railway, train))
        return s;
    ARRAY_EACH (const Cue, cue, &train->route.cues) {
        if (cue->kind == CUE_HALT) return INFINITY;
    }
    return s;
}

/* A way that is too long or too busy to search is booked a berth at a time. */
static Answer ask_with_budget(Dispatcher *dispatcher, Planner *planner, Railway *railway,
                              Train *train) {
    Negotiation *negotiation = &dispatcher->negotiation;
    negotiation_begin(negotiation, railway, &planner->drafts, train, MOST_WORK_TO_ASK);
    Answer given = negotiate(negotiation, train, wanted_s(railway, train));
    if (given != ANSWER_TOO_HARD) return given;
    negotiation_begin(negotiation, railway, &planner->drafts, train, MOST_WORK_TO_ASK / 4);
    if (!train_is_stored(train) && negotiate_next_berth(negotiation, train)) return ANSWER_BOOKED;
    train_refuse(railway, train, NULL, 0, false, TOO_HARD_RETRY_SECONDS);
    return ANSWER_REFUSED;
}

/* True if the train has been booked further. */
static bool answer(Dispatcher *dispatcher, Planner *planner, Railway *railway, Train *train) {
    bool affordable = has_budget(dispatcher, train);
    if (train->traffic.refusal.over_budget && !affordable) return false;
    if (train_is_driven(train) && !look_down_the_line(railway, train)) return false;
    if (draw_away(railway, train)) return true;
    if (train_is_held_by_signal(railway, train)) {
        train_end_refusal(railway, train);
        return false;
    }
    if (train->motion.speed > 0) bookings_forget_delays(train);

    uint64_t work_before = dispatcher_work(dispatcher);
    Answer given;
    if (affordable) {
        given = ask_with_budget(dispatcher, planner, railway, train);
    } else {
        negotiation_begin(&dispatcher->negotiation, railway, &planner->drafts, train, FREE_WORK);
        given = negotiate(&dispatcher->negotiation, train, wanted_s(railway, train));
    }
    charge(dispatcher, train, work_before);
    train_set_over_budget(train, given == ANSWER_TOO_HARD);
    return given == ANSWER_BOOKED;
}

bool dispatcher_would_hear_exit(const Dispatcher *dispatcher, const Railway *railway,
                                const Train *train) {
    return railway->tick >= train->traffic.refusal.retry_tick && has_budget(dispatcher, train);
}

static bool has_nowhere_to_run(const Train *train) {
    return train->ahead.book_to_s < train->motion.head_s + SAME_PLACE;
}

bool dispatcher_allows_exit(Dispatcher *dispatcher, Planner *planner, Railway *railway,
                            Train *train) {
    /* It can go before a train that is only booked to pass, if it will be gone in its turn. */
    Layer layers[] = {LAYER_PRIOR, has_nowhere_to_run(train) ? LAYER_BOOKED : LAYER_RESTING};
    for (size_t i = 0; i < COUNT_OF(layers); i++) {
        ReservationQuery query = {.layer = layers[i], .self = train->id, .body = true};
        Contact contact = reservations_nearest(railway, query, WAY(&train->route.path),
                                               train_tail_s(train), train->motion.head_s);
        if (contact.train == NO_ID) continue;
        train_refuse(railway, train, &contact.train, 1, false, 1);
        return false;
    }
    if (!has_nowhere_to_run(train) && train_is_held_by_signal(railway, train)) {
        train_refuse(railway, train, NULL, 0, false, 1);
        return false;
    }
    if (has_nowhere_to_run(train) || answer(dispatcher, planner, railway, train)) return true;
    uint64_t work_before = dispatcher_work(dispatcher);
    bool forced = force_exit(&dispatcher->negotiation, &planner->drafts, railway, train);
    charge(dispatcher, train, work_before);
    return forced;
}

void dispatcher_book_exit(Dispatcher *dispatcher, const Train *train) {
    if (!has_nowhere_to_run(train)) negotiation_book_exit(&dispatcher->negotiation);
}

void dispatcher_answer(Dispatcher *dispatcher, Planner *planner, Railway *railway) {
    work_budget_renew(&dispatcher->budget, WORK_A_SECOND / railway->tick_rate);
    ARRAY_SORT_IN_PLACE(&dispatcher->asking, compare_questions);
    ARRAY_EACH (const Question, question, &dispatcher->asking) {
        Train *train = railway_train(railway, question->train);
        note_priority(dispatcher, railway, train);
        for (int i = 0; i < MOST_PLANS_AT_ONCE && wants_booking(railway, train); i++) {
            if (railway->tick < train->traffic.refusal.retry_tick ||
                !answer(dispatcher, planner, railway, train))
                break;
        }
    }
    ARRAY_SORT_IN_PLACE(&dispatcher->forcing, compare_questions);
    ARRAY_EACH (const Question, question, &dispatcher->forcing) {
        Train *train = railway_train(railway, question->train);
        if (!train_is_refused(train) || !has_budget(dispatcher, train)) continue;
        uint64_t work_before = dispatcher_work(dispatcher);
        look_into_wait(&dispatcher->wait_graph, &dispatcher->negotiation, &planner->drafts, railway,
                       train);
        charge(dispatcher, train, work_before);
    }
    dispatcher->asking.count = dispatcher->forcing.count = 0;
}

void dispatcher_free(Dispatcher *dispatcher) {
    ARRAY_FREE(&dispatcher->asking);
    ARRAY_FREE(&dispatcher->forcing);
    negotiation_free(&dispatcher->negotiation);
    work_budget_free(&dispatcher->budget);
    wait_graph_free(&dispatcher->wait_graph);
}
