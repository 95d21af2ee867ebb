#include "protocol/state/bogies.h"

#include "protocol/json/digits.h"

/* Two coordinates smaller than this fit in a joint. */
#define LARGEST_IN_JOINT 9e5

static bool is_shared(double start, double change) {
    return change == 0 && fabs(start) < LARGEST_IN_JOINT;
}

void joint_make(Joint *joint, const Piece *piece) {
    Point start = piece->start.point;
    Axis first = AXIS_X, last = is_shared(start.z, piece->shape.grade) ? AXIS_Y : AXIS_Z;
    if (last == AXIS_Y && piece->curvature == 0) {
        if (fabs(piece->start_cos) == 1 && is_shared(start.y, piece->start_sin)) last = AXIS_X;
        if (fabs(piece->start_sin) == 1 && is_shared(start.x, piece->start_cos)) first = AXIS_Y;
    }
    char *end = joint->text;
    if (last < AXIS_Y) end = json_format_thousandths(json_format_raw(end, ","), start.y);
    if (last < AXIS_Z) end = json_format_thousandths(json_format_raw(end, ","), start.z);
    const char *next = end = json_format_raw(end, "],[");
    if (first > AXIS_X) end = json_format_raw(json_format_thousandths(end, start.x), ",");
    joint->first = first;
    joint->last = last;
    joint->length = (uint8_t)(end - joint->text);
    joint->lead = (uint8_t)(end - next);
}

/* Text that is written many times, of a size that the compiler keeps in registers. */
typedef struct {
    char __attribute__((vector_size(JOINT_BYTES / 2))) front, back;
    size_t length;
} Snippet;

ALWAYS_INLINE Snippet snippet_of(const char *text, size_t length) {
    Snippet snippet = {.length = length};
    memcpy(&snippet.front, text, sizeof snippet.front);
    memcpy(&snippet.back, text + sizeof snippet.front, sizeof snippet.back);
    return snippet;
}

ALWAYS_INLINE char *format_snippet(char *cursor, Snippet snippet) {
    memcpy(cursor, &snippet.front, sizeof snippet.front);
    memcpy(cursor + sizeof snippet.front, &snippet.back, sizeof snippet.back);
    return cursor + snippet.length;
}

/* As json_format_thousandths rounds. A negative comes out too small to be of use, or negative. */
ALWAYS_INLINE int64_t round_to_millimetres(double metres) {
    return (int64_t)(metres * 1000 + 0.5); /* NOLINT(bugprone-incorrect-roundings) */
}

/* The bogies that are left of a run along a grid line. Each is at `(head - behind) * along`. */
typedef struct {
    double head, along; /* `along` is 1 or -1 */
    const double *behind, *end;
    Snippet joint;
} GridRun;

/* The sign and thousands of a coordinate, which neighbouring bogies seldom differ in. */
typedef struct {
    char text[4];
    size_t length;
    int64_t metres;
    double outwards; /* 1 if the train is heading away from 0, else -1 */
} Prefix;

ALWAYS_INLINE Prefix prefix_of(const GridRun *run, double value, uint32_t millimetres) {
    uint32_t thousands = millimetres / 1000000;
    char text[2 * sizeof(Digits)] = "-";
    Prefix prefix = {.length = (size_t)(format_leading(text + (value < 0), thousands) - text),
                     .metres = 1000 * (int64_t)thousands,
                     .outwards = copysign(1, value) * run->along};
    memcpy(prefix.text, text, sizeof prefix.text);
    return prefix;
}

ALWAYS_INLINE char *format_prefixed(char *cursor, const Prefix *prefix, size_t metres,
                                    const Digits *decimals) {
    memcpy(cursor, prefix->text, sizeof prefix->text);
    return format_decimals(format_padded(cursor + prefix->length, metres), decimals);
}

/* Takes bogies for as long as they have the prefix. */
ALWAYS_INLINE char *format_same_thousands(char *cursor, GridRun *run, Prefix prefix) {
    for (; run->behind < run->end; run->behind++) {
        int64_t size = round_to_millimetres((run->head - *run->behind) * prefix.outwards);
        uint64_t rest = (uint64_t)(size - 1000 * prefix.metres);
        if (rest >= 1000000) break;
        size_t metres = (uint32_t)rest / 1000;
        cursor = format_prefixed(cursor, &prefix, metres, &decimal_digits[rest - 1000 * metres]);
        cursor = format_snippet(cursor, run->joint);
    }
    return cursor;
}

