#include "core/route/couplers.h"

#include "core/track/walk.h"

/* A search looks at this many strides from each end. */
enum { MAX_STRIDES = 128, MAX_MEETINGS_AN_END = 16 };
/* An end is sought this far inside its train, so that it is found only by the leg that it is on. */
#define DEPTH LENGTH_ROUNDING

/* An end may overhang its path a little, so it is known by a place that is on it. */
typedef struct {
    Place inside; /* facing into the train */
    double depth;
} Coupler;

static Place turned(Place place) {
    return (Place){place.track, opposite(place.direction), place.at};
}

static Coupler coupler_of(const Train *train, TrainEnd end, double depth) {
    Way path = WAY(&train->route.path);
    double head_s = train->motion.head_s, tail_s = train_tail_s(train);
    if (end == END_TAIL) {
        double s = greater(tail_s, path.items[0].start_s) + depth;
        return (Coupler){way_place(path, s), s - tail_s};
    }
    double s = lesser(head_s, way_end_s(path));
    if (train->route.cues.count > 0) s = lesser(s, train->route.cues.items[0].s);
    return (Coupler){turned(way_place(path, s - depth)), head_s - s + depth};
}

/* Approaches */

typedef struct {
    const Network *network;
    const Rules *rules;
    Coupler targets[2];
    double range;
    Spans way; /* with the train's end at 0 */
    uint32_t strides;
    TrainEnd found;
    double gap;
} ApproachSearch;

static bool is_open(const ApproachSearch *search, const Span *span, double to_s) {
    Span part = span_clip(span, 0, to_s);
    return search->rules == NULL || span_length(&part) < SAME_PLACE ||
           rules_allow(search->rules, &part);
}

static bool ends_on(ApproachSearch *search, const Span *span) {
    search->gap = INFINITY;
    for (TrainEnd end = END_HEAD; end <= END_TAIL; end++) {
        double offset = span_offset_of(span, search->targets[end].inside);
        double gap = span->start_s + offset - search->targets[end].depth;
        if (offset < 0 || gap > lesser(search->range, search->gap)) continue;
        search->gap = gap;
        search->found = end;
    }
    return search->gap < INFINITY && is_open(search, span, search->gap);
}

static bool walk_on(ApproachSearch *search, Stride stride) {
    SpansMark mark = spans_mark(&search->way);
    stride.span.start_s = way_end_s(WAY(&search->way));
    spans_append(&search->way, stride.span);
    if (ends_on(search, &stride.span)) return true;
    if (span_end_s(&stride.span) < search->range + 2 * JOIN_SLACK &&
        is_open(search, &stride.span, INFINITY)) {
        ARRAY_EACH (const Leg, leg, stride_exits(search->network, &stride)) {
            if (++search->strides <= MAX_STRIDES && walk_on(search, stride_along(leg))) return true;
        }
    }
    spans_rewind(&search->way, mark);
    return false;
}

/* Ends that were measured from different heads can overlap where there are joins. So the search
 * begins a little way inside the train, along its own body. */
static bool walk_out(ApproachSearch *search, const Train *train, TrainEnd end) {
    Way path = WAY(&train->route.path);
    double head_s = train->motion.head_s, tail_s = train_tail_s(train);
    double slack = lesser(JOIN_SLACK, train->motion.body_length / 2);
    Coupler own = coupler_of(train, end, DEPTH);
    slack = greater(slack, own.depth + DEPTH);
    Way last = end == END_HEAD ? way_between(path, head_s - slack, head_s - own.depth)
                               : way_between(path, tail_s + own.depth, tail_s + slack);
    for (uint32_t i = 0; i < last.count; i++) {
        Span span = span_clip(&last.items[i], head_s - slack, head_s - own.depth);
        span.start_s -= head_s;
        if (end == END_TAIL) {
            Span part = span_clip(&last.items[i], tail_s + own.depth, tail_s + slack);
            span = span_reversed(&part);
            span.start_s = tail_s - span_end_s(&part);
        }
        if (ends_on(search, &span)) return true;
    }
    /* Its own last bit is followed too, or the search could leave by another leg. */
    Coupler tip = coupler_of(train, end, end == END_TAIL ? 2 * SAME_PLACE : 0);
    Place out = turned(own.inside), from = turned(tip.inside);
    Span between = {out.track, out.direction, out.at, out.at + out.direction * DEPTH, -own.depth};
    if (ends_on(search, &between)) return true;
    spans_append(&search->way, (Span){from.track, from.direction, from.at, from.at, -tip.depth});
    return walk_on(search, stride_from(search->network, from));
}

