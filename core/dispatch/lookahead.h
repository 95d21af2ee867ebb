/* Decides whether a move would trap trains. The board is safe if each train that has moved can get
 * clear, once the trains in its way have got clear or have moved up. A train is clear when it has
 * gained two passing places, or reached roomy one-way line, or run all that is planned for it. */
#pragma once

#include "core/dispatch/passing.h"

enum { MAX_MOVE_HOPS = 24 };

/* Hops, end to end, as far as the next passing place or halt. */
typedef struct {
    HopId hops[MAX_MOVE_HOPS];
    uint32_t count;
} Move;

typedef struct {
    Board *board;
    /* Moves that end short of a passing place, behind a train going the same way, instead. */
    bool closing_up;
    IdList *blockers; /* gathers the trains in the way; may be NULL */
    uint64_t node_limit;
    /* Returns true to end the search. */
    bool (*visit)(void *context, const Move *move);
    void *context;
    Move move;
} MoveSearch;

/* Visits the open moves from a stand, best first. True if a visit ended the search. */
bool each_open_move(MoveSearch *search, StandId from);

typedef struct {
    Board *board;
    uint64_t test_limit, node_limit;
    bool lenient; /* a train that gets as far as a parked one counts as clear */
    bool met_parked;
    IdList met; /* the trains that have been in the way, up to MAX_WATCHED */
    IdList owed, gone, visited, blockers, found;
    Table seen;
    uint32_t pass, escape;
} Lookahead;

/* Call once for each wipe of the board. All its searches together do at most `nodes` of work. */
void lookahead_begin(Lookahead *lookahead, Board *board, uint64_t nodes);
/* Whether the trains in `movers`, which stand where they have moved to, can all get clear. Gives
 * false once it has made `tests` tests of a hop. Leaves the board as it was. */
bool lookahead_is_safe(Lookahead *lookahead, const ActorId *movers, uint32_t count, uint64_t tests);
void lookahead_free(Lookahead *lookahead);
