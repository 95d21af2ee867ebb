#include "core/dispatch/passing_places.h"

/* Turnouts this far past the first one still count as the same place, as with scissors. */
#define THROAT_LENGTH 400.0
/* A train that keeps to the preferred side looks this far for one that will turn back at it. */
#define TURN_BACK_SIGHT 3000.0
/* A way round counts if it is longer by no more than this, and half. */
#define BYPASS_SLACK 500.0
/* A way out is clear for this many lengths of the train. */
#define WAY_OUT_TRAINS 40
enum { MOST_JOINS = 256, MOST_REACHES = 24, MOST_BYPASS_NODES = 200 };

typedef struct {
    PassingSearch *search;
    const Railway *railway;
    const Network *network;
    const Rules *rules;
    TrainId train;
    Place head;
} Question;

bool train_reverses_at_rest(const Train *train) {
    ARRAY_EACH (const Cue, cue, &train->route.cues) {
        if (cue->s > train->traffic.booked_s + SAME_PLACE) break;
        if (cue->kind == CUE_REVERSE && cue->s > train->traffic.booked_s - SAME_PLACE) return true;
    }
    return false;
}

bool rests_opposed(const Railway *railway, const Overlap *overlap) {
    if (overlap->heading == HEADING_ACROSS) return false;
    bool turns = train_reverses_at_rest(railway_train(railway, overlap->train));
    return (overlap->heading == HEADING_AGAINST) != turns;
}

static const Overlaps *rests_on(const Question *question, const Span *span) {
    PassingSearch *search = question->search;
    reservations_overlaps(question->railway, question->train, LAYER_RESTING, span,
                          &search->overlaps);
    search->work += 1 + search->overlaps.count;
    return &search->overlaps;
}

/* Whether a train on the span would meet one that faces it, or with `or_parked`, that stays. */
static bool is_barred(const Question *question, const Span *span, bool or_parked) {
    const Overlaps *rests = rests_on(question, span);
    ARRAY_EACH (const Overlap, rest, rests) {
        if (rests_opposed(question->railway, rest) ||
            (or_parked && !railway_train(question->railway, rest->train)->active))
            return true;
    }
    return false;
}

/* Keeping to the preferred side */

static bool comes_back_over(const Question *question, const Train *other) {
    Place against = {question->head.track, opposite(question->head.direction), question->head.at};
    Way onward = way_between(WAY(&other->route.path), other->traffic.booked_s, INFINITY);
    question->search->work += onward.count / 8;
    for (const Span *span = onward.items; span < onward.items + onward.count; span++) {
        double offset = span_offset_of(span, against);
        if (offset >= 0 && span->start_s + offset > other->traffic.booked_s) return true;
    }
    return false;
}

static bool is_turned_back_at(const Question *question, Stride stride, double sight, int *budget) {
    if (--*budget < 0) return false;
    const Overlaps *rests = rests_on(question, &stride.span);
    ARRAY_EACH (const Overlap, rest, rests) {
        if (comes_back_over(question, railway_train(question->railway, rest->train))) return true;
    }
    sight -= span_length(&stride.span);
    if (sight < 0) return false;
    ARRAY_EACH (const Leg, leg, stride_exits(question->network, &stride)) {
        if (is_turned_back_at(question, stride_along(leg), sight, budget)) return true;
    }
    return false;
}

/* The two ends of the berth */

typedef enum {
    LINE_OPEN,    /* it comes to a turnout */
    LINE_ENDS,    /* at a buffer */
    LINE_ONE_WAY, /* nobody can come the other way along it */
    LINE_BARRED,  /* by a train that faces this one, or it is too long to tell */
} Line;

/* Follows plain line from a stride, and sets `end` to the turnout that it comes to. */
static Line follow_line(const Question *question, Stride stride, bool ahead, Reach *end) {
    for (int i = 0; i < MOST_JOINS; i++) {
        const Track *track = network_track(question->network, stride.span.track);
        if (track->one_way && (stride.span.direction == FORWARD) == ahead) return LINE_ONE_WAY;
        if (ahead && is_barred(question, &stride.span, false)) return LINE_BARRED;
        question->search->work++;
        *end = (Reach){stride.junction, stride.side, end->distance + span_length(&stride.span)};
        if (!stride_carry_on(question->network, &stride))
            return stride_exits(question->network, &stride)->count > 0 ? LINE_OPEN : LINE_ENDS;
    }
    return LINE_BARRED;
}

static const Legs *exits_of(const Question *question, Reach reach) {
    return &network_junction(question->network, reach.junction)->sides[reach.side];
}

/* Lists the first turnout that way and those just past it. LINE_ONE_WAY if every way on is. */
static Line list_throat(const Question *question, Place from, bool ahead, Reaches *reaches) {
    Reach first = {0};
    reaches->count = 0;
    Line line = follow_line(question, stride_from(question->network, from), ahead, &first);
    if (line != LINE_OPEN) return line;
    ARRAY_PUSH(reaches, first);
    bool all_one_way = true;
    for (uint32_t i = 0; i < reaches->count; i++) {
        ARRAY_EACH (const Leg, leg, exits_of(question, reaches->items[i])) {
            Reach next = reaches->items[i];
            line = follow_line(question, stride_along(leg), ahead, &next);
            bool is_near = line == LINE_OPEN && next.distance < first.distance + THROAT_LENGTH &&
                           reaches->count < MOST_REACHES;
            if (is_near) ARRAY_PUSH(reaches, next);
            all_one_way &= is_near || line == LINE_ONE_WAY;
        }
    }
    return all_one_way ? LINE_ONE_WAY : LINE_OPEN;
}

