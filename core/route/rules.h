/* Which track one train may use, and what that costs it. Costs are in metres, and no span costs
 * less than its length, so any lower bound on distance is one on cost. */
#pragma once

#include "core/guests.h"
#include "core/route/landmarks.h"
#include "core/train/train.h"

enum { MAX_TRACKS_RUN_OFF = 16 };

/* Where a train may halt for an order to couple, facing its partner. */
typedef struct {
    uint32_t order;
    Place place;
} Meeting;

typedef ARRAY(Meeting) Meetings;

typedef struct {
    const Network *network;
    const Landmarks *landmarks; /* may be NULL */
    const Consist *consist;
    const Traction *traction;
    const Text *train_class;
    const Text *owner; /* NULL unless access is by owner and the train has one */
    const GuestLists *guests;
    double max_speed, lateral_acceleration;
    bool can_reverse;
    bool by_time; /* a slow metre costs more */
    double reversal_cost, wrong_way_penalty;
    double rate[2]; /* the cost of a plain metre, by whether the train is reversed */
    /* Tracks that are closed to it, but that it is on or cannot stop short of. */
    TrackId runs_off[MAX_TRACKS_RUN_OFF];
    uint32_t runs_off_count;
    const IdList *full_stops; /* ascending; it may not halt at these. May be NULL. */
    const Meetings *meetings; /* may be NULL */
    unsigned waived; /* a bit for each Cause that is ignored, to find out what is in the way */
                     /* The extra cost of a stretch that is best avoided. May be NULL. */
    double (*toll)(void *context, Way way, double from_s, double to_s);
    void *toll_context;
} Rules;

/* The rules that follow from the train alone, by distance and with no penalties. */
Rules rules_of_stock(const Network *network, const Stock *stock);

/* CAUSE_CLASS or CAUSE_ACCESS if the whole track is closed to the train, else CAUSE_NONE. */
Cause rules_closure(const Rules *rules, TrackId id);

static inline bool rules_close_track(const Rules *rules, TrackId id) {
    return rules_closure(rules, id) != CAUSE_NONE;
}

/* Lets the train run off any track in that stretch that is closed to it. */
void rules_let_run_off(Rules *rules, Way way, double from_s, double to_s);
/* Whether the track is open to the train only so that it can leave. */
bool rules_run_off(const Rules *rules, TrackId id);

static inline bool rules_waive(const Rules *rules, Cause cause) {
    return rules->waived >> cause & 1;
}

/* What keeps the train off the span, or CAUSE_NONE. */
Cause rules_obstacle(const Rules *rules, const Span *span);

static inline bool rules_allow(const Rules *rules, const Span *span) {
    return rules_obstacle(rules, span) == CAUSE_NONE;
}

/* How far the train may run along the span. */
double rules_open_length(const Rules *rules, const Span *span);
/* Whether one-way track lets a train that lies on the stretch move on, or move back. */
bool rules_allow_moving(const Rules *rules, Way way, double from_s, double to_s, bool going_back);
/* Whether it may run out over the span and come back, as it does to reverse at a turnout. */
bool rules_allow_both_ways(const Rules *rules, const Span *span);

/* The mean speed that the train can hold over the span, for limits, curves and grades. Above 0. */
double span_speed(const Rules *rules, const Span *span);

/* Without tolls. The cost of a span is the sum of the costs of its parts. */
double rules_span_cost(const Rules *rules, const Span *span, bool reversed);
double rules_way_cost(const Rules *rules, Way way, double from_s, double to_s, bool reversed);

static inline double rules_toll(const Rules *rules, Way way, double from_s, double to_s) {
    return rules->toll ? rules->toll(rules->toll_context, way, from_s, to_s) : 0;
}

static inline double rules_span_toll(const Rules *rules, const Span *span) {
    return rules_toll(rules, (Way){span, 1}, span->start_s, span_end_s(span));
}

/* With tolls and reversals, for a stretch that the train enters `reversed` or not. */
double route_cost(const Rules *rules, Way way, const Cues *cues, double from_s, double to_s,
                  bool reversed);