bool approach_from(const Network *network, const Rules *rules, const Train *train, TrainEnd end,
                   const Train *other, double range, Approach *approach) {
    ApproachSearch search = {
        .network = network,
        .rules = rules,
        .targets = {coupler_of(other, END_HEAD, DEPTH), coupler_of(other, END_TAIL, DEPTH)},
        .range = range + DEPTH};
    bool found = walk_out(&search, train, end);
    if (found && approach) {
        *approach = (Approach){end, search.found, greater(search.gap, 0), rules != NULL, {0}};
        if (search.way.count > 0)
            spans_append_way(&approach->way, WAY(&search.way), -INFINITY, search.gap);
    }
    ARRAY_FREE(&search.way);
    return found;
}

bool approach_from_either_end(const Network *network, const Train *train, const Train *other,
                              double range, Approach *approach) {
    Approach behind;
    bool ahead = approach_from(network, NULL, train, END_HEAD, other, range, approach);
    if (!approach_from(network, NULL, train, END_TAIL, other, range, &behind)) return ahead;
    if (ahead && approach->gap <= behind.gap) {
        ARRAY_FREE(&behind.way);
        return true;
    }
    if (ahead) ARRAY_FREE(&approach->way);
    *approach = behind;
    return true;
}

double way_meets_train_s(Way way, double from_s, const Train *train) {
    Coupler ends[] = {coupler_of(train, END_HEAD, DEPTH), coupler_of(train, END_TAIL, DEPTH)};
    for (uint32_t i = way_index(way, from_s - JOIN_SLACK); i < way.count; i++) {
        double nearest_s = INFINITY;
        for (const Coupler *end = ends; end < ends + 2; end++) {
            double offset = span_offset_of(&way.items[i], end->inside);
            double s = way.items[i].start_s + offset - end->depth;
            if (offset >= 0 && s > from_s - JOIN_SLACK) nearest_s = lesser(nearest_s, s);
        }
        if (nearest_s < INFINITY) return nearest_s;
    }
    return INFINITY;
}

bool trains_are_in_line(const Network *network, const Train *train, const Train *other) {
    double range = closing_range(network);
    return approach_from(network, NULL, train, END_TAIL, other, range, NULL) ||
           approach_from(network, NULL, train, END_HEAD, other, range, NULL);
}

/* Meeting places */

typedef struct {
    const Rules *rules;
    uint32_t order, strides, most;
    Meetings *meetings;
} MeetingSearch;

/* A halt keeps a little way from any junction, so that no path to it ends in a sliver. */
static void walk_away(MeetingSearch *search, Stride stride, double left) {
    if (++search->strides > MAX_STRIDES || search->meetings->count == search->most) return;
    double offset = greater(left, DEPTH), length = span_length(&stride.span);
    Span away = span_clip(&stride.span, 0, offset), towards = span_reversed(&away);
    if (length > 2 * DEPTH && !rules_allow(search->rules, &towards)) return;
    if (offset + DEPTH <= length) {
        ARRAY_PUSH(search->meetings, (Meeting){search->order, turned(span_end(&away))});
        return;
    }
    ARRAY_EACH (const Leg, leg, stride_exits(search->rules->network, &stride))
        walk_away(search, stride_along(leg), left - length);
}

void list_meeting_places(const Rules *rules, const Train *partner, uint32_t order,
                         Meetings *meetings) {
    const Network *network = rules->network;
    /* The nearer is for a train that comes out of a depot beyond the other. */
    double distances[] = {meeting_distance(network), meeting_distance(network) / 2};
    for (TrainEnd end = END_HEAD; end <= END_TAIL; end++) {
        Coupler coupler = coupler_of(partner, end, DEPTH);
        MeetingSearch search = {rules, order, 0, meetings->count + MAX_MEETINGS_AN_END, meetings};
        for (size_t i = 0; i < COUNT_OF(distances); i++)
            walk_away(&search, stride_from(network, turned(coupler.inside)),
                      distances[i] + coupler.depth);
    }
}
