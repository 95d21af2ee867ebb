#include "core/dispatch/dispatcher.h"

#include "core/dispatch/driver.h"
#include "core/traffic/bookings.h"

#define NODES_PER_TICK 40000
#define RESCUE_NODES_PER_TICK 15000
#define NODES_PER_QUESTION 60000
#define NODES_PER_RESCUE 200000
#define SAFETY_TESTS 2000
#define MAX_MOVES_TRIED 12
#define TRIES_AMID_TRAFFIC 4 /* rescues that must fail before a deadlock is reported */
#define MAX_REROUTES 2       /* in one wait, so that a true deadlock is reported in the end */
#define MAX_BOOKINGS_AT_ONCE 64

/* Seconds. */
#define RETRY_AFTER 10.0
#define FIRST_LOOK_AFTER 2.0
#define SHOVE_AFTER 120.0
#define BACK_UP_AFTER 900.0
#define FIRST_BACK_OFF 30.0
#define MAX_BACK_OFF_DOUBLINGS 4

/* One train's request. */
typedef struct {
    Dispatcher *dispatcher;
    Planner *planner;
    Railway *railway;
    Board *board;
    Train *train;
    ActorId actor;
    bool unopposed_only;
    uint32_t moves_tried;
} Request;

typedef enum { BOOKED, REFUSED, UNDECIDED } Answer;

/* Booking */

/* Puts a hop that is not the train's own path in the place of all that follows its bookings. */
static void take_detour(Railway *railway, const Board *board, Train *train, const Hop *hop) {
    path_trim(railway, train, train->booked_s, UINT32_MAX);
    spans_append_way(&train->path, board_way(board, hop->way), hop->start_s, hop->end_s);
    for (uint32_t i = 0; i < hop->cues.count; i++) {
        Cue cue = board->cues.items[hop->cues.first + i];
        cue.s += train->booked_s - hop->start_s;
        ARRAY_PUSH(&train->cues, cue);
    }
    train_path_changed(train, railway->revision);
}

static void book_hop(Request *request, HopId id, bool negotiated) {
    Board *board = request->board;
    const Hop *hop = board_hop(board, id);
    const Stand *from = board_stand(board, hop->from);
    Actor *actor = board_actor(board, from->actor);
    Train *train = actor->train;
    double shift = train->booked_s - hop->start_s, end_s = hop->plan_end_s;
    if (actor->detoured || !hop->planned || fabs(from->plan_s - train->booked_s) > SAME_PLACE) {
        take_detour(request->railway, board, train, hop);
        actor->detoured = negotiated = true;
        end_s = way_end_s(WAY(&train->path));
    }
    Booking booking = {0, hop->gate_s + shift, hop->clear_s + shift, end_s, negotiated};
    if (!hop->gated) booking.gate_s = booking.clear_s = end_s;
    bookings_add(request->railway, train, booking, end_s - board_stand(board, hop->to)->length);
    if (hop->gated) train->at_refuge = hop->one_way || hop->passing > 0;
    IdList watched = {train->refusal.watched.items, 0, train->refusal.watched.capacity};
    train->refusal = (Refusal){.watched = watched};
    request->dispatcher->bookings++;
}

static void book_hops(Request *request, const HopId *hops, uint32_t count, bool negotiated) {
    Board *board = request->board;
    for (uint32_t i = 0; i < count; i++) book_hop(request, hops[i], negotiated);
    for (uint32_t i = 0; i < count; i++) {
        const Hop *hop = board_hop(board, hops[i]);
        Actor *actor = board_actor(board, board_stand(board, hop->from)->actor);
        if (!hop->on_route && !actor->rerouted) {
            railway_report(request->railway, EVENT_REROUTED, actor->train, NULL);
            actor->rerouted = true;
            actor->train->times_displaced++;
        }
        train_review(request->railway, actor->train);
    }
    ARRAY_EACH (Actor, actor, &board->actors) {
        if (actor->detoured) planner_plan(request->planner, request->railway, actor->train);
    }
}

/* Refusing */

static uint64_t watched_sum(const Railway *railway, const IdList *watched) {
    uint64_t sum = 0;
    ARRAY_EACH (const TrainId, id, watched) sum += railway_train(railway, *id)->booking_changes;
    return sum;
}

