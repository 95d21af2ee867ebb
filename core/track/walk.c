#include "core/track/walk.h"

/* The first mark at or ahead of the place. It may be -1 or the count, past an end. */
static int64_t mark_ahead(const Track *track, Direction direction, double at) {
    if (direction == FORWARD) return track_first_mark(track, at - SAME_PLACE);
    return (int64_t)track_first_mark(track, at + SAME_PLACE) - 1;
}

Stride stride_from(const Network *network, Place place) {
    const Track *track = network_track(network, place.track);
    double at = clamp(place.at, 0, track->length);
    const Mark *mark = &track->marks.items[mark_ahead(track, place.direction, at)];
    Span span = {place.track, place.direction, at, mark->at, 0};
    return (Stride){span, mark->junction, mark_exit_side(mark, place.direction)};
}

bool span_is_wide(const Network *network, const Span *span, double radius) {
    const Track *track = network_track(network, span->track);
    if (track->tightest_radius >= radius) return true;
    Interval part = span_interval(span);
    uint32_t last = track_piece_index(track, part.to - SAME_PLACE);
    for (uint32_t i = track_piece_index(track, part.from + SAME_PLACE); i <= last; i++) {
        double own = track->pieces.items[i].shape.radius;
        if (own != 0 && own < radius) return false;
    }
    return true;
}

bool way_allows(const Network *network, Way way, double from_s, double to_s, bool going_back) {
    Way part = way_between(way, from_s, to_s);
    for (const Span *span = part.items; span < part.items + part.count; span++) {
        Direction direction = going_back ? opposite(span->direction) : span->direction;
        if (!track_allows(network_track(network, span->track), direction)) return false;
    }
    return true;
}

/* A junction at the start of a span is yielded as the end of the span before. */
static void enter_span(Passages *passages) {
    const Span *span = &passages->way.items[passages->span];
    double s = greater(passages->from_s, span->start_s + 2 * SAME_PLACE);
    const Track *track = network_track(passages->network, span->track);
    passages->mark = mark_ahead(track, span->direction, span_at(span, s));
}

Passages passages_begin(const Network *network, Way way, double from_s, double to_s) {
    Passages passages = {network, way, from_s, to_s, way_index(way, from_s - SAME_PLACE), 0};
    enter_span(&passages);
    return passages;
}

bool passages_next(Passages *passages, Passage *passage) {
    Way way = passages->way;
    for (;;) {
        const Span *span = &way.items[passages->span];
        const Track *track = network_track(passages->network, span->track);
        bool on_track = passages->mark >= 0 && passages->mark < track->marks.count;
        const Mark *mark = on_track ? &track->marks.items[passages->mark] : NULL;
        double s = mark ? span_s(span, mark->at) : INFINITY, end_s = span_end_s(span);
        bool last_span = passages->span + 1 == way.count;
        if (mark == NULL || s > end_s + SAME_PLACE) {
            if (last_span || end_s > passages->to_s) return false;
            passages->span++;
            enter_span(passages);
            continue;
        }
        if (s > passages->to_s) return false;
        passages->mark += span->direction;
        if (!junction_is_turnout(network_junction(passages->network, mark->junction))) continue;
        TrackId to = s > end_s - SAME_PLACE && !last_span ? span[1].track : span->track;
        *passage =
            (Passage){s, mark->junction, mark_exit_side(mark, span->direction), span->track, to};
        return true;
    }
}
