#include "core/dispatch/request.h"

#include "core/traffic/bookings.h"

#define FIRST_LOOK_AFTER 2.0 /* seconds */

void request_open_board(Request *request, uint64_t nodes) {
    board_wipe(request->board, request->railway);
    lookahead_begin(&request->dispatcher->lookahead, request->board, nodes);
    request->dispatcher->blockers.count = 0;
    request->actor = board_enlist(request->board, request->train->id);
}

/* Puts a hop that is not the train's own path in the place of all that follows its bookings. */
static void take_detour(Railway *railway, const Board *board, Train *train, const Hop *hop) {
    path_trim(railway, train, train->traffic.booked_s, UINT32_MAX);
    spans_append_way(&train->route.path, board_way(board, hop->way), hop->start_s, hop->end_s);
    for (uint32_t i = 0; i < hop->cues.count; i++) {
        Cue cue = board->cues.items[hop->cues.first + i];
        cue.s += train->traffic.booked_s - hop->start_s;
        ARRAY_PUSH(&train->route.cues, cue);
    }
    railway_path_changed(railway, train);
}

static void book_hop(Request *request, HopId id, bool negotiated) {
    Board *board = request->board;
    const Hop *hop = board_hop(board, id);
    const Stand *from = board_stand(board, hop->from);
    Actor *actor = board_actor(board, from->actor);
    Train *train = actor->train;
    double shift = train->traffic.booked_s - hop->start_s, end_s = hop->plan_end_s;
    if (actor->detoured || !hop->planned ||
        fabs(from->plan_s - train->traffic.booked_s) > SAME_PLACE) {
        take_detour(request->railway, board, train, hop);
        actor->detoured = negotiated = true;
        end_s = way_end_s(WAY(&train->route.path));
    }
    Booking booking = {0, hop->gate_s + shift, hop->clear_s + shift, end_s, negotiated};
    if (!hop->gated) booking.gate_s = booking.clear_s = end_s;
    bookings_add(request->railway, train, booking, end_s - board_stand(board, hop->to)->length);
    if (hop->gated) train->traffic.at_refuge = hop->one_way || hop->passing > 0;
    IdList watched = {train->traffic.refusal.watched.items, 0,
                      train->traffic.refusal.watched.capacity};
    train->traffic.refusal = (Refusal){.watched = watched};
    request->dispatcher->bookings++;
}

void request_grant(Request *request, const HopId *hops, uint32_t count, bool negotiated) {
    Board *board = request->board;
    for (uint32_t i = 0; i < count; i++) book_hop(request, hops[i], negotiated);
    for (uint32_t i = 0; i < count; i++) {
        const Hop *hop = board_hop(board, hops[i]);
        Actor *actor = board_actor(board, board_stand(board, hop->from)->actor);
        if (!hop->on_route && !actor->rerouted) {
            railway_report(request->railway, EVENT_REROUTED, actor->train, NULL);
            actor->rerouted = true;
            actor->train->traffic.times_displaced++;
        }
        train_review(request->railway, actor->train);
    }
    ARRAY_EACH (Actor, actor, &board->actors) {
        if (actor->detoured) planner_plan(request->planner, request->railway, actor->train);
    }
}

uint64_t refusal_watched_sum(const Railway *railway, const Refusal *refusal) {
    uint64_t sum = 0;
    ARRAY_EACH (const TrainId, id, &refusal->watched)
        sum += railway_train(railway, *id)->traffic.booking_changes;
    return sum;
}

Answer request_refuse(Request *request, const IdList *met, bool queueing) {
    Railway *railway = request->railway;
    Refusal *refusal = &request->train->traffic.refusal;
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

    uint64_t sum = refusal_watched_sum(railway, refusal);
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
