/* A way along the rails, as stretches of track laid end to end on one scale of distance. Names
 * that end in _s are on such a scale. A way names no junctions, so edits do not disturb it. */
#pragma once

#include <math.h>

#include "core/base/trig.h"
#include "core/track/network.h"

/* Distances closer than this are the same place. */
#define SAME_PLACE 1e-5

typedef struct {
    TrackId track;
    Direction direction;
    double from, to; /* along the track, in the order of travel */
    double start_s;
} Span;

typedef ARRAY(Span) Spans;

static inline double span_length(const Span *span) {
    return fabs(span->to - span->from);
}

static inline double span_end_s(const Span *span) {
    return span->start_s + span_length(span);
}

static inline double span_at(const Span *span, double s) {
    return span->from + span->direction * (s - span->start_s);
}

static inline double span_s(const Span *span, double at) {
    return span->start_s + span->direction * (at - span->from);
}

static inline Interval span_interval(const Span *span) {
    return (Interval){lesser(span->from, span->to), greater(span->from, span->to)};
}

static inline Place span_end(const Span *span) {
    return (Place){span->track, span->direction, span->to};
}

/* A borrowed run of spans. */
typedef struct {
    const Span *items;
    uint32_t count;
} Way;

#define WAY(spans) ((Way){(spans)->items, (spans)->count})

/* The part of `span` between two distances. An end that is not cut keeps its exact `at`. */
Span span_clip(const Span *span, double from_s, double to_s);

/* The span that holds `s`: the earlier one at a boundary, and the nearest beyond an end. */
uint32_t way_index(Way way, double s);
Place way_place(Way way, double s);

static inline double way_end_s(Way way) {
    return span_end_s(&way.items[way.count - 1]);
}

/* Adds a stretch at the end, joined to the last span if it carries straight on. In an empty list
 * it starts at `span.start_s`. */
void spans_append(Spans *spans, Span span);
/* Adds a part of another way. Into an empty list it keeps its distances. */
void spans_append_way(Spans *spans, Way way, double from_s, double to_s);
/* Adds the last `length` metres again, the other way round, as a train that reverses sees them. */
void spans_append_retrace(Spans *spans, double length);
void spans_truncate(Spans *spans, double end_s);
