#include "core/dispatch/berths.h"

#include "core/track/walk.h"

/* Of the zones on the span that end past `after_s`, the one that begins first. */
static Interval next_zone(const Network *network, const Span *span, double after_s) {
    const Track *track = network_track(network, span->track);
    Interval own = span_interval(span), first = {INFINITY, INFINITY};
    for (uint32_t i = track_first_zone(track, own.from); i < track->zones.count; i++) {
        const Zone *zone = &track->zones.items[i];
        if (zone->from >= own.to) break;
        if (zone->seam || zone->to <= own.from) continue;
        double a = span_s(span, greater(zone->from, own.from)),
               b = span_s(span, lesser(zone->to, own.to));
        if (greater(a, b) > after_s && lesser(a, b) < first.from)
            first = (Interval){lesser(a, b), greater(a, b)};
    }
    return first;
}

BerthWalk berth_walk_begin(const Network *network, Way way, double tail_s, double head_s,
                           double fit) {
    BerthWalk walk = {fit, lesser(tail_s, head_s - fit), INFINITY};
    Way body = way_between(way, tail_s, head_s);
    for (uint32_t i = 0; i < body.count; i++) {
        Span part = span_clip(&body.items[i], tail_s, head_s);
        for (Interval zone; (zone = next_zone(network, &part, walk.free_s)).from < INFINITY;)
            walk.free_s = zone.to;
    }
    Passages passages = passages_begin(network, way, tail_s, head_s);
    for (Passage turnout; passages_next(&passages, &turnout);)
        walk.free_s = greater(walk.free_s, turnout.s);
    return walk;
}

/* The line is fouled over `fouled`. True if a berth ends before that; else walks past it. */
static bool ends_berth(BerthWalk *walk, const Span *span, Interval fouled) {
    double rest_s = fouled.from - BERTH_MARGIN;
    if (rest_s > span->start_s + BERTH_MARGIN && berth_holds(walk, rest_s)) return true;
    walk->gate_s = lesser(walk->gate_s, greater(rest_s, span->start_s));
    walk->free_s = greater(walk->free_s, fouled.to);
    return false;
}

double berth_walk_on(BerthWalk *walk, const Network *network, const Span *span, bool to_turnout) {
    for (Interval zone; (zone = next_zone(network, span, walk->free_s)).from < INFINITY;) {
        if (ends_berth(walk, span, zone)) return zone.from - BERTH_MARGIN;
    }
    double end_s = span_end_s(span);
    bool stops_short = to_turnout && ends_berth(walk, span, (Interval){end_s, end_s});
    return stops_short ? end_s - BERTH_MARGIN : end_s;
}