/* The trains in the way are in the dispatcher's `blockers`. Those in `met` may matter as well. */
static Answer refuse(Request *request, const IdList *met, bool queueing) {
    Railway *railway = request->railway;
    Refusal *refusal = &request->train->refusal;
    IdList *blockers = &request->dispatcher->blockers;
    if (blockers->count > MAX_WATCHED / 2) blockers->count = MAX_WATCHED / 2;
    id_list_sort_unique(blockers);
    refusal->watched.count = 0;
    ARRAY_EACH (const TrainId, id, blockers) ARRAY_PUSH(&refusal->watched, *id);
    refusal->direct_count = blockers->count;
    for (uint32_t i = 0; met && i < met->count && refusal->watched.count < MAX_WATCHED; i++) {
        if (met->items[i] != request->train->id) id_list_add(&refusal->watched, met->items[i]);
    }
    if (refusal->direct_count == 0 && refusal->watched.count > 0) refusal->direct_count = 1;

    uint64_t sum = watched_sum(railway, &refusal->watched);
    uint64_t next_look =
        railway->tick +
        railway_ticks(railway, refusal->since_tick ? FIRST_BACK_OFF : FIRST_LOOK_AFTER);
    if (refusal->since_tick == 0 ||
        (sum != refusal->watched_sum && next_look < refusal->rescue_tick)) {
        refusal->rescue_tick = next_look;
    }
    if (refusal->since_tick == 0) refusal->since_tick = railway->tick;
    refusal->watched_sum = sum;
    refusal->retry_tick = railway->tick + railway_ticks(railway, RETRY_AFTER);
    refusal->asked_tick = 0;
    refusal->queueing = queueing;
    return REFUSED;
}

/* Answering */

static void open_board(Request *request, uint64_t nodes) {
    board_wipe(request->board, request->railway);
    lookahead_begin(&request->dispatcher->lookahead, request->board, nodes);
    request->dispatcher->blockers.count = 0;
    request->actor = board_enlist(request->board, request->train->id);
}

/* Plain one-way line, and anything that a player drives over, needs no looking ahead. */
static Answer answer_simply(Request *request) {
    Board *board = request->board;
    Train *train = request->train;
    open_board(request, 0);
    HopId id = hop_planned(board, board_actor(board, request->actor)->home);
    if (id == NO_ID) {
        train->unreachable = train->driven && train->speed == 0 && train->bookings.count == 0;
        return REFUSED;
    }
    Hop hop = *board_hop(board, id);
    bool plain = train->driven || (hop.one_way && !hop.gated);
    if (!plain && hop.end_s < hop.roomy_s) return UNDECIDED;
    Obstacle obstacle = board_obstacle(board, id, NULL);
    if (obstacle.s < INFINITY) {
        if (!plain) return UNDECIDED;
        id = hop_behind(board, id, obstacle);
    }
    if (id == NO_ID) {
        ARRAY_PUSH(&request->dispatcher->blockers, obstacle.train);
        return refuse(request, NULL, true);
    }
    book_hops(request, &id, 1, false);
    return BOOKED;
}

static bool is_opposed(const Request *request, const Move *move) {
    HoldQuery booked = {.layer = LAYER_BOOKED, .self = request->train->id};
    for (uint32_t i = 0; i < move->count; i++) {
        const Hop *hop = board_hop(request->board, move->hops[i]);
        Way way = board_way(request->board, hop->way);
        const Contacts *contacts =
            holds_near(request->railway, booked, way, hop->start_s, hop->end_s);
        request->board->nodes += way.count;
        ARRAY_EACH (const Contact, contact, contacts) {
            if (contact->opposed) return true;
        }
    }
    return false;
}

static bool is_safe(Request *request, HopId last) {
    Board *board = request->board;
    Lookahead *lookahead = &request->dispatcher->lookahead;
    Hop hop = *board_hop(board, last);
    if (hop.end_s >= hop.roomy_s) return true;
    board_place(board, request->actor, hop.to);
    lookahead->lenient = lookahead->met_parked = false;
    bool safe = lookahead_is_safe(lookahead, &request->actor, 1, SAFETY_TESTS);
    /* Behind a parked train, it may as well wait further on, unless that gives up a refuge. */
    if (!safe && lookahead->met_parked && (hop.one_way || !request->train->at_refuge)) {
        lookahead->lenient = true;
        safe = lookahead_is_safe(lookahead, &request->actor, 1, SAFETY_TESTS);
    }
    board_place(board, request->actor, board_actor(board, request->actor)->home);
    return safe;
}

