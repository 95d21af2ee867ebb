#include "core/dispatch/lookahead.h"

#include "core/base/hash.h"

#define GAIN_NEEDED 2
/* A two-way passing place shorter than this holds one train. */
#define LONG_BERTH 1000.0
/* A chain of trains each behind the next is taken to be moving if it is longer than this. */
#define MAX_CHAIN 128
#define MAX_PUSHES 64

static bool may_queue(Board *board, HopId id, Obstacle obstacle) {
    const Hop *hop = board_hop(board, id);
    if (!obstacle.following || hop_queue_s(hop, obstacle) == -INFINITY) return false;
    return hop->one_way || (hop->end_s - hop->clear_s >= LONG_BERTH && hop_is_passing(board, id));
}

static bool ends_move(Board *board, HopId id) {
    return board_hop(board, id)->halts || hop_is_passing(board, id) ||
           hops_on_route(board, board_hop(board, id)->to).count == 0;
}

static bool visit_with(MoveSearch *search, HopId last) {
    Move *move = &search->move;
    move->hops[move->count++] = last;
    bool done = search->visit(search->context, move);
    move->count--;
    return done;
}

static bool try_blocked_hop(MoveSearch *search, HopId id, Obstacle obstacle) {
    Board *board = search->board;
    if (search->closing_up ? !obstacle.following : !may_queue(board, id, obstacle)) return false;
    HopId part = hop_behind(board, id, obstacle);
    if (part != NO_ID) return visit_with(search, part);
    return search->closing_up && search->move.count > 0 &&
           search->visit(search->context, &search->move);
}

static bool try_open_hop(MoveSearch *search, HopId id) {
    Move *move = &search->move;
    if (move->count + 1 == MAX_MOVE_HOPS || ends_move(search->board, id)) {
        return !search->closing_up && visit_with(search, id);
    }
    move->hops[move->count++] = id;
    bool done = each_open_move(search, board_hop(search->board, id)->to);
    move->count--;
    return done;
}

bool each_open_move(MoveSearch *search, StandId from) {
    Board *board = search->board;
    Range hops = hops_on_route(board, from);
    Obstacle obstacles[MAX_HOPS];
    uint32_t tested = 0;
    for (; tested < hops.count && board->nodes < search->node_limit; tested++) {
        HopId id = board->choices.items[hops.first + tested];
        obstacles[tested] = board_obstacle(board, id, search->blockers);
        if (obstacles[tested].s == INFINITY && try_open_hop(search, id)) return true;
    }
    /* A free platform or loop is better than a place in a queue. */
    for (uint32_t i = 0; i < tested; i++) {
        HopId id = board->choices.items[hops.first + i];
        if (obstacles[i].s < INFINITY && try_blocked_hop(search, id, obstacles[i])) return true;
    }
    return false;
}

static bool is_spent(const Lookahead *lookahead) {
    return lookahead->board->tests >= lookahead->test_limit ||
           lookahead->board->nodes >= lookahead->node_limit;
}

/* The last halt that the train has served on the board, or NULL. */
static const Errand *last_halt(const Board *board, const Stand *stand) {
    for (uint32_t i = stand->errand; i-- > 0;) {
        const Errand *errand = board_errand(board, stand->actor, i);
        if (errand && errand->cue.kind == CUE_HALT) return errand;
    }
    return NULL;
}

/* A parked train beyond a stop must not keep trains from calling there. */
static bool may_end_at_parked(Lookahead *lookahead, StandId from, TrainId other) {
    Board *board = lookahead->board;
    ActorId blocker = board_enlist(board, other);
    if (!board_actor(board, blocker)->parked) return false;
    lookahead->met_parked = true;
    const Stand *stand = board_stand(board, from);
    return lookahead->lenient ||
           (stand->actor == lookahead->owed.items[0] && last_halt(board, stand));
}

static unsigned gain_of(Board *board, HopId id) {
    return board_hop(board, id)->gated && hop_is_passing(board, id);
}

/* Whatever its later orders are, a train that cannot reverse must run on to the next turnout. */
static bool has_way_out(Board *board, StandId from, IdList *blockers) {
    if (board_actor(board, board_stand(board, from)->actor)->rules.can_reverse) return true;
    HopId id = hop_to_turnout(board, from);
    if (id == NO_ID) return true;
    Obstacle obstacle = board_obstacle(board, id, NULL);
    if (obstacle.s == INFINITY || obstacle.following) return true;
    id_list_add(blockers, obstacle.train);
    return false;
}

