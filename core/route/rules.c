#include "core/route/rules.h"

#include "core/track/locks.h"
#include "core/track/walk.h"

/* The least speed that a grade is taken to allow. */
#define CRAWL_SPEED 0.5
/* A metre of a grade that the train cannot climb from rest costs more than any way round. */
#define TOO_STEEP_RATE 1e7

Rules rules_of_stock(const Network *network, const Stock *stock) {
    return (Rules){.network = network,
                   .consist = &stock->consist,
                   .traction = &stock->traction,
                   .train_class = stock->train_class,
                   .max_speed = stock->performance.max_speed,
                   .can_reverse = stock->performance.can_reverse,
                   .rate = {1, 1}};
}

static Cause closure_to_newcomers(const Rules *rules, TrackId id) {
    const Track *track = network_track(rules->network, id);
    if (rules->owner && !guests_admit(rules->guests, track->thing.owner, rules->owner->chars) &&
        !rules_waive(rules, CAUSE_ACCESS))
        return CAUSE_ACCESS;
    bool admits = track_admits(track, rules->train_class) || rules_waive(rules, CAUSE_CLASS);
    return admits ? CAUSE_NONE : CAUSE_CLASS;
}

bool rules_run_off(const Rules *rules, TrackId id) {
    for (uint32_t i = 0; i < rules->runs_off_count; i++) {
        if (rules->runs_off[i] == id) return closure_to_newcomers(rules, id) != CAUSE_NONE;
    }
    return false;
}

Cause rules_closure(const Rules *rules, TrackId id) {
    return rules_run_off(rules, id) ? CAUSE_NONE : closure_to_newcomers(rules, id);
}

void rules_let_run_off(Rules *rules, Way way, double from_s, double to_s) {
    Way part = way_between(way, from_s, to_s);
    for (uint32_t i = part.count; i-- > 0 && rules->runs_off_count < MAX_TRACKS_RUN_OFF;) {
        TrackId track = part.items[i].track;
        if (rules_close_track(rules, track)) rules->runs_off[rules->runs_off_count++] = track;
    }
}

static double open_to_lock(const Rules *rules, const Span *span) {
    bool matters = rules->network->locked_legs > 0 && !rules_waive(rules, CAUSE_TURNOUT);
    return matters ? span_locked_after(rules->network, span) : INFINITY;
}

Cause rules_obstacle(const Rules *rules, const Span *span) {
    const Track *track = network_track(rules->network, span->track);
    double radius = rules->consist->tightest_radius;
    if (!track_allows(track, span->direction) && !rules_waive(rules, CAUSE_ONE_WAY))
        return CAUSE_ONE_WAY;
    Cause closure =
        track->restricted || rules->owner ? rules_closure(rules, span->track) : CAUSE_NONE;
    if (closure != CAUSE_NONE) return closure;
    bool too_tight = track->tightest_radius < radius && !rules_waive(rules, CAUSE_CURVE) &&
                     !span_is_wide(rules->network, span, radius);
    if (too_tight) return CAUSE_CURVE;
    return open_to_lock(rules, span) < INFINITY ? CAUSE_TURNOUT : CAUSE_NONE;
}

static double open_to_curve(const Rules *rules, const Span *span) {
    const Track *track = network_track(rules->network, span->track);
    uint32_t index = track_piece_index(track, span->from + span->direction * SAME_PLACE);
    for (; index < track->pieces.count; index += (uint32_t)span->direction) {
        const Piece *piece = &track->pieces.items[index];
        if (piece->shape.radius == 0 || piece->shape.radius >= rules->consist->tightest_radius)
            continue;
        double at = piece->start_at + (span->direction == FORWARD ? 0 : piece->shape.length);
        return clamp(span->direction * (at - span->from), 0, span_length(span));
    }
    return 0;
}

double rules_open_length(const Rules *rules, const Span *span) {
    switch (rules_obstacle(rules, span)) {
    case CAUSE_NONE: return span_length(span);
    case CAUSE_CURVE: return lesser(open_to_curve(rules, span), open_to_lock(rules, span));
    case CAUSE_TURNOUT: return open_to_lock(rules, span);
    default: return 0;
    }
}

bool rules_allow_moving(const Rules *rules, Way way, double from_s, double to_s, bool going_back) {
    return rules_waive(rules, CAUSE_ONE_WAY) ||
           way_allows(rules->network, way, from_s, to_s, going_back);
}

bool rules_allow_both_ways(const Rules *rules, const Span *span) {
    Span back = span_reversed(span);
    return rules_allow(rules, span) && rules_allow(rules, &back);
}

/* Speed */

/* A piece that is shorter than the train lifts only a part of it, so its neighbours count too. */
static double rise_under_train(const Rules *rules, const Track *track, const Piece *piece) {
    double spare = (rules->consist->length - piece->shape.length) / 2;
    if (spare <= 0) return piece->shape.grade / 100;
    double from = greater(0, piece->start_at - spare);
    double to = lesser(track->length, piece->start_at + piece->shape.length + spare);
    return (track_point(track, to).z - track_point(track, from).z) / (to - from);
}

