/* A way along the rails, as stretches of track laid end to end on one scale of distance. Names
 * that end in _s are on such a scale. A way names no junctions, so edits do not disturb it. */
#pragma once

#include <math.h>

#include "core/base/trig.h"
#include "core/track/network.h"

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

/* The nearer end, for an `s` beyond the span. */
static inline Place span_place(const Span *span, double s) {
    Interval bounds = span_interval(span);
    return (Place){span->track, span->direction, clamp(span_at(span, s), bounds.from, bounds.to)};
}

static inline Place span_end(const Span *span) {
    return (Place){span->track, span->direction, span->to};
}

static inline Span span_reversed(const Span *span) {
    return (Span){span->track, opposite(span->direction), span->to, span->from, span->start_s};
}

/* How far along the span a place lies, going the same way, or -1 if it is not on it. */
static inline double span_offset_of(const Span *span, Place place) {
    if (place.track != span->track || place.direction != span->direction) return -1;
    double offset = span->direction * (place.at - span->from);
    return offset > -SAME_PLACE && offset < span_length(span) + SAME_PLACE ? greater(offset, 0)
                                                                           : -1;
}

/* A borrowed run of spans. */
typedef struct {
    const Span *items;
    uint32_t count;
} Way;

#define WAY(spans) ((Way){(spans)->items, (spans)->count})

/* The part of `span` between two distances. An end that is not cut keeps its exact `at`. */
static inline Span span_clip(const Span *span, double from_s, double to_s) {
    Span part = *span;
    if (from_s > span->start_s) {
        part.from = span_at(span, from_s);
        part.start_s = from_s;
    }
    if (to_s < span_end_s(span)) part.to = span_at(span, to_s);
    if (part.direction * (part.to - part.from) < 0) part.to = part.from;
    return part;
}

/* The span that holds `s`: the earlier one at a boundary, and the nearest beyond an end. */
static inline uint32_t way_index(Way way, double s) {
    /* A train is at the start of its path, and the rest of that need not come from memory. */
    for (uint32_t i = 0; i < 3; i++) {
        if (i + 1 >= way.count || !(way.items[i + 1].start_s < s)) return i;
    }
    uint32_t low = 3, high = way.count - 1;
    while (low < high) {
        uint32_t middle = (low + high + 1) / 2;
        if (way.items[middle].start_s < s) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    return low;
}

/* The span that a head at `s` is on. */
static inline const Span *way_span(Way way, double s) {
    return &way.items[way_index(way, s - SAME_PLACE)];
}

static inline Place way_place(Way way, double s) {
    return span_place(way_span(way, s), s);
}

static inline double way_end_s(Way way) {
    return span_end_s(&way.items[way.count - 1]);
}

/* Adds a stretch at the end, joined to the last span if it carries straight on. In an empty list
 * it starts at `span.start_s`. */
void spans_append(Spans *spans, Span span);
/* Adds a part of another way. Into an empty list it keeps its distances. */
void spans_append_way(Spans *spans, Way way, double from_s, double to_s);
/* Adds the last `length` metres again, the other way round, as a train that reverses sees them. It
 * goes no further back than the last reversal, which a tail may overhang across a join's gap. */
void spans_append_retrace(Spans *spans, double length);
void spans_truncate(Spans *spans, double end_s);

/* Whether the way doubles back at the start of span `index`. */
bool way_reverses_before(Way way, uint32_t index);

/* The spans that overlap the stretch, uncut. */
static inline Way way_between(Way way, double from_s, double to_s) {
    if (way.count == 0 || to_s - from_s < SAME_PLACE) return (Way){way.items, 0};
    uint32_t first = way_index(way, from_s + SAME_PLACE / 2);
    uint32_t last = way_index(way, to_s - SAME_PLACE / 2);
    return (Way){way.items + first, last + 1 - first};
}

/* The first distance at which two ways on one scale differ, from `from_s` on. */
double way_divergence(Way a, Way b, double from_s);
/* The first distance in the stretch at which the way passes `at` on the track, or INFINITY. */
double way_find(Way way, TrackId track, double at, double from_s, double to_s);

static inline bool same_place(Place a, Place b) {
    return a.track == b.track && a.direction == b.direction && fabs(a.at - b.at) < SAME_PLACE;
}

/* Where a list of spans ended, so that a search can take back what it has appended since. */
typedef struct {
    uint32_t count;
    double to;
} SpansMark;

static inline SpansMark spans_mark(const Spans *spans) {
    return (SpansMark){spans->count, ARRAY_LAST(spans).to};
}

static inline void spans_rewind(Spans *spans, SpansMark mark) {
    spans->count = mark.count;
    ARRAY_LAST(spans).to = mark.to;
}

/* What it reads must pass way_is_on_track before it is used. */
void spans_code(Spans *spans, Codec *codec);
/* Whether it lies on a living track, within its ends. */
bool span_is_on_track(const Network *network, const Span *span);
/* The same for a way, which must have a span, and have each start where the last one ends. */
bool way_is_on_track(const Network *network, Way way);

/* No scale goes beyond this: a thousand years at 300 m/s. */
#define MAX_S 1e13
