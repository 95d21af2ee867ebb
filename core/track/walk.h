/* Steps along the network and along ways, for everything that looks for somewhere to go. */
#pragma once

#include "core/track/span.h"

/* From a place to the first junction at or ahead of it. */
typedef struct {
    Span span;
    JunctionId junction;
    uint8_t side; /* to leave by */
} Stride;

Stride stride_from(const Network *network, Place place);

static inline Stride stride_along(const Leg *leg) {
    Span span = {leg->track, leg->direction, leg->at, leg->end_at, 0};
    return (Stride){span, leg->end_junction, leg->end_side};
}

static inline const Legs *stride_exits(const Network *network, const Stride *stride) {
    return &network_junction(network, stride->junction)->sides[stride->side];
}

/* Past a plain join there is one way on. False, with no change, at a turnout or a buffer. */
static inline bool stride_carry_on(const Network *network, Stride *stride) {
    const Legs *exits = stride_exits(network, stride);
    if (exits->count != 1 || junction_is_turnout(network_junction(network, stride->junction)))
        return false;
    *stride = stride_along(&exits->items[0]);
    return true;
}

/* Whether the span has no curve below that radius. */
bool span_is_wide(const Network *network, const Span *span, double radius);

/* Whether one-way track lets a train move over the stretch, or back over it. */
bool way_allows(const Network *network, Way way, double from_s, double to_s, bool going_back);

/* A turnout that a way passes. */
typedef struct {
    double s;
    JunctionId junction;
    uint8_t side; /* that the way leaves by */
    TrackId from, to;
} Passage;

/* Yields the turnouts in a stretch of a way, in order. */
typedef struct {
    const Network *network;
    Way way;
    double from_s, to_s;
    uint32_t span;
    int64_t mark; /* the next to look at on that span's track */
} Passages;

Passages passages_begin(const Network *network, Way way, double from_s, double to_s);
bool passages_next(Passages *passages, Passage *passage);
