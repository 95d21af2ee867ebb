#include "core/dispatch/rescue.h"

#include "core/base/hash.h"
#include "core/dispatch/guide.h"

#define SHOVE_TESTS 3000
#define BACK_UP_TESTS 30000
#define SAFETY_TESTS 1000
#define MAX_CAST 24
#define METRES_PER_HOP 2000.0
#define MOST_LOST_HOPS 20.0
#define MAX_ROUTE_HOPS 32
/* A twin of the goal's berth is as good, though a little further from the halt. */
#define GOAL_SLACK 100.0

/* The board after a run of hops. */
struct Position {
    uint32_t parent;
    HopId hop;
    double cost;
    uint64_t key;
};

typedef struct {
    Rescue *rescue;
    Lookahead *lookahead;
    Board *board;
    ActorId actor;
    RescueKind kind;
    uint32_t goal_errand;
    double goal_to_go;
    uint64_t test_limit;
} Attempt;

/* The train's halt or its second passing place, whichever comes first. */
static void choose_goal(Attempt *attempt) {
    Board *board = attempt->board;
    StandId stand = board_actor(board, attempt->actor)->home;
    HopId id;
    for (int i = 0, gain = 0;
         i < MAX_ROUTE_HOPS && gain < 2 && (id = hop_best(board, stand)) != NO_ID; i++) {
        gain += board_hop(board, id)->gated && hop_is_passing(board, id);
        stand = board_hop(board, id)->to;
        attempt->goal_errand = board_stand(board, stand)->errand;
        attempt->goal_to_go = INFINITY;
        if (board_hop(board, id)->halts) return;
    }
    attempt->goal_to_go = guide_from_stand(board, stand) + GOAL_SLACK;
}

static bool is_goal(const Attempt *attempt, StandId stand) {
    uint32_t errand = board_stand(attempt->board, stand)->errand;
    if (stand == board_actor(attempt->board, attempt->actor)->home) return false;
    if (errand != attempt->goal_errand) return errand > attempt->goal_errand;
    return guide_from_stand(attempt->board, stand) <= attempt->goal_to_go;
}

/* Counts the hops to the goal, and lists the trains on them. */
static uint32_t hops_to_goal(const Attempt *attempt, IdList *in_the_way) {
    Board *board = attempt->board;
    StandId stand = board_actor(board, attempt->actor)->stand;
    uint32_t count = 0;
    for (; count < MAX_ROUTE_HOPS && !is_goal(attempt, stand); count++) {
        HopId id = hop_best(board, stand);
        if (id == NO_ID) return MAX_ROUTE_HOPS;
        board_obstacle(board, id, in_the_way);
        stand = board_hop(board, id)->to;
    }
    return count;
}

static ActorId actor_of_hop(const Board *board, HopId id) {
    return board_stand(board, board_hop(board, id)->from)->actor;
}

/* Sets up the board, the plan that leads to it and the list of trains that have moved. */
static void enter_position(Attempt *attempt, uint32_t index) {
    Rescue *rescue = attempt->rescue;
    Board *board = attempt->board;
    ARRAY_EACH (const ActorId, id, &board->away)
        board_actor(board, *id)->stand = board_actor(board, *id)->home;
    board->away.count = rescue->plan.count = rescue->movers.count = 0;
    for (; index != 0; index = rescue->positions.items[index].parent) {
        ARRAY_INSERT(&rescue->plan, 0, rescue->positions.items[index].hop);
    }
    ARRAY_EACH (const HopId, hop, &rescue->plan) {
        board_place(board, actor_of_hop(board, *hop), board_hop(board, *hop)->to);
        id_list_add(&rescue->movers, actor_of_hop(board, *hop));
    }
}

/* A train that keeps being sent the long way round gets dearer to send, so it is not starved. */
static double hop_cost(Board *board, const Hop *hop) {
    if (hop->on_route) return 1;
    const Train *train = board_actor(board, board_stand(board, hop->from)->actor)->train;
    double lost = greater(0, guide_from_stand(board, hop->to) - guide_from_stand(board, hop->from));
    return (hop->reverses ? 4 : 2) +
           lesser(lost / METRES_PER_HOP, MOST_LOST_HOPS) * (1.0 + train->traffic.times_displaced);
}

static void offer_hop(Attempt *attempt, uint32_t parent, HopId id) {
    Rescue *rescue = attempt->rescue;
    Board *board = attempt->board;
    Hop hop = *board_hop(board, id);
    Position position = rescue->positions.items[parent];
    position.key += hash_mix(hop.to + 1) - hash_mix(hop.from + 1);
    uint32_t *seen = table_slot(&rescue->seen, position.key);
    if (*seen != NO_ID) return;
    *seen = rescue->positions.count;
    position.parent = parent;
    position.hop = id;
    position.cost += hop_cost(board, &hop);
    ARRAY_PUSH(&rescue->positions, position);

    double priority = position.cost;
    if (attempt->kind == RESCUE_BACK_UP) {
        IdList *in_the_way = &attempt->lookahead->found;
        in_the_way->count = 0;
        board_place(board, actor_of_hop(board, id), hop.to);
        priority += 3 * hops_to_goal(attempt, in_the_way);
        priority += 6 * in_the_way->count;
        board_place(board, actor_of_hop(board, id), hop.from);
    }
    heap_push(&rescue->open, priority, rescue->positions.count - 1);
}

