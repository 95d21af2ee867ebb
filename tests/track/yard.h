/* Lays track in a bare network, for the tests of this folder. */
#pragma once

#include <criterion/criterion.h>

#include "tests/support/layout.h"

/* Each test runs in a process of its own, between these two. The second also validates. */
extern Network yard;
void yard_open(void);
void yard_close(void);

#define YARD_SUITE(name) TestSuite(name, .init = yard_open, .fini = yard_close)

static inline const Track *track_of(TrackId id) {
    return network_track(&yard, id);
}

/* Leaves the edit in the log. NO_ID, with `refusal` filled, if it is refused. */
TrackId try_put(Pose start, const PieceShape *pieces, uint32_t count);
/* These must succeed, and commit. */
TrackId put(Pose start, const PieceShape *pieces, uint32_t count);
void lift(TrackId id);
void commit(void);
void expect_valid(const Network *network);

/* The junction of the mark within a millimetre of there, or NULL. */
const Junction *junction_at(TrackId id, double at);
uint32_t legs_at(TrackId id, double at);

/* A track of a few pieces no larger than `size`, often starting on or beside another. */
TrackId try_put_at_random(uint64_t *random, double size);

Buffer save(Network *network);
bool same_bytes(const Buffer *a, const Buffer *b);
