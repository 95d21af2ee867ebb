#include "core/route/course.h"

#include "core/track/walk.h"
#include "core/train/bogies.h"

/* A search for room may look at this many strides, and place the train this many times. */
#define MAX_ROOM_STRIDES 2048
#define MAX_ROOM_PLACINGS 64

void course_begin(Course *course, Way way, double head_s, double length, bool reversed) {
    course->spans.count = course->cues.count = 0;
    spans_append_way(&course->spans, way, head_s - length, head_s);
    course->reversed = reversed;
    course->measured_s = head_s;
    course->measured_length = length;
}

void course_copy(Course *copy, const Course *course) {
    copy->spans.count = copy->cues.count = 0;
    ARRAY_EACH (const Span, span, &course->spans) ARRAY_PUSH(&copy->spans, *span);
    ARRAY_EACH (const Cue, cue, &course->cues) ARRAY_PUSH(&copy->cues, *cue);
    course_rewind(copy, course_mark(course));
}

void course_free(Course *course) {
    ARRAY_FREE(&course->spans);
    ARRAY_FREE(&course->cues);
}

CourseMark course_mark(const Course *course) {
    return (CourseMark){spans_mark(&course->spans), course->cues.count, course->reversed,
                        course->measured_s, course->measured_length};
}

void course_rewind(Course *course, CourseMark mark) {
    spans_rewind(&course->spans, mark.spans);
    course->cues.count = mark.cue_count;
    course->reversed = mark.reversed;
    course->measured_s = mark.measured_s;
    course->measured_length = mark.measured_length;
}

static double length_at(const Course *course, const Rules *rules, double head_s) {
    Posture posture = {rules->consist, course->reversed, WAY(&course->spans), head_s};
    return posture_length(&posture, rules->network);
}

double course_length(Course *course, const Rules *rules) {
    double end_s = course_end_s(course);
    if (fabs(end_s - course->measured_s) > SAME_PLACE) {
        course->measured_s = end_s;
        course->measured_length = length_at(course, rules, end_s);
    }
    return course->measured_length;
}

bool course_may_move(Course *course, const Rules *rules, bool going_back) {
    double end_s = course_end_s(course), tail_s = end_s - course_length(course, rules);
    return rules_allow_moving(rules, WAY(&course->spans), tail_s, end_s, going_back);
}

/* The head is to come back `distance` along the course, the first part of it in one jump. */
static void double_back(Course *course, const Rules *rules, double distance) {
    double end_s = course_end_s(course), length = course_length(course, rules);
    ARRAY_PUSH(&course->cues,
               (Cue){.s = end_s, .kind = CUE_REVERSE, .stop = NO_ID, .retrace = length});
    spans_append_retrace(&course->spans, distance);
    course->reversed = !course->reversed;
    course->measured_s = end_s + length;
}

void course_reverse(Course *course, const Rules *rules) {
    double_back(course, rules, course_length(course, rules));
}

typedef struct {
    Course *course;
    const Rules *rules;
    double turnout_s, head_s;
    bool toll_free;
    uint32_t nodes, strides;
} RoomSearch;

/* Cuts the course where the tail is just past the turnout, if it is long enough for that. */
static bool settle_past_turnout(RoomSearch *room) {
    double end_s = course_end_s(room->course), length = room->rules->consist->length;
    if (end_s - room->turnout_s < length - SAME_PLACE) return false;
    double head_s = end_s;
    for (int i = 0; i < 8; i++) {
        head_s = clamp(room->turnout_s + SET_BACK_MARGIN + length, room->head_s, end_s);
        double guess = length;
        length = length_at(room->course, room->rules, head_s);
        room->nodes += nodes_to_place(room->rules);
        if (fabs(length - guess) < SET_BACK_MARGIN / 4) break;
    }
    if (head_s - length < room->turnout_s - SAME_PLACE / 4) return false;
    spans_truncate(&room->course->spans, head_s);
    return true;
}

static bool room_is_usable(const RoomSearch *room, double from_s) {
    const Rules *rules = room->rules;
    Way way = WAY(&room->course->spans);
    Span added = span_clip(&way.items[way.count - 1], from_s, INFINITY);
    if (span_length(&added) < SAME_PLACE) return true;
    return rules_allow_both_ways(rules, &added) &&
           !(room->toll_free && rules_span_toll(rules, &added) > 0);
}

static bool find_room(RoomSearch *room, Stride stride) {
    uint32_t most = MAX_ROOM_STRIDES + MAX_ROOM_PLACINGS * nodes_to_place(room->rules);
    if (++room->strides > MAX_ROOM_STRIDES || ++room->nodes > most) return false;
    Spans *spans = &room->course->spans;
    SpansMark mark = spans_mark(spans);
    double from_s = course_end_s(room->course);
    spans_append(spans, stride.span);
    bool settled = settle_past_turnout(room);
    if (room_is_usable(room, from_s)) {
        if (settled) return true;
        ARRAY_EACH (const Leg, leg, stride_exits(room->rules->network, &stride)) {
            if (find_room(room, stride_along(leg))) return true;
        }
    }
    spans_rewind(spans, mark);
    return false;
}

/* A way back may lack a sliver. Over many set-backs at one turnout, those would add up to a gap. */
static void reach_junction(Course *course, const Network *network) {
    Span rest = stride_from(network, course_end(course)).span;
    if (span_length(&rest) > SAME_PLACE / 4 && span_length(&rest) < 4 * SAME_PLACE)
        ARRAY_LAST(&course->spans).to = rest.to;
}

bool course_set_back(Course *course, const Rules *rules, double turnout_s, uint64_t *nodes) {
    double head_s = course_end_s(course);
    if (!rules_allow_moving(rules, WAY(&course->spans), turnout_s, head_s, true)) return false;
    Stride first = stride_from(rules->network, course_end(course));
    RoomSearch room = {course, rules, turnout_s, head_s, rules->toll != NULL, 0, 0};
    bool found = find_room(&room, first);
    if (!found && room.toll_free) {
        *nodes += room.nodes;
        room = (RoomSearch){course, rules, turnout_s, head_s, false, 0, 0};
        found = find_room(&room, first);
    }
    *nodes += room.nodes;
    if (!found) return false;
    double_back(course, rules, course_end_s(course) - turnout_s);
    reach_junction(course, rules->network);
    return true;
}

bool has_room_to_reverse(Course *scratch, const Rules *rules, JunctionId junction, uint8_t side,
                         uint64_t *nodes) {
    RoomSearch room = {.course = scratch, .rules = rules};
    bool found = false;
    ARRAY_EACH (const Leg, leg, &network_junction(rules->network, junction)->sides[side]) {
        course_begin(scratch, (Way){NULL, 0}, -INFINITY, 0, false);
        spans_append(&scratch->spans, (Span){leg->track, leg->direction, leg->at, leg->at, 0});
        found = found || find_room(&room, stride_along(leg));
    }
    *nodes += room.nodes;
    return found;
}
