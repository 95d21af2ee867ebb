#include "core/train/ahead.h"

#include "core/track/walk.h"

#define LEAST_REVIEW_DISTANCE 250.0
/* A train that runs on sight keeps to this speed for the last of its way. */
#define SIGHT_SPEED 2.0
#define SIGHT_DISTANCE 10.0

typedef struct {
    const Network *network;
    double lateral_acceleration;
    LimitVisitor *visit;
    void *context;
} LimitScan;

static void visit_part(const LimitScan *scan, const Span *span, Interval part, double limit) {
    double a = span_s(span, part.from), b = span_s(span, part.to);
    double from_s = greater(lesser(a, b), span->start_s);
    double to_s = lesser(greater(a, b), span_end_s(span));
    if (to_s - from_s > SAME_PLACE) scan->visit(scan->context, from_s, to_s, limit);
}

static void visit_span(const LimitScan *scan, const Span *span, Interval window) {
    const Track *track = network_track(scan->network, span->track);
    if (track->speed_limit > 0) visit_part(scan, span, span_interval(span), track->speed_limit);
    ARRAY_EACH (const SpeedRange, range, &track->speed_ranges) {
        if (range->to < window.from || range->from > window.to) continue;
        visit_part(scan, span, (Interval){range->from, range->to}, range->limit);
    }
    if (scan->lateral_acceleration == 0) return;
    uint32_t last = track_piece_index(track, window.to);
    for (uint32_t i = track_piece_index(track, window.from); i <= last; i++) {
        const Piece *piece = &track->pieces.items[i];
        if (piece->shape.radius == 0) continue;
        Interval part = {piece->start_at, piece->start_at + piece->shape.length};
        visit_part(scan, span, part, sqrt(scan->lateral_acceleration * piece->shape.radius));
    }
}

/* Visits every limit that touches the stretch, in no order. They may overlap. */
static void scan_limits(const LimitScan *scan, Way way, double from_s, double to_s) {
    Way part = way_between(way, from_s, to_s);
    for (const Span *span = part.items; span < part.items + part.count; span++) {
        Span window = span_clip(span, from_s, to_s);
        visit_span(scan, span, span_interval(&window));
    }
}

void way_visit_limits(const Network *network, double lateral_acceleration, Way way, double from_s,
                      double to_s, LimitVisitor *visit, void *context) {
    scan_limits(&(LimitScan){network, lateral_acceleration, visit, context}, way, from_s, to_s);
}

static void obey_limit(void *context, double from_s, double to_s, double limit) {
    Train *train = context;
    if (limit >= train->stock.performance.max_speed || to_s - SAME_PLACE <= train_tail_s(train))
        return;
    /* An edit finds the trains to review by their bookings, so nothing beyond those may count. */
    if (from_s > train->traffic.booked_s - SAME_PLACE) return;
    if (from_s <= train->motion.head_s) {
        train->ahead.ceiling = lesser(train->ahead.ceiling, limit);
        train->ahead.review_tail_s = lesser(train->ahead.review_tail_s, to_s - SAME_PLACE);
    } else {
        double curve = limit * limit + 2 * train->stock.performance.braking * from_s;
        train->ahead.limit_curve = lesser(train->ahead.limit_curve, curve);
        train->ahead.review_s = lesser(train->ahead.review_s, from_s);
    }
}

static void read_cues(Train *train) {
    train->ahead.halt_s = INFINITY;
    train->ahead.book_to_s = train_is_driven(train) ? INFINITY : way_end_s(WAY(&train->route.path));
    ARRAY_EACH (const Cue, cue, &train->route.cues) {
        if (cue->kind == CUE_VIA) continue;
        train->ahead.halt_s = lesser(train->ahead.halt_s, cue->s);
        if (cue->kind != CUE_HALT) continue;
        train->ahead.book_to_s = cue->s;
        break;
    }
    if (train->route.cues.count > 0 && train->route.cues.items[0].kind == CUE_VIA) {
        train->ahead.review_s =
            lesser(train->ahead.review_s, train->route.cues.items[0].s - SAME_PLACE);
    }
}

static bool list_turnouts(Train *train, const Network *network) {
    uint32_t old_count = train->motion.turnouts.count;
    TurnoutUnder old_first = old_count ? train->motion.turnouts.items[0] : (TurnoutUnder){0};
    train->motion.turnouts.count = 0;
    double tail_s = train_tail_s(train);
    Passages passages =
        passages_begin(network, WAY(&train->route.path), tail_s, train->ahead.review_s);
    for (Passage passage; passages_next(&passages, &passage);) {
        if (passage.s + SAME_PLACE > train->motion.head_s) {
            train->ahead.review_s = lesser(train->ahead.review_s, passage.s + SAME_PLACE);
            break;
        }
        if (passage.s - SAME_PLACE <= tail_s) continue;
        train->ahead.review_tail_s = lesser(train->ahead.review_tail_s, passage.s - SAME_PLACE);
        ARRAY_INSERT(&train->motion.turnouts, 0,
                     (TurnoutUnder){passage.junction, passage.from, passage.to});
    }
    if (old_count != train->motion.turnouts.count) return true;
    return old_count > 0 && memcmp(&old_first, train->motion.turnouts.items, sizeof old_first) != 0;
}

bool train_look_ahead(Train *train, const Network *network, double lateral_acceleration) {
    double fastest = greater(train->motion.speed, train->stock.performance.max_speed);
    /* The second term covers the slowest clock, at one tick a second. */
    double sight = fastest * fastest / (2 * train->stock.performance.braking) + 3 * fastest;
    train->ahead.ceiling = train->stock.performance.max_speed;
    if (train_is_driven(train)) {
        train->ahead.ceiling =
            lesser(train->ahead.ceiling, train->orders.drive.back ? 0 : train->orders.drive.speed);
    }
    train->ahead.limit_curve = INFINITY;
    train->ahead.review_s = train->motion.head_s + greater(sight, LEAST_REVIEW_DISTANCE);
    train->ahead.review_tail_s = INFINITY;
    read_cues(train);

    LimitScan scan = {network, lateral_acceleration, obey_limit, train};
    double to_s = lesser(train->ahead.review_s + sight, train->traffic.booked_s);
    scan_limits(&scan, WAY(&train->route.path), train_tail_s(train), to_s);
    if (train->motion.on_sight && train->traffic.bookings.count > 0) {
        const Booking *last = &ARRAY_LAST(&train->traffic.bookings);
        obey_limit(train, greater(last->from_s, last->end_s - SIGHT_DISTANCE), last->end_s,
                   SIGHT_SPEED);
    }
    return list_turnouts(train, network);
}

typedef struct {
    double s, cap;
    LimitAhead found;
} LimitProbe;

static void probe_limit(void *context, double from_s, double to_s, double limit) {
    LimitProbe *probe = context;
    if (limit >= probe->cap || to_s <= probe->s) return;
    if (from_s <= probe->s) probe->found.limit = lesser(probe->found.limit, limit);
    probe->found.change_s = lesser(probe->found.change_s, from_s <= probe->s ? to_s : from_s);
}

LimitAhead way_limit_at(const Network *network, double lateral_acceleration, Way way,
                        double max_speed, Interval stretch) {
    LimitProbe probe = {stretch.from, max_speed, {max_speed, INFINITY}};
    LimitScan scan = {network, lateral_acceleration, probe_limit, &probe};
    scan_limits(&scan, way, stretch.from - 1, stretch.to);
    return probe.found;
}