/* A flat crossing far ahead is left unbooked for now, so that other trains can use it meanwhile. */
static uint32_t hops_to_book(const Request *request, const Move *move) {
    for (uint32_t i = 1; i < move->count; i++) {
        const Hop *hop = board_hop(request->board, move->hops[i]);
        if (hop->gated && !hop->turnouts && hop->planned && !hop->reverses) return i;
    }
    return move->count;
}

static bool book_if_safe(void *context, const Move *move) {
    Request *request = context;
    if (request->moves_tried >= MAX_MOVES_TRIED ||
        is_opposed(request, move) == request->unopposed_only)
        return false;
    request->moves_tried++;
    if (!is_safe(request, move->hops[move->count - 1])) return false;
    book_hops(request, move->hops, hops_to_book(request, move), request->board->actors.count > 1);
    return true;
}

static Answer answer_fully(Request *request) {
    Dispatcher *dispatcher = request->dispatcher;
    open_board(request, NODES_PER_QUESTION);
    MoveSearch search = {.board = request->board,
                         .blockers = &dispatcher->blockers,
                         .node_limit = dispatcher->lookahead.node_limit,
                         .visit = book_if_safe,
                         .context = request};
    request->moves_tried = 0;
    /* Whole moves before closing up, and of each, those that could start now. */
    for (int round = 0; round < 4; round++) {
        search.closing_up = round >= 2;
        request->unopposed_only = round % 2 == 0;
        if (each_open_move(&search, board_actor(request->board, request->actor)->home))
            return BOOKED;
    }
    /* The search can run out on a very long way. With nobody else about, that is no reason to wait.
     */
    bool alone = dispatcher->blockers.count == 0 && dispatcher->lookahead.met.count == 0;
    HopId id = alone
                   ? hop_planned(request->board, board_actor(request->board, request->actor)->home)
                   : NO_ID;
    if (id == NO_ID || board_obstacle(request->board, id, &dispatcher->blockers).s < INFINITY) {
        return refuse(request, &dispatcher->lookahead.met, false);
    }
    book_hops(request, &id, 1, false);
    return BOOKED;
}

static bool has_budget(const Dispatcher *dispatcher) {
    return dispatcher->debt < NODES_PER_TICK;
}

static Answer answer(Request *request) {
    Train *train = request->train;
    if (train->needs_plan) {
        if (!has_budget(request->dispatcher)) return UNDECIDED;
        uint64_t before = planner_nodes(request->planner);
        planner_plan(request->planner, request->railway, train);
        request->dispatcher->debt += planner_nodes(request->planner) - before;
        if (!train->active) return REFUSED;
    }
    if (train->driven) {
        double beyond = 3 * request->railway->longest_train + 4 * train->speed + 500;
        driver_extend_path(request->railway, train, train->booked_s + beyond);
    }
    Answer simple = answer_simply(request);
    if (simple != UNDECIDED || !has_budget(request->dispatcher)) return simple;
    uint64_t before = request->board->nodes;
    Answer full = answer_fully(request);
    request->dispatcher->debt += request->board->nodes - before;
    return full;
}

static bool try_rescue(Request *request, RescueKind kind) {
    Dispatcher *dispatcher = request->dispatcher;
    uint64_t before = request->board->nodes;
    open_board(request, NODES_PER_RESCUE);
    bool found = rescue_search(&dispatcher->rescue, &dispatcher->lookahead, request->actor, kind);
    dispatcher->rescue_debt += request->board->nodes - before;
    if (found)
        book_hops(request, dispatcher->rescue.plan.items, dispatcher->rescue.plan.count, true);
    return found;
}

/* If a train that a rescue came across is moving, there may be a way out once it has gone by. */
static bool all_are_stuck(const Board *board) {
    ARRAY_EACH (const Actor, actor, &board->actors) {
        if (actor->train->active && actor->train->refusal.since_tick == 0) return false;
    }
    return true;
}