/* The speed, up to `limit`, at which the train's pull is used up. 0 if it cannot start there. */
static double balancing_speed(const Traction *traction, double rise, double limit) {
    if (traction_acceleration(traction, 0, rise, 1) <= 0) return 0;
    if (traction_acceleration(traction, limit, rise, 1) >= 0) return limit;
    double low = 0, high = limit;
    for (int i = 0; i < 10; i++) {
        double middle = (low + high) / 2;
        *(traction_acceleration(traction, middle, rise, 1) > 0 ? &low : &high) = middle;
    }
    return (low + high) / 2;
}

static uint32_t first_range_past(const SpeedRanges *ranges, double at) {
    uint32_t low = 0, high = ranges->count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (ranges->items[middle].to <= at) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static double seconds_over(const Track *track, Interval part, double speed) {
    const SpeedRanges *ranges = &track->speed_ranges;
    double seconds = (part.to - part.from) / speed;
    for (uint32_t i = first_range_past(ranges, part.from); i < ranges->count; i++) {
        const SpeedRange *range = &ranges->items[i];
        if (range->from >= part.to) break;
        double shared = lesser(range->to, part.to) - greater(range->from, part.from);
        if (range->limit < speed) seconds += shared / range->limit - shared / speed;
    }
    return seconds;
}

static double top_speed(const Rules *rules, const Track *track) {
    return track->speed_limit > 0 ? lesser(track->speed_limit, rules->max_speed) : rules->max_speed;
}

typedef struct {
    double seconds;
    double too_steep; /* metres */
} Pace;

static Pace span_pace(const Rules *rules, const Span *span) {
    const Track *track = network_track(rules->network, span->track);
    Interval whole = span_interval(span);
    double top = top_speed(rules, track), lateral = rules->lateral_acceleration;
    bool curves_slow = lateral > 0 && lateral * track->tightest_radius < top * top;
    if (!curves_slow && rules->traction->mass == 0)
        return (Pace){seconds_over(track, whole, top), 0};

    Pace pace = {0};
    uint32_t last = track_piece_index(track, whole.to);
    for (uint32_t i = track_piece_index(track, whole.from); i <= last; i++) {
        const Piece *piece = &track->pieces.items[i];
        Interval part = {greater(whole.from, piece->start_at),
                         lesser(whole.to, piece->start_at + piece->shape.length)};
        if (part.to <= part.from) continue;
        double speed = top;
        if (curves_slow && piece->shape.radius > 0)
            speed = lesser(speed, sqrt(lateral * piece->shape.radius));
        if (rules->traction->mass > 0) {
            double rise = span->direction * rise_under_train(rules, track, piece);
            double held = balancing_speed(rules->traction, rise, speed);
            if (held == 0) pace.too_steep += part.to - part.from;
            speed = lesser(speed, greater(held, CRAWL_SPEED));
        }
        pace.seconds += seconds_over(track, part, speed);
    }
    return pace;
}

double span_speed(const Rules *rules, const Span *span) {
    double seconds = span_pace(rules, span).seconds;
    return seconds > 0 ? span_length(span) / seconds
                       : top_speed(rules, network_track(rules->network, span->track));
}

/* Cost */

double rules_span_cost(const Rules *rules, const Span *span, bool reversed) {
    double length = span_length(span), cost = length * rules->rate[reversed];
    if (length == 0) return 0;
    if (network_track(rules->network, span->track)->preferred == opposite(span->direction))
        cost += length * rules->wrong_way_penalty;
    if (!rules->by_time) return cost;
    Pace pace = span_pace(rules, span);
    return cost + greater(0, pace.seconds * rules->max_speed - length) +
           pace.too_steep * TOO_STEEP_RATE;
}

double rules_way_cost(const Rules *rules, Way way, double from_s, double to_s, bool reversed) {
    Way part = way_between(way, from_s, to_s);
    double cost = 0;
    for (uint32_t i = 0; i < part.count && from_s < to_s; i++) {
        Span span = span_clip(&part.items[i], from_s, to_s);
        cost += rules_span_cost(rules, &span, reversed);
    }
    return cost;
}

double route_cost(const Rules *rules, Way way, const Cues *cues, double from_s, double to_s,
                  bool reversed) {
    double cost = rules_toll(rules, way, from_s, to_s), s = from_s;
    ARRAY_EACH (const Cue, cue, cues) {
        if (cue->kind != CUE_REVERSE || cue->s < from_s - SAME_PLACE) continue;
        if (cue->s > to_s - SAME_PLACE) break;
        cost += rules_way_cost(rules, way, s, cue->s, reversed) + rules->reversal_cost;
        s = cue->s + cue->retrace;
        reversed = !reversed;
    }
    return cost + rules_way_cost(rules, way, s, to_s, reversed);
}
