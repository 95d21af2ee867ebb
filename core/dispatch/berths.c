#include "core/dispatch/berths.h"

#include "core/track/walk.h"

/* The zones of a track that may touch a span. */
typedef struct {
    const Span *span;
    const Zone *zones;
    uint32_t count;
} ZoneRun;

static ZoneRun zones_near(const Network *network, const Span *span) {
    const Track *track = network_track(network, span->track);
    Interval own = span_interval(span);
    uint32_t first = track_first_zone(track, own.from), end = first;
    while (end < track->zones.count && track->zones.items[end].from < own.to) end++;
    return (ZoneRun){span, ARRAY_FROM(&track->zones, first), end - first};
}

/* Where the span meets its zones in turn, more or less in the order of travel. The interval is
 * empty for one that does not foul it. */
static Interval fouled_part(const ZoneRun *run, uint32_t index) {
    const Span *span = run->span;
    const Zone *zone = &run->zones[span->direction == FORWARD ? index : run->count - 1 - index];
    double a = span_s(span, zone->from), b = span_s(span, zone->to);
    if (zone->seam || greater(a, b) <= span->start_s || lesser(a, b) >= span_end_s(span))
        return (Interval){INFINITY, -INFINITY};
    return (Interval){greater(lesser(a, b), span->start_s),
                      lesser(greater(a, b), span_end_s(span))};
}

/* The first fouled stretch that ends past `after_s`. It takes in zones that overlap, or most do. */
static Interval next_fouled(const ZoneRun *run, double after_s) {
    Interval first = {INFINITY, INFINITY};
    for (uint32_t i = 0; i < run->count; i++) {
        Interval part = fouled_part(run, i);
        if (part.to <= after_s || part.from > first.to) continue;
        first = part.to < first.from
                    ? part
                    : (Interval){lesser(first.from, part.from), greater(first.to, part.to)};
    }
    return first;
}

BerthWalk berth_walk_begin(const Network *network, Way way, double tail_s, double head_s,
                           double fit) {
    BerthWalk walk = {fit, lesser(tail_s, head_s - fit), INFINITY};
    Way body = way_between(way, tail_s, head_s);
    for (uint32_t i = 0; i < body.count; i++) {
        Span part = span_clip(&body.items[i], tail_s, head_s);
        ZoneRun run = zones_near(network, &part);
        for (uint32_t k = 0; k < run.count; k++)
            walk.free_s = greater(walk.free_s, fouled_part(&run, k).to);
    }
    Passages passages = passages_begin(network, way, tail_s, head_s);
    for (Passage turnout; passages_next(&passages, &turnout);)
        walk.free_s = greater(walk.free_s, turnout.s);
    return walk;
}

/* The line is fouled over `fouled`. True if a berth ends before that; else walks past it. */
static bool ends_berth(BerthWalk *walk, const Span *span, Interval fouled, double margin) {
    double rest_s = fouled.from - margin;
    if (rest_s > span->start_s + margin && berth_holds(walk, rest_s)) return true;
    walk->gate_s = lesser(walk->gate_s, greater(rest_s, span->start_s));
    walk->free_s = greater(walk->free_s, fouled.to);
    return false;
}

/* The end of the first berth that the walk would leave, or else the end of the span. */
static double walk_span(BerthWalk *walk, const Network *network, const Span *span,
                        bool to_turnout) {
    ZoneRun run = zones_near(network, span);
    double margin = stand_off(network);
    for (Interval zone; (zone = next_fouled(&run, walk->free_s)).from < INFINITY;) {
        if (ends_berth(walk, span, zone, margin)) return zone.from - margin;
    }
    double end_s = span_end_s(span);
    bool stops_short = to_turnout && ends_berth(walk, span, (Interval){end_s, end_s}, margin);
    return stops_short ? end_s - margin : end_s;
}

WayPiece berth_walk_on(BerthWalk *walk, const Network *network, const Span *span, double limit_s) {
    Place from = {span->track, span->direction, span->from + span->direction * 2 * SAME_PLACE};
    Stride stride = stride_from(network, from);
    double junction_s = span_s(span, stride.span.to);
    Span part = span_clip(span, -INFINITY, lesser(limit_s, junction_s));
    bool to_junction = span_end_s(&part) > junction_s - SAME_PLACE;
    bool to_turnout =
        to_junction && junction_is_turnout(network_junction(network, stride.junction));
    double end_s = walk_span(walk, network, &part, to_turnout);
    if (end_s < span_end_s(&part))
        return (WayPiece){span_clip(&part, -INFINITY, end_s), end_s, NO_ID, 0, false};
    return (WayPiece){part, end_s, to_junction ? stride.junction : NO_ID, stride.side, to_turnout};
}