static void help_stuck_train(Request *request) {
    Dispatcher *dispatcher = request->dispatcher;
    Railway *railway = request->railway;
    Refusal *refusal = &request->train->refusal;
    double waited = (double)(railway->tick - refusal->since_tick) * railway->tick_seconds;
    bool knotted = knot_holds(&dispatcher->knot, railway, request->train);
    dispatcher->rescue_debt += dispatcher->knot.trains.count;
    refusal->rescue_tick = railway->tick + railway_ticks(railway, RETRY_AFTER);
    if (!knotted && waited < SHOVE_AFTER) return;
    if (try_rescue(request, RESCUE_SHOVE) || (!knotted && waited < BACK_UP_AFTER)) return;
    if (try_rescue(request, RESCUE_BACK_UP)) return;
    bool is_still = all_are_stuck(request->board);
    if (knotted && refusal->reroutes < MAX_REROUTES &&
        planner_avoid_oncoming(request->planner, railway, request->train)) {
        refusal->reroutes++;
        return;
    }

    refusal->rescue_tick =
        railway->tick + railway_ticks(railway, FIRST_BACK_OFF * (1 << refusal->rescues_failed));
    if (refusal->rescues_failed < MAX_BACK_OFF_DOUBLINGS) refusal->rescues_failed++;
    if (knotted && (is_still || refusal->rescues_failed >= TRIES_AMID_TRAFFIC))
        knot_report(&dispatcher->knot, railway, request->train);
}

void dispatcher_hear(Dispatcher *dispatcher, const Railway *railway, const Train *train) {
    const Refusal *refusal = &train->refusal;
    if (refusal->since_tick == 0 || railway->tick >= refusal->retry_tick ||
        watched_sum(railway, &refusal->watched) != refusal->watched_sum) {
        Asker asker = {refusal->asked_tick ? refusal->asked_tick : railway->tick,
                       refusal->since_tick ? refusal->since_tick : railway->tick, train->id};
        ARRAY_PUSH(&dispatcher->askers, asker);
    }
    if (refusal->since_tick != 0 && !refusal->queueing && railway->tick >= refusal->rescue_tick) {
        ARRAY_PUSH(&dispatcher->stuck,
                   (Asker){refusal->rescue_tick, refusal->since_tick, train->id});
    }
}

static int compare_askers(const void *left, const void *right) {
    const Asker *a = left, *b = right;
    if (a->asked_tick != b->asked_tick) return a->asked_tick < b->asked_tick ? -1 : 1;
    if (a->since_tick != b->since_tick) return a->since_tick < b->since_tick ? -1 : 1;
    return (a->train > b->train) - (a->train < b->train);
}

static void pay_off(uint64_t *debt, uint64_t nodes) {
    *debt -= *debt < nodes ? *debt : nodes;
}

void dispatcher_answer(Dispatcher *dispatcher, Planner *planner, Railway *railway) {
    pay_off(&dispatcher->debt, NODES_PER_TICK);
    pay_off(&dispatcher->rescue_debt, RESCUE_NODES_PER_TICK);
    Request request = {.dispatcher = dispatcher,
                       .planner = planner,
                       .railway = railway,
                       .board = &dispatcher->board};
    ARRAY_SORT(&dispatcher->askers, compare_askers);
    ARRAY_EACH (const Asker, asker, &dispatcher->askers) {
        request.train = railway_train(railway, asker->train);
        for (int i = 0;
             i < MAX_BOOKINGS_AT_ONCE && train_needs_booking(request.train, railway->tick_seconds);
             i++) {
            Answer given = answer(&request);
            if (given == UNDECIDED) request.train->refusal.asked_tick = asker->asked_tick;
            if (given != BOOKED) break;
        }
    }
    ARRAY_SORT(&dispatcher->stuck, compare_askers);
    ARRAY_EACH (const Asker, stuck, &dispatcher->stuck) {
        if (dispatcher->rescue_debt >= RESCUE_NODES_PER_TICK) break;
        request.train = railway_train(railway, stuck->train);
        if (request.train->refusal.since_tick != 0) help_stuck_train(&request);
    }
    dispatcher->askers.count = dispatcher->stuck.count = 0;
}

void dispatcher_free(Dispatcher *dispatcher) {
    ARRAY_FREE(&dispatcher->askers);
    ARRAY_FREE(&dispatcher->stuck);
    ARRAY_FREE(&dispatcher->blockers);
    board_free(&dispatcher->board);
    lookahead_free(&dispatcher->lookahead);
    rescue_free(&dispatcher->rescue);
    knot_free(&dispatcher->knot);
}
