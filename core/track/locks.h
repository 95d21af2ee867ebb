/* A junction may be locked to one leg on each side. No train then passes it by another leg of that
 * side, either way. The rest of such a leg stays open. */
#pragma once

#include "core/track/span.h"

/* What is closed of a leg: this much of it, next to the junction. */
#define CLOSED_LENGTH (10 * SAME_PLACE)

/* The leg that a side is locked to, or NULL. */
const Leg *side_lock(const Legs *side);

static inline bool leg_is_closed(const Legs *side, const Leg *leg) {
    return !leg->locked && side_lock(side) != NULL;
}

static inline Interval leg_mouth(const Leg *leg) {
    double inner = leg->at + leg->direction * CLOSED_LENGTH;
    return (Interval){lesser(leg->at, inner), greater(leg->at, inner)};
}

/* How far along the span a lock first closes it, or INFINITY. */
double span_locked_after(const Network *network, const Span *span);

/* An edit of the network. Locks the junction to those legs, each of which may be NULL. */
void network_lock(Network *network, JunctionId id, const Leg *const legs[2]);

/* For the snapshot, after the network. */
void locks_code(Network *network, Codec *codec);
