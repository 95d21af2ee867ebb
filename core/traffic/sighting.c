#include "core/traffic/sighting.h"

#include "core/track/walk.h"

WayAhead train_way_from(const Train *train, double s) {
    const Cues *cues = &train->route.cues;
    uint32_t served = 0;
    while (served < cues->count &&
           cues->items[served].s + cues->items[served].retrace < s + SAME_PLACE)
        served++;
    return (WayAhead){WAY(&train->route.path), ARRAY_FROM(cues, served), cues->count - served};
}

SignalRun signals_on_span(const Signals *signals, const Span *span, double from_s, double to_s) {
    Place from = {span->track, span->direction,
                  span_at(span, greater(from_s, span->start_s) - SAME_PLACE)};
    return signals_along(signals, from, span_at(span, lesser(to_s, span_end_s(span)) + SAME_PLACE));
}

static SignalAhead signal_on_span(const Signals *signals, const Span *span, double from_s,
                                  double to_s) {
    SignalRun run = signals_on_span(signals, span, from_s, to_s);
    SignalAhead first = NO_SIGNAL;
    ARRAY_EACH (const SignalId, id, &run) {
        const Signal *signal = signals_get(signals, *id);
        double s = span_s(span, signal->place.at);
        if (s > first.s + SAME_PLACE) break;
        if (first.id == NO_ID || signal->hold)
            first = (SignalAhead){*id, lesser(s, first.s), signal->hold};
    }
    return first;
}

/* A way that ends at a plain join or a trailing turnout can only carry on by one leg. */
static bool span_beyond(const Network *network, Way way, Span *beyond) {
    Stride stride = stride_from(network, span_end(&way.items[way.count - 1]));
    if (span_length(&stride.span) < SAME_PLACE) {
        const Legs *exits = stride_exits(network, &stride);
        if (exits->count != 1) return false;
        stride = stride_along(&exits->items[0]);
    }
    *beyond = stride.span;
    beyond->start_s = way_end_s(way);
    return true;
}

SignalAhead signal_between(const Railway *railway, const WayAhead *ahead, double from_s,
                           double to_s) {
    for (uint32_t i = 0; i < ahead->cue_count && ahead->cues[i].s < to_s + 3 * SAME_PLACE; i++) {
        if (ahead->cues[i].kind != CUE_VIA) to_s = ahead->cues[i].s - 3 * SAME_PLACE;
    }
    Way way = ahead->way;
    if (way.count == 0 || to_s < from_s - SAME_PLACE) return NO_SIGNAL;
    for (uint32_t i = way_index(way, from_s - SAME_PLACE);
         i < way.count && way.items[i].start_s < to_s + SAME_PLACE; i++) {
        /* Where the way doubles back, the span before faces the other way. */
        if (i + 1 < way.count && way_reverses_before(way, i + 1) &&
            way.items[i + 1].start_s < from_s + SAME_PLACE)
            continue;
        SignalAhead found = signal_on_span(&railway->signals, &way.items[i], from_s, to_s);
        if (found.id == NO_ID) continue;
        /* One at the end of a track and one at the start of the next are in one place. */
        SignalAhead twin =
            i + 1 < way.count && !way_reverses_before(way, i + 1)
                ? signal_on_span(&railway->signals, &way.items[i + 1], from_s, found.s)
                : NO_SIGNAL;
        return twin.held ? twin : found;
    }
    Span beyond;
    double end_s = way_end_s(way);
    if (to_s < end_s - SAME_PLACE || !span_beyond(&railway->network, way, &beyond))
        return NO_SIGNAL;
    return signal_on_span(&railway->signals, &beyond, from_s,
                          lesser(to_s, end_s + stand_off(&railway->network)));
}

SignalAhead signal_faced(const Railway *railway, const WayAhead *ahead, double s) {
    double to_s = s + stand_off(&railway->network);
    SignalAhead first = signal_between(railway, ahead, s, to_s);
    for (SignalAhead next = first; next.id != NO_ID;
         next = signal_between(railway, ahead, next.s + 1.5 * SAME_PLACE, to_s)) {
        if (next.held) return next;
    }
    return first;
}
