#include "core/dispatch/passing.h"

/* Two berths are twins if the ways on from them meet within this many hops. */
#define REJOIN_HOPS 4

static Place stand_head(const Board *board, StandId id) {
    Way body = board_way(board, board_stand(board, id)->body);
    return span_end(&body.items[body.count - 1]);
}

/* The heads of the stands that the best hops lead on to. A halt is the last, and has no track. */
static uint32_t follow(Board *board, HopId id, Place *heads) {
    uint32_t count = 0;
    for (; count <= REJOIN_HOPS; count++) {
        Hop hop = *board_hop(board, id);
        heads[count] = hop.halts ? (Place){NO_ID, FORWARD, 0} : stand_head(board, hop.to);
        id = hop.halts || count == REJOIN_HOPS ? NO_ID : hop_best(board, hop.to);
        if (id == NO_ID) return count + 1;
    }
    return count;
}

static bool are_twins(Board *board, HopId one, HopId other) {
    const Hop *a = board_hop(board, one), *b = board_hop(board, other);
    if (a->reverses != b->reverses || !b->gated) return false;
    Place end = stand_head(board, a->to), other_end = stand_head(board, b->to);
    if (way_find(board_way(board, b->way), end.track, end.at, b->start_s, INFINITY) < INFINITY ||
        way_find(board_way(board, a->way), other_end.track, other_end.at, a->start_s, INFINITY) <
            INFINITY) {
        return false;
    }
    Place heads[REJOIN_HOPS + 1], other_heads[REJOIN_HOPS + 1];
    uint32_t count = follow(board, one, heads), other_count = follow(board, other, other_heads);
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t k = 0; k < other_count; k++) {
            if (same_place(heads[i], other_heads[k])) return true;
        }
    }
    return false;
}

bool hop_is_passing(Board *board, HopId id) {
    Hop hop = *board_hop(board, id);
    if (hop.passing >= 0) return hop.passing;
    bool passing = hop.one_way;
    Range siblings = passing || !hop.gated ? (Range){0} : hops_on_route(board, hop.from);
    for (uint32_t i = 0; i < siblings.count && !passing; i++) {
        HopId other = board->choices.items[siblings.first + i];
        passing = other != id && are_twins(board, id, other);
    }
    board_hop(board, id)->passing = (int8_t)passing;
    return passing;
}
