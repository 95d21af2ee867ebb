#include "core/dispatch/answer.h"

#include "core/dispatch/driver.h"
#include "core/traffic/bookings.h"

#define NODES_PER_QUESTION 60000
#define SAFETY_TESTS 2000
#define MAX_MOVES_TRIED 12

/* Plain line that is one-way or is being circled needs no looking ahead, nor does anything that a
 * player drives over. */
static Answer answer_simply(Request *request) {
    Board *board = request->board;
    Train *train = request->train;
    request_open_board(request, 0);
    HopId id = hop_planned(board, board_actor(board, request->actor)->home);
    if (id == NO_ID) {
        train->route.unreachable = train_is_driven(train) && train->motion.speed == 0 &&
                                   train->traffic.bookings.count == 0;
        return REFUSED;
    }
    Hop hop = *board_hop(board, id);
    bool one_way = hop.one_way || train_is_circling(request->railway, train);
    bool plain = train_is_driven(train) || (one_way && !hop.gated);
    if (!plain && hop.end_s < hop.roomy_s) return UNDECIDED;
    Obstacle obstacle = board_obstacle(board, id, NULL);
    if (obstacle.s < INFINITY) {
        if (!plain) return UNDECIDED;
        id = hop_behind(board, id, obstacle);
    }
    if (id == NO_ID) {
        ARRAY_PUSH(&request->dispatcher->blockers, obstacle.train);
        return request_refuse(request, NULL, train_is_driven(train) || obstacle.following);
    }
    request_grant(request, &id, 1, false);
    return BOOKED;
}

static bool is_opposed(const Request *request, const Move *move) {
    ReservationQuery booked = {.layer = LAYER_BOOKED, .self = request->train->id};
    for (uint32_t i = 0; i < move->count; i++) {
        const Hop *hop = board_hop(request->board, move->hops[i]);
        Way way = board_way(request->board, hop->way);
        const Contacts *contacts =
            reservations_near(request->railway, booked, way, hop->start_s, hop->end_s);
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
    if (!safe && lookahead->met_parked && (hop.one_way || !request->train->traffic.at_refuge)) {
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
    request_grant(request, move->hops, hops_to_book(request, move),
                  request->board->actors.count > 1);
    return true;
}

static Answer answer_fully(Request *request) {
    Dispatcher *dispatcher = request->dispatcher;
    request_open_board(request, NODES_PER_QUESTION);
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
        return request_refuse(request, &dispatcher->lookahead.met, false);
    }
    request_grant(request, &id, 1, false);
    return BOOKED;
}

static bool has_budget(const Dispatcher *dispatcher) {
    return dispatcher->debt < ANSWER_BUDGET;
}

Answer request_answer(Request *request) {
    Train *train = request->train;
    if (train->route.needs_plan) {
        if (!has_budget(request->dispatcher)) return UNDECIDED;
        uint64_t before = planner_nodes(request->planner);
        planner_plan(request->planner, request->railway, train);
        request->dispatcher->debt += planner_nodes(request->planner) - before;
        if (!train->active) return REFUSED;
    }
    if (train_is_driven(train)) {
        double beyond = 3 * request->railway->longest_train + 4 * train->motion.speed + 500;
        if (driver_extend_path(request->railway, train, train->traffic.booked_s + beyond))
            train_review(request->railway, train);
    }
    Answer simple = answer_simply(request);
    if (simple != UNDECIDED || !has_budget(request->dispatcher)) return simple;
    uint64_t before = request->board->nodes;
    Answer full = answer_fully(request);
    request->dispatcher->debt += request->board->nodes - before;
    return full;
}
