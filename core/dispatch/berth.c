#include "core/dispatch/berth.h"

#include "core/track/walk.h"

/* How far short of a conflict zone or a turnout a train stands. */
#define STAND_OFF 0.5
/* Less than this is not worth a hop. */
#define LEAST_HOP 1.0
#define QUEUE_GAP 10.0
/* A long span is walked in parts, so that the work follows the length of the hop. */
#define LONGEST_PART 1024.0

BerthWalk berth_walk_begin(const Network *network, double head_s, double body_length,
                           double train_length, double longest_train, double stride) {
    double fit = 1.01 * train_length + STAND_OFF;
    return (BerthWalk){.network = network,
                       .start_s = head_s,
                       .fit = fit,
                       .spare = 1.01 * longest_train + network->clearance + QUEUE_GAP,
                       .stride = stride,
                       .walked_s = head_s - body_length,
                       .free_s = head_s - greater(fit, body_length),
                       .one_way_s = INFINITY,
                       .gate_s = INFINITY};
}

/* Of the zones on the part that end past the free stretch's start, the one that begins first. */
static Interval next_zone(const BerthWalk *walk, const Span *part) {
    const Track *track = network_track(walk->network, part->track);
    Interval own = span_interval(part), first = {INFINITY, INFINITY};
    for (uint32_t i = track_first_zone(track, own.from); i < track->zones.count; i++) {
        const Zone *zone = &track->zones.items[i];
        if (zone->from >= own.to) break;
        if (zone->seam || zone->to <= own.from) continue;
        double a = span_s(part, greater(zone->from, own.from)),
               b = span_s(part, lesser(zone->to, own.to));
        if (greater(a, b) > walk->free_s && lesser(a, b) < first.from) {
            first = (Interval){lesser(a, b), greater(a, b)};
        }
    }
    return first;
}

static bool may_end(const BerthWalk *walk) {
    return !walk->must_leave || walk->gate_s < INFINITY;
}

/* Where a hop on long plain line ends, if it has come that far by `s`. */
static double stride_end_s(const BerthWalk *walk, double s) {
    double line_s = walk->any_line ? walk->free_s : greater(walk->free_s, walk->one_way_s);
    double end_s = greater(walk->start_s + walk->stride, line_s + walk->fit + walk->spare);
    return end_s <= s && may_end(walk) ? end_s : INFINITY;
}

/* The line is fouled over `fouled`. Returns where the hop ends before that, if it does. */
static double meet(BerthWalk *walk, Interval fouled) {
    double rest_s = fouled.from - STAND_OFF;
    if (rest_s > walk->start_s + LEAST_HOP && berth_holds(walk, rest_s) && may_end(walk)) {
        return lesser(rest_s, stride_end_s(walk, rest_s));
    }
    if (fouled.to > walk->start_s)
        walk->gate_s = lesser(walk->gate_s, greater(rest_s, walk->start_s));
    walk->free_s = greater(walk->free_s, fouled.to);
    return INFINITY;
}

static double walk_part(BerthWalk *walk, Way way, const Span *part) {
    double end_s = span_end_s(part);
    Passages passages =
        passages_begin(walk->network, way, part->start_s + 2 * SAME_PLACE, end_s + SAME_PLACE);
    Passage turnout;
    bool has_turnout = passages_next(&passages, &turnout);
    for (Interval zone = next_zone(walk, part); has_turnout || zone.from < INFINITY;) {
        bool at_turnout = has_turnout && turnout.s <= zone.from;
        double rest_s = meet(walk, at_turnout ? (Interval){turnout.s, turnout.s} : zone);
        if (rest_s < INFINITY) return rest_s;
        if (at_turnout) {
            walk->turnouts |= turnout.s > walk->start_s;
            has_turnout = passages_next(&passages, &turnout);
        } else {
            zone = next_zone(walk, part);
        }
    }
    return stride_end_s(walk, end_s - STAND_OFF);
}

double berth_walk(BerthWalk *walk, Way way, double to_s) {
    while (walk->walked_s < to_s - SAME_PLACE) {
        uint32_t index = way_index(way, walk->walked_s + SAME_PLACE / 2);
        const Span *span = &way.items[index];
        double end_s = lesser(lesser(to_s, span_end_s(span)), walk->walked_s + LONGEST_PART);
        if (end_s <= walk->walked_s) break;
        Span part = span_clip(span, walk->walked_s, end_s);
        if (way_reverses_before(way, index)) walk->free_s = greater(walk->free_s, span->start_s);
        if (!network_track(walk->network, span->track)->one_way) {
            walk->one_way_s = INFINITY;
        } else if (walk->one_way_s == INFINITY) {
            walk->one_way_s =
                part.start_s < walk->start_s - walk->fit / 2 ? walk->free_s : part.start_s;
        }
        double rest_s = walk_part(walk, way, &part);
        if (rest_s < INFINITY) return rest_s;
        walk->walked_s = end_s;
    }
    return INFINITY;
}