static bool escapes(Lookahead *lookahead, StandId from, unsigned gain, IdList *blockers) {
    Board *board = lookahead->board;
    Stand *stand = board_stand(board, from);
    const Errand *served = last_halt(board, stand);
    if (gain >= GAIN_NEEDED || (served && served->final)) return true;
    if (board_errand(board, stand->actor, stand->errand) == NULL)
        return has_way_out(board, from, blockers);
    if (stand->seen[gain] == lookahead->escape) return false;
    stand->seen[gain] = lookahead->escape;

    Range hops = hops_on_route(board, from);
    for (uint32_t i = 0; i < hops.count && !is_spent(lookahead); i++) {
        HopId id = board->choices.items[hops.first + i];
        Obstacle obstacle = board_obstacle(board, id, blockers);
        Hop hop = *board_hop(board, id);
        if (obstacle.s == INFINITY) {
            if (hop.end_s >= hop.roomy_s && !hop.halts) return true;
            if (escapes(lookahead, hop.to, gain + gain_of(board, id), blockers)) return true;
        } else if (may_end_at_parked(lookahead, from, obstacle.train)) {
            return true;
        } else if (may_queue(board, id, obstacle)) {
            if (hop_queue_s(&hop, obstacle) >= hop.roomy_s || gain + hop.gated >= GAIN_NEEDED)
                return true;
        }
    }
    return false;
}

static void take_off(Lookahead *lookahead, ActorId id) {
    board_actor(lookahead->board, id)->gone = true;
    ARRAY_PUSH(&lookahead->gone, id);
}

/* Takes the train off the board if it can get clear, first doing the same for those in its way. */
static bool clear(Lookahead *lookahead, ActorId id, unsigned depth) {
    Board *board = lookahead->board;
    Actor *actor = board_actor(board, id);
    if (actor->parked || actor->gone || actor->seen == lookahead->pass) return false;
    actor->seen = lookahead->pass;
    ARRAY_PUSH(&lookahead->visited, id);
    IdList *stack = &lookahead->blockers, *found = &lookahead->found;
    for (bool progress = true; progress && !is_spent(lookahead);) {
        lookahead->escape++;
        found->count = 0;
        actor = board_actor(board, id);
        if (depth >= MAX_CHAIN || escapes(lookahead, actor->stand, actor->gain, found)) {
            take_off(lookahead, id);
            return true;
        }
        uint32_t first = stack->count, count = found->count;
        ARRAY_EACH (const TrainId, other, found) {
            ARRAY_PUSH(stack, *other);
            if (lookahead->met.count < MAX_WATCHED) id_list_add(&lookahead->met, *other);
        }
        uint32_t gone_before = lookahead->gone.count;
        for (uint32_t i = 0; i < count; i++) {
            if (clear(lookahead, board_enlist(board, stack->items[first + i]), depth + 1)) break;
        }
        progress = lookahead->gone.count > gone_before;
        stack->count = first;
    }
    return false;
}

/* The train that this one will come up behind, without reversing, or NO_ID. */
static ActorId next_ahead(Lookahead *lookahead, ActorId id) {
    Board *board = lookahead->board;
    StandId stand = board_actor(board, id)->stand;
    for (int i = 0; i < MAX_MOVE_HOPS && !is_spent(lookahead); i++) {
        HopId hop = hop_best(board, stand);
        if (hop == NO_ID || board_hop(board, hop)->reverses) break;
        Obstacle obstacle = board_obstacle(board, hop, NULL);
        if (obstacle.s < INFINITY)
            return obstacle.following ? board_enlist(board, obstacle.train) : NO_ID;
        stand = board_hop(board, hop)->to;
    }
    return NO_ID;
}

/* Round a ring, each train is behind another and none can get clear first, yet they all move. */
static bool is_in_procession(Lookahead *lookahead, ActorId id) {
    ActorId ahead = id;
    for (uint32_t i = 0; i < lookahead->board->actors.count; i++) {
        ahead = next_ahead(lookahead, ahead);
        if (ahead == NO_ID || board_actor(lookahead->board, ahead)->parked) return false;
        if (ahead == id) return true;
    }
    return false;
}

