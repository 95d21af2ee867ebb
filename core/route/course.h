/* A course is a way under construction. It begins with a train's body, and grows at the head. */
#pragma once

#include "core/route/rules.h"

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

/* What it costs to place every bogie once, in nodes of a search. */
static inline uint32_t nodes_to_place(const Rules *rules) {
    return 1 + rules->consist->cars.count / 8;
}

/* Head to tail, with the head at the end of the course. */
double course_length(Course *course, const Rules *rules);
/* Whether one-way track lets the train move on from the end of the course, or move back. */
bool course_may_move(Course *course, const Rules *rules, bool going_back);
/* Reverses the train where the course ends. */
void course_reverse(Course *course, const Rules *rules);

/* How far past a turnout's point a tail runs before the train reverses. */
#define SET_BACK_MARGIN 0.25

/* Runs on until the tail is past the turnout at `turnout_s`, by whichever way has room, reverses,
 * and comes back to the turnout. False, with no change, if there is no room. Adds to `*nodes`. */
bool course_set_back(Course *course, const Rules *rules, double turnout_s, uint64_t *nodes);
/* Whether course_set_back would find room for a train that left the junction by that side. */
bool has_room_to_reverse(Course *scratch, const Rules *rules, JunctionId junction, uint8_t side,
                         uint64_t *nodes);

typedef struct {
    SpansMark spans;
    uint32_t cue_count;
    bool reversed;
    double measured_s, measured_length;
} CourseMark;

CourseMark course_mark(const Course *course);
void course_rewind(Course *course, CourseMark mark);