/* Past its last planned errand nobody knows which way a train will go, so it would pass for clear.
 */
static bool ends_in_the_dark(const Attempt *attempt, HopId id) {
    if (attempt->kind == RESCUE_GAMBLE) return false;
    const Stand *to = board_stand(attempt->board, board_hop(attempt->board, id)->to);
    if (to->actor == attempt->actor || board_errand(attempt->board, to->actor, to->errand))
        return false;
    const Errand *last = board_errand(attempt->board, to->actor, to->errand - 1);
    return last == NULL || !last->final;
}

static void offer_hops(Attempt *attempt, uint32_t parent, Range hops) {
    Board *board = attempt->board;
    for (uint32_t i = 0; i < hops.count; i++) {
        HopId id = board->choices.items[hops.first + i];
        Obstacle obstacle = board_obstacle(board, id, &attempt->rescue->cast);
        if (obstacle.s < INFINITY)
            id = obstacle.following ? hop_behind(board, id, obstacle) : NO_ID;
        if (id != NO_ID && !ends_in_the_dark(attempt, id)) offer_hop(attempt, parent, id);
    }
}

/* Bookings may run past a halt only if the train is sure to leave it. */
static bool is_movable(const Board *board, const Actor *actor) {
    if (actor->parked || actor->held || actor->train->route.needs_plan) return false;
    const Stand *stand = board_stand(board, actor->stand);
    for (uint32_t i = 0; i < stand->errand; i++) {
        const Errand *errand = board_errand(board, stand->actor, i);
        if (errand == NULL || errand->open_ended) return false;
    }
    return true;
}

/* A train that keeps giving way is left alone in the first attempt, so that its own rescue, which
 * sends the other back, gets a turn. */
static bool may_displace(const Attempt *attempt, ActorId id) {
    const Train *asker = board_actor(attempt->board, attempt->actor)->train;
    const Train *other = board_actor(attempt->board, id)->train;
    return attempt->kind == RESCUE_BACK_UP &&
           (other->traffic.times_displaced <= asker->traffic.times_displaced ||
            asker->traffic.refusal.rescues_failed > 0);
}

/* The cast is the train, those in its way, those in theirs, and so on. It grows as it is read. */
static void expand(Attempt *attempt, uint32_t index) {
    Board *board = attempt->board;
    IdList *cast = &attempt->rescue->cast;
    cast->count = 0;
    ARRAY_PUSH(cast, board_actor(board, attempt->actor)->train->id);
    hops_to_goal(attempt, cast);
    ARRAY_EACH (const TrainId, met,
                &board_actor(board, attempt->actor)->train->traffic.refusal.watched) {
        if (attempt->kind != RESCUE_BACK_UP) id_list_add(cast, *met);
    }
    for (uint32_t i = 0; i < cast->count && i < MAX_CAST; i++) {
        ActorId id = board_enlist(board, cast->items[i]);
        if (!is_movable(board, board_actor(board, id))) continue;
        StandId stand = board_actor(board, id)->stand;
        offer_hops(attempt, index, hops_on_route(board, stand));
        if (may_displace(attempt, id)) offer_hops(attempt, index, hops_off_route(board, stand));
    }
}

static bool has_succeeded(Attempt *attempt, uint32_t index) {
    Board *board = attempt->board;
    Rescue *rescue = attempt->rescue;
    HopId last = rescue->positions.items[index].hop;
    if (index == 0 || actor_of_hop(board, last) != attempt->actor) return false;
    bool arrived = attempt->kind != RESCUE_BACK_UP
                       ? board_hop(board, last)->gated || board_hop(board, last)->halts
                       : is_goal(attempt, board_hop(board, last)->to);
    return arrived && lookahead_is_safe(attempt->lookahead, rescue->movers.items,
                                        rescue->movers.count, SAFETY_TESTS);
}

bool rescue_search(Rescue *rescue, Lookahead *lookahead, ActorId actor, RescueKind kind) {
    Board *board = lookahead->board;
    Attempt attempt = {
        .rescue = rescue, .lookahead = lookahead, .board = board, .actor = actor, .kind = kind};
    attempt.test_limit = board->tests + (kind != RESCUE_BACK_UP ? SHOVE_TESTS : BACK_UP_TESTS);
    rescue->positions.count = rescue->open.count = 0;
    table_clear(&rescue->seen);
    *table_slot(&rescue->seen, 0) = 0;
    ARRAY_PUSH(&rescue->positions, (Position){0});
    heap_push(&rescue->open, 0, 0);
    choose_goal(&attempt);
    while (rescue->open.count > 0 && board->tests < attempt.test_limit &&
           board->nodes < lookahead->node_limit) {
        uint32_t index = heap_pop(&rescue->open).value;
        enter_position(&attempt, index);
        if (has_succeeded(&attempt, index)) return true;
        expand(&attempt, index);
    }
    return false;
}

void rescue_free(Rescue *rescue) {
    ARRAY_FREE(&rescue->plan);
    ARRAY_FREE(&rescue->positions);
    ARRAY_FREE(&rescue->open);
    ARRAY_FREE(&rescue->cast);
    ARRAY_FREE(&rescue->movers);
    table_free(&rescue->seen);
}
