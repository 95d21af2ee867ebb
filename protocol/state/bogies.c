/* On level track the bogies of a run all have the same z, and along a grid line the same x or y.
 * What they share is formatted once, into the text that joins one point to the next. Everything is
 * inlined for each case, so that its loop works out only the coordinates that vary. */
#include "protocol/state/bogies.h"

#include "protocol/json/digits.h"

typedef enum { AXIS_X, AXIS_Y, AXIS_Z } Axis;

enum { JOINT_BYTES = 32 };
/* Two coordinates smaller than this fit in a joint, with the thousands of a third. */
#define LARGEST_IN_JOINT 9e5

/* From the last coordinate that varies in one point to the first in the next. */
typedef struct {
    char text[JOINT_BYTES + JSON_NUMBER_BYTES];
    size_t length;
    size_t lead; /* how much of that belongs to the next point */
} Joint;

ALWAYS_INLINE void make_joint(Joint *joint, Point shared, Axis first, Axis last) {
    char *end = joint->text;
    if (last < AXIS_Y) end = json_format_thousandths(json_format_raw(end, ","), shared.y);
    if (last < AXIS_Z) end = json_format_thousandths(json_format_raw(end, ","), shared.z);
    const char *next = end = json_format_raw(end, "],[");
    if (first > AXIS_X) end = json_format_raw(json_format_thousandths(end, shared.x), ",");
    joint->length = (size_t)(end - joint->text);
    joint->lead = (size_t)(end - next);
}

ALWAYS_INLINE char *format_joint(char *cursor, const char *text, size_t length) {
    return (char *)memcpy(cursor, text, JOINT_BYTES) + length;
}

/* The first that varies is never z. */
ALWAYS_INLINE double plan_coordinate(Point point, Axis axis) {
    return axis == AXIS_X ? point.x : point.y;
}

ALWAYS_INLINE char *format_prefix(char *cursor, double value, uint32_t thousands) {
    return format_leading(value < 0 ? json_format_raw(cursor, "-") : cursor, thousands);
}

/* Where one coordinate varies, its sign and thousands seldom do. That prefix goes on the end of the
 * joint, which leaves six digits to write. Takes bogies from the front of the run for as long as
 * they have it. The cursor starts and ends just after a joint, with no prefix. */
ALWAYS_INLINE char *format_same_thousands(char *cursor, BogieRun *run, const BogieLine *line,
                                          Axis axis, Joint *joint) {
    double value = plan_coordinate(bogie_on_line(line, run->first), axis);
    if (!(fabs(value) >= 1000 && fabs(value) < LARGEST_IN_JOINT)) return cursor;
    uint32_t thousands = (uint32_t)fabs(value) / 1000;
    char *start = cursor, text[JOINT_BYTES];
    cursor = format_prefix(cursor, value, thousands);
    format_prefix(joint->text + joint->length, value, thousands);
    memcpy(text, joint->text, JOINT_BYTES);
    size_t prefix = (size_t)(cursor - start), length = joint->length + prefix;
    for (double scale = copysign(1000, value);; run->first += run->step) {
        value = plan_coordinate(bogie_on_line(line, run->first), axis);
        /* NOLINTNEXTLINE(bugprone-incorrect-roundings): a negative is out of range anyway */
        uint64_t rest = (uint64_t)((int64_t)(value * scale + 0.5) - (int64_t)thousands * 1000000);
        if (rest >= 1000000) break;
        size_t whole = (uint32_t)rest / 1000;
        cursor = format_decimals(format_padded(cursor, whole), rest - 1000 * whole);
        cursor = format_joint(cursor, text, length);
        if (--run->count == 0) break;
    }
    return cursor - prefix;
}

/* The coordinates from `first` to `last` vary. `line` is NULL on a curve. Each point is followed by
 * the next one's bracket. */
ALWAYS_INLINE char *format_run(char *cursor, BogieRun run, const BogieLine *line, Axis first,
                               Axis last) {
    Joint joint;
    make_joint(&joint, line ? line->head : run.piece->start.point, first, last);
    if (first > AXIS_X)
        cursor = format_joint(cursor, joint.text + joint.length - joint.lead, joint.lead);
    if (first == last) cursor = format_same_thousands(cursor, &run, line, first, &joint);
    for (ptrdiff_t i = 0; i < run.count; i++) {
        const Bogie *bogie = run.first + i * run.step;
        Point point = line ? bogie_on_line(line, bogie) : bogie_on_curve(&run, bogie);
        cursor = json_format_thousandths(cursor, plan_coordinate(point, first));
        if (first < AXIS_Y && last >= AXIS_Y)
            cursor = json_format_thousandths(json_format_raw(cursor, ","), point.y);
        if (last == AXIS_Z) cursor = json_format_thousandths(json_format_raw(cursor, ","), point.z);
        cursor = format_joint(cursor, joint.text, joint.length);
    }
    return cursor - joint.lead;
}

static bool is_level(const Piece *piece) {
    return piece->shape.grade == 0 && fabs(piece->start.point.z) < LARGEST_IN_JOINT;
}

static char *format_curve(char *cursor, const BogieRun *run) {
    if (is_level(run->piece)) return format_run(cursor, *run, NULL, AXIS_X, AXIS_Y);
    return format_run(cursor, *run, NULL, AXIS_X, AXIS_Z);
}

static char *format_straight(char *cursor, const BogieRun *run) {
    BogieLine line = bogie_run_line(run);
    if (!is_level(run->piece)) return format_run(cursor, *run, &line, AXIS_X, AXIS_Z);
    if (line.along.y == 0 && fabs(line.head.y) < LARGEST_IN_JOINT)
        return format_run(cursor, *run, &line, AXIS_X, AXIS_X);
    if (line.along.x == 0 && fabs(line.head.x) < LARGEST_IN_JOINT)
        return format_run(cursor, *run, &line, AXIS_Y, AXIS_Y);
    return format_run(cursor, *run, &line, AXIS_X, AXIS_Y);
}

char *format_bogies(char *cursor, const BogieRun *runs, uint32_t run_count) {
    cursor = json_format_raw(cursor, "[[");
    for (const BogieRun *run = runs; run < runs + run_count; run++)
        cursor =
            bogie_run_is_straight(run) ? format_straight(cursor, run) : format_curve(cursor, run);
    return json_format_raw(cursor - strlen(",["), "]");
}