static ActorId next_owed(const Lookahead *lookahead) {
    for (uint32_t i = lookahead->owed.count; i-- > 0;) {
        if (!board_actor(lookahead->board, lookahead->owed.items[i])->gone)
            return lookahead->owed.items[i];
    }
    return NO_ID;
}

static void bring_back(Lookahead *lookahead, uint32_t count) {
    while (lookahead->gone.count > count) {
        board_actor(lookahead->board, lookahead->gone.items[--lookahead->gone.count])->gone = false;
    }
}

static bool is_new_position(Lookahead *lookahead) {
    uint64_t key = 0;
    ARRAY_EACH (const ActorId, id, &lookahead->owed) {
        const Actor *actor = board_actor(lookahead->board, *id);
        bool first_mention =
            id_list_find(&lookahead->owed, *id) == (uint32_t)(id - lookahead->owed.items);
        if (first_mention && !actor->gone)
            key += hash_mix((uint64_t)actor->stand << 8 | actor->gain << 1 | 1);
    }
    ARRAY_EACH (const ActorId, id, &lookahead->gone) key += hash_mix((uint64_t)(*id + 1) << 1);
    uint32_t *slot = table_slot(&lookahead->seen, key);
    bool is_new = *slot == NO_ID;
    *slot = 0;
    return is_new;
}

static bool solve(Lookahead *lookahead);

static bool solves_after(void *context, const Move *move) {
    Lookahead *lookahead = context;
    Board *board = lookahead->board;
    if (is_spent(lookahead)) return false;
    HopId last = move->hops[move->count - 1];
    unsigned gain = gain_of(board, last);
    StandId to = board_hop(board, last)->to;
    ActorId id = board_stand(board, to)->actor;
    Actor before = *board_actor(board, id);
    board_place(board, id, to);
    board_actor(board, id)->gain = (uint8_t)(before.gain + gain);
    ARRAY_PUSH(&lookahead->owed, id);
    bool solved = is_new_position(lookahead) && solve(lookahead);
    lookahead->owed.count--;
    board_actor(board, id)->stand = before.stand;
    board_actor(board, id)->gain = before.gain;
    return solved;
}

static bool solve(Lookahead *lookahead) {
    uint32_t gone_before = lookahead->gone.count, first = lookahead->visited.count, gone;
    bool solved = false;
    do {
        ActorId owed = next_owed(lookahead);
        gone = lookahead->gone.count;
        lookahead->visited.count = first;
        lookahead->pass++;
        solved = owed == NO_ID;
        if (!solved && !clear(lookahead, owed, 0) && is_in_procession(lookahead, owed))
            take_off(lookahead, owed);
    } while (lookahead->gone.count > gone);

    /* Nobody can get clear in one go, so let each train that was in the way move up first. */
    uint32_t last = lookahead->owed.count < MAX_PUSHES ? lookahead->visited.count : first;
    for (uint32_t i = first; i < last && !solved && !is_spent(lookahead); i++) {
        MoveSearch search = {.board = lookahead->board,
                             .node_limit = lookahead->node_limit,
                             .visit = solves_after,
                             .context = lookahead};
        solved = each_open_move(&search,
                                board_actor(lookahead->board, lookahead->visited.items[i])->stand);
    }
    lookahead->visited.count = first;
    bring_back(lookahead, gone_before);
    return solved;
}

bool lookahead_is_safe(Lookahead *lookahead, const ActorId *movers, uint32_t count,
                       uint64_t tests) {
    lookahead->test_limit = lookahead->board->tests + tests;
    lookahead->owed.count = 0;
    for (uint32_t i = 0; i < count; i++) ARRAY_PUSH(&lookahead->owed, movers[i]);
    table_clear(&lookahead->seen);
    return solve(lookahead);
}

void lookahead_begin(Lookahead *lookahead, Board *board, uint64_t nodes) {
    lookahead->board = board;
    lookahead->node_limit = board->nodes + nodes;
    lookahead->lenient = lookahead->met_parked = false;
    lookahead->met.count = lookahead->pass = lookahead->escape = 0;
}

void lookahead_free(Lookahead *lookahead) {
    ARRAY_FREE(&lookahead->met);
    ARRAY_FREE(&lookahead->owed);
    ARRAY_FREE(&lookahead->gone);
    ARRAY_FREE(&lookahead->visited);
    ARRAY_FREE(&lookahead->blockers);
    ARRAY_FREE(&lookahead->found);
    table_free(&lookahead->seen);
}
