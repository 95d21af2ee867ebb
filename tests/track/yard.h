/* Lays track in a bare network, for the tests of this folder. */
#pragma once

#include <criterion/criterion.h>

#include "core/base/hash.h"
#include "core/base/limits.h"
#include "core/track/network.h"

/* Each test runs in a process of its own, between these two. The second also validates. */
extern Network yard;
extern RailError refusal;
void yard_open(void);
void yard_close(void);

#define YARD_SUITE(name) TestSuite(name, .init = yard_open, .fini = yard_close)

#define PIECES(...) (PieceShape[]){__VA_ARGS__}, COUNT_OF(((PieceShape[]){__VA_ARGS__}))
#define STRAIGHT(length) piece_straight(length, 0)
#define ARC(radius, angle_deg) piece_arc(radius, angle_deg, 0)

static inline Pose pose_at(double x, double y, double heading_deg) {
    return (Pose){{x, y, 0}, radians(heading_deg)};
}

static inline const Track *track_of(TrackId id) {
    return network_track(&yard, id);
}

/* Leaves the edit in the log. NO_ID, with `refusal` filled, if it is refused. */
TrackId try_lay(Pose start, const PieceShape *pieces, uint32_t count);
/* These must succeed, and commit. */
TrackId lay(Pose start, const PieceShape *pieces, uint32_t count);
void lift(TrackId id);
void commit(void);
void expect_valid(const Network *network);

/* The junction of the mark within a millimetre of there, or NULL. */
const Junction *junction_at(TrackId id, double at);
uint32_t legs_at(TrackId id, double at);

/* A track of a few pieces no larger than `size`, often starting on or beside another. */
TrackId try_lay_at_random(uint64_t *random, double size);
/* A living track, or NO_ID if there is none. */
TrackId any_track(uint64_t *random);

Buffer save(Network *network);
bool same_bytes(const Buffer *a, const Buffer *b);
