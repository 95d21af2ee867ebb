#include "core/route/own_tail.h"

/* Curves stretch a train by about this much. */
#define STRETCH 1.01
/* Bounds the work for a train that lies on a great many tiny tracks. */
#define MAX_SPANS_BEHIND 1024
/* In a tangle that takes more work than this for one span, the train is taken to meet its tail. */
#define MAX_NODES_A_SPAN 50000
#define MAX_NODES_A_WAY 200000
/* Spans or bands that are merely passed over in the time of one node of a search. */
#define SPANS_A_NODE 16

/* The head's span and an earlier one, which are near each other through a band of `zone`, or
 * with no zone because they are on one track. */
typedef struct {
    const Network *network;
    Span head;
    const Span *earlier;
    const Zone *zone;
    const Band *band;
    uint64_t *nodes;
} Pairing;

static bool overlap(Interval *part, const Span *span) {
    Interval whole = span_interval(span);
    *part = (Interval){greater(part->from, whole.from), lesser(part->to, whole.to)};
    return part->from <= part->to;
}

static Interval widened(const Pairing *pairing, Interval part) {
    double reach = network_track(pairing->network, pairing->head.track)->reach;
    return (Interval){part.from - reach, part.to + reach};
}

static bool near_to_head(const Pairing *pairing, double at, Interval *near) {
    Interval point = {at, at};
    if (pairing->zone == NULL) *near = widened(pairing, point);
    if (pairing->zone && !zone_band_fouls(pairing->zone, pairing->band, point, near)) return false;
    return overlap(near, pairing->earlier);
}

/* Places a few metres apart along the way are near as well, but the way has not come round. */
static bool has_come_round(const Pairing *pairing, double at) {
    Interval near;
    if (!near_to_head(pairing, at, &near)) return false;
    double other_at = (near.from + near.to) / 2;
    double along = span_s(&pairing->head, at) - span_s(pairing->earlier, other_at);
    double slack = pairing->network->clearance + 1;
    if (along <= slack) return false;
    Point head = track_point(network_track(pairing->network, pairing->head.track), at);
    Point other = track_point(network_track(pairing->network, pairing->earlier->track), other_at);
    return along > 2 * point_plan_distance(head, other) + slack;
}

static double pairing_conflict_s(const Pairing *pairing, double train_length) {
    Interval own = widened(pairing, span_interval(pairing->earlier));
    if (pairing->zone &&
        !zone_band_fouled_by(pairing->zone, pairing->band, span_interval(pairing->earlier), &own)) {
        return INFINITY;
    }
    if (!overlap(&own, &pairing->head)) return INFINITY;
    ++*pairing->nodes;
    double inset = (own.to - own.from) / 1000;
    double samples[] = {own.from + inset, (own.from + own.to) / 2, own.to - inset};
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        Interval near;
        if (!near_to_head(pairing, samples[i], &near)) continue;
        double latest_s =
            greater(span_s(pairing->earlier, near.from), span_s(pairing->earlier, near.to));
        if (span_s(&pairing->head, samples[i]) - latest_s >= train_length) continue;
        if (!has_come_round(pairing, samples[i])) continue;
        return lesser(span_s(&pairing->head, own.from), span_s(&pairing->head, own.to));
    }
    return INFINITY;
}

static double span_conflict_s(Pairing pairing, Way behind, double train_length) {
    double first_s = INFINITY;
    TrackId other = pairing.zone ? pairing.zone->other : pairing.head.track;
    uint32_t count = pairing.zone ? behind.count : behind.count - 1;
    *pairing.nodes += count / SPANS_A_NODE;
    for (pairing.earlier = behind.items; pairing.earlier < behind.items + count;
         pairing.earlier++) {
        if (pairing.earlier->track != other) continue;

        first_s = lesser(first_s, pairing_conflict_s(&pairing, train_length));
    }
    return first_s;
}

/* The spans that the train may lie on while its head is on span `index`, which comes last. */
static Way spans_under(Way way, uint32_t index, double train_length) {
    uint32_t first = index;
    while (first > 0 && index - first < MAX_SPANS_BEHIND && !way_reverses_before(way, first) &&
           way.items[index].start_s - way.items[first].start_s < train_length) {
        first--;
    }
    return (Way){way.items + first, index + 1 - first};
}

double own_tail_span_conflict_s(const Network *network, Way way, uint32_t index, double from_s,
                                double train_length, uint64_t *nodes) {
    train_length *= STRETCH;
    uint64_t node_limit = ++*nodes + MAX_NODES_A_SPAN;
    Pairing pairing = {
        .network = network, .head = span_clip(&way.items[index], from_s, INFINITY), .nodes = nodes};
    Way behind = spans_under(way, index, train_length);
    double first_s = span_conflict_s(pairing, behind, train_length);
    const Track *track = network_track(network, pairing.head.track);
    Interval part = span_interval(&pairing.head);
    for (uint32_t z = track_first_zone(track, part.from), bands = 0; z < track->zones.count; z++) {
        pairing.zone = &track->zones.items[z];
        if (pairing.zone->from > part.to) break;
        ARRAY_EACH (const Band, band, pairing.zone->bands) {
            *nodes += ++bands % SPANS_A_NODE == 0;
            if (*nodes > node_limit) return pairing.head.start_s;
            pairing.band = band;
            first_s = lesser(first_s, span_conflict_s(pairing, behind, train_length));
        }
    }
    return first_s;
}

double own_tail_conflict_s(const Network *network, Way way, double from_s, double train_length) {
    uint64_t nodes = 0;
    for (uint32_t i = way_index(way, from_s + SAME_PLACE); i < way.count; i++) {
        if (nodes > MAX_NODES_A_WAY) return way.items[i].start_s;
        double s = own_tail_span_conflict_s(network, way, i, from_s, train_length, &nodes);
        if (s < INFINITY) return s;
    }
    return INFINITY;
}
