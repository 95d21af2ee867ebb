/* A course is a way under construction. It begins with a train's body, and grows at the head. */
#pragma once

#include "core/route/landmarks.h"
#include "core/train/train.h"

/* What routing needs to know of a train. */
typedef struct {
    const Network *network;
    const Landmarks *landmarks; /* may be NULL */
    const Consist *consist;
    bool can_reverse;
    double reversal_cost;
    double rate[2]; /* the cost of a metre, by whether the train is reversed */
    /* The extra cost of a stretch that is best avoided. May be NULL. */
    double (*toll)(void *context, Way way, double from_s, double to_s);
    void *toll_context;
} Rules;

static inline double rules_toll(const Rules *rules, Way way, double from_s, double to_s) {
    return rules->toll ? rules->toll(rules->toll_context, way, from_s, to_s) : 0;
}

static inline double rules_span_toll(const Rules *rules, const Span *span) {
    return rules_toll(rules, (Way){span, 1}, span->start_s, span_end_s(span));
}

typedef struct {
    Spans spans;
    Cues cues;
    bool reversed; /* at its end */
    /* The head's latest distance at which the train's length is known, and that length. */
    double measured_s, measured_length;
} Course;

/* Starts afresh with a train whose body lies on `way` behind `head_s`. */
void course_begin(Course *course, Way way, double head_s, double length, bool reversed);
void course_copy(Course *copy, const Course *course);
void course_free(Course *course);

static inline double course_end_s(const Course *course) {
    return way_end_s(WAY(&course->spans));
}

static inline Place course_end(const Course *course) {
    return span_end(&ARRAY_LAST(&course->spans));
}

/* Head to tail, with the head at the end of the course. */
double course_length(Course *course, const Rules *rules);
/* Whether one-way track lets the train move on from the end of the course, or move back. */
bool course_may_move(Course *course, const Rules *rules, bool going_back);
/* Reverses the train where the course ends. */
void course_reverse(Course *course, const Rules *rules);

/* How far past a turnout's point a tail runs before the train reverses. */
#define TURN_MARGIN 0.25

/* Runs on until the tail is past the turnout at `turnout_s`, by whichever way has room, reverses,
 * and comes back to the turnout. False, with no change, if there is no room. Adds to `*nodes`. */
bool course_turn(Course *course, const Rules *rules, double turnout_s, uint64_t *nodes);

typedef struct {
    SpansMark spans;
    uint32_t cue_count;
    bool reversed;
    double measured_s, measured_length;
} CourseMark;

CourseMark course_mark(const Course *course);
void course_rewind(Course *course, CourseMark mark);

/* The cost of a stretch that the train enters `reversed` or not. */
double route_cost(const Rules *rules, Way way, const Cues *cues, double from_s, double to_s,
                  bool reversed);