/* The same, for bogies that are whole metres apart. They have the decimals of the first, which is
 * that far from 0, so three digits are all that differ. */
ALWAYS_INLINE char *format_same_decimals(char *cursor, GridRun *run, Prefix prefix,
                                         uint32_t millimetres) {
    Digits decimals = decimal_digits[millimetres % 1000];
    int64_t step = -(int64_t)prefix.outwards;
    int64_t at_head = millimetres / 1000 - prefix.metres - step * (int64_t)*run->behind;
    for (; run->behind < run->end; run->behind++) {
        uint64_t metres = (uint64_t)(at_head + step * (int64_t)*run->behind);
        if (metres >= 1000) break;
        cursor = format_snippet(format_prefixed(cursor, &prefix, metres, &decimals), run->joint);
    }
    return cursor;
}

ALWAYS_INLINE char *format_on_grid_line(char *cursor, const BogieRun *bogies, const Joint *joint,
                                        bool whole_metres) {
    BogieLine line = bogie_run_line(bogies);
    GridRun run = {line.head.x * line.along.x + line.head.y * line.along.y,
                   line.along.x + line.along.y, bogies->behind, bogies->behind + bogies->count,
                   snippet_of(joint->text, joint->length)};
    while (run.behind < run.end) {
        double value = (run.head - *run.behind) * run.along;
        if (!(fabs(value) >= 1000 && fabs(value) < LARGEST_IN_JOINT)) {
            cursor = format_snippet(json_format_thousandths(cursor, value), run.joint);
            run.behind++;
            continue;
        }
        uint32_t millimetres = (uint32_t)round_to_millimetres(fabs(value));
        Prefix prefix = prefix_of(&run, value, millimetres);
        /* Close to half a millimetre, they might not all round the same way. */
        if (whole_metres && fabs(fabs(value) * 1000 - millimetres) < 0.499) {
            cursor = format_same_decimals(cursor, &run, prefix, millimetres);
        } else {
            cursor = format_same_thousands(cursor, &run, prefix);
        }
    }
    return cursor;
}

/* `line` is NULL on a curve. It is inlined for each case, so that z is worked out only if it
 * varies. */
ALWAYS_INLINE char *format_points(char *cursor, const BogieRun *run, const Joint *joint,
                                  const BogieLine *line, Axis last) {
    Snippet between = snippet_of(joint->text, joint->length);
    for (const double *behind = run->behind, *end = behind + run->count; behind < end; behind++) {
        Point point = line ? bogie_on_line(line, *behind) : bogie_on_curve(run, *behind);
        cursor = json_format_thousandths(cursor, point.x);
        cursor = json_format_thousandths(json_format_raw(cursor, ","), point.y);
        if (last == AXIS_Z) cursor = json_format_thousandths(json_format_raw(cursor, ","), point.z);
        cursor = format_snippet(cursor, between);
    }
    return cursor;
}

static char *format_off_grid(char *cursor, const BogieRun *run, const Joint *joint) {
    if (!bogie_run_is_straight(run)) return format_points(cursor, run, joint, NULL, joint->last);
    BogieLine line = bogie_run_line(run);
    if (joint->last == AXIS_Y) return format_points(cursor, run, joint, &line, AXIS_Y);
    return format_points(cursor, run, joint, &line, AXIS_Z);
}

char *format_bogie_run(char *cursor, const BogieRun *run, const Joint *joint, bool whole_metres) {
    if (joint->first != joint->last) return format_off_grid(cursor, run, joint) - strlen("],[");
    size_t lead = joint->lead;
    cursor = format_snippet(cursor, snippet_of(joint->text + joint->length - lead, lead));
    return format_on_grid_line(cursor, run, joint, whole_metres) - lead - strlen("],[");
}

char *format_bogies(char *cursor, const BogieRun *runs, uint32_t run_count) {
    for (const BogieRun *run = runs; run < runs + run_count; run++) {
        Joint joint;
        joint_make(&joint, run->piece);
        if (run > runs) cursor = json_format_raw(cursor, "],[");
        cursor = format_bogie_run(cursor, run, &joint, false);
    }
    return cursor;
}