/* The way round */

static void offer(PassingSearch *search, Reach reach) {
    ARRAY_PUSH(&search->bypass, reach);
    heap_push(&search->open, reach.distance, search->bypass.count - 1);
}

/* `reach.distance` is counted from the head, so it starts below zero. */
static bool rejoins(const PassingSearch *search, Reach reach, double slack) {
    ARRAY_EACH (const Reach, behind, &search->behind) {
        if (behind->junction == reach.junction && behind->side == reach.side &&
            reach.distance <= behind->distance + slack)
            return true;
    }
    return false;
}

static bool may_pass_over(const Question *question, const Span *span) {
    Place against = {question->head.track, opposite(question->head.direction), question->head.at};
    return rules_allow(question->rules, span) && span_offset_of(span, against) < 0 &&
           !is_barred(question, span, true);
}

static bool has_bypass(const Question *question) {
    PassingSearch *search = question->search;
    search->bypass.count = search->open.count = 0;
    table_clear(&search->seen);
    ARRAY_EACH (const Reach, reach, &search->ahead)
        offer(search, (Reach){reach->junction, !reach->side, -reach->distance});
    double behind = search->behind.items[0].distance;
    double slack = BYPASS_SLACK + (search->ahead.items[0].distance + behind) / 2;
    while (search->open.count > 0 && search->seen.count < MOST_BYPASS_NODES) {
        Reach reach = search->bypass.items[heap_pop(&search->open).value];
        if (reach.distance > behind + THROAT_LENGTH + slack) break;
        uint32_t *seen = table_slot(&search->seen, 2 * (uint64_t)reach.junction + reach.side);
        if (*seen != NO_ID) continue;
        *seen = 0;
        if (rejoins(search, reach, slack)) return true;
        ARRAY_EACH (const Leg, leg, exits_of(question, reach)) {
            Span span = stride_along(leg).span;
            if (!may_pass_over(question, &span)) continue;
            offer(search,
                  (Reach){leg->end_junction, leg->end_side, reach.distance + span_length(&span)});
        }
    }
    return false;
}

bool is_passing_place(PassingSearch *search, const Railway *railway, const Rules *rules,
                      TrainId train, Place head) {
    const Track *track = network_track(&railway->network, head.track);
    if (track->one_way) return true;
    Question question = {search, railway, &railway->network, rules, train, head};
    if (track->preferred == head.direction) {
        int budget = 2 * MOST_REACHES;
        Stride stride = stride_from(&railway->network, head);
        return !is_turned_back_at(&question, stride, TURN_BACK_SIGHT, &budget);
    }
    Line ahead = list_throat(&question, head, true, &search->ahead);
    if (ahead == LINE_ONE_WAY || ahead == LINE_BARRED) return ahead == LINE_ONE_WAY;
    Place back = {head.track, opposite(head.direction), head.at};
    Line behind = list_throat(&question, back, false, &search->behind);
    if (behind == LINE_ENDS) return true;
    return ahead == LINE_OPEN && search->behind.count > 0 && has_bypass(&question);
}

static bool leads_out(const Question *question, Stride stride, double sight, int *budget) {
    if (--*budget < 0 || !rules_allow(question->rules, &stride.span) ||
        is_barred(question, &stride.span, false))
        return false;
    sight -= span_length(&stride.span);
    const Legs *exits = stride_exits(question->network, &stride);
    if (sight < 0 || network_track(question->network, stride.span.track)->one_way) return true;
    ARRAY_EACH (const Leg, leg, exits) {
        if (leads_out(question, stride_along(leg), sight, budget)) return true;
    }
    return false;
}

bool has_way_out(PassingSearch *search, const Railway *railway, const Rules *rules, TrainId train,
                 Place head) {
    Question question = {search, railway, &railway->network, rules, train, head};
    int budget = MOST_BYPASS_NODES;
    return leads_out(&question, stride_from(&railway->network, head),
                     WAY_OUT_TRAINS * rules->consist->length, &budget);
}

bool is_shut_in(const Network *network, Place head, Place other) {
    Stride stride = stride_from(network, head);
    for (int i = 0; i < MOST_JOINS && stride_carry_on(network, &stride);) i++;
    if (stride_exits(network, &stride)->count > 0) return false;
    stride = stride_from(network, (Place){head.track, opposite(head.direction), head.at});
    other.direction = opposite(other.direction);
    for (int i = 0; i < MOST_JOINS; i++) {
        if (span_offset_of(&stride.span, other) >= 0) return true;
        if (!stride_carry_on(network, &stride)) break;
    }
    return false;
}

void passing_search_free(PassingSearch *search) {
    ARRAY_FREE(&search->ahead);
    ARRAY_FREE(&search->behind);
    ARRAY_FREE(&search->bypass);
    ARRAY_FREE(&search->overlaps);
    ARRAY_FREE(&search->open);
    table_free(&search->seen);
}
