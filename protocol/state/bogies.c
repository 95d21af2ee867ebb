#include "protocol/state/bogies.h"

#include "protocol/json/digits.h"
#include "protocol/state/grid_line.h"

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
    return cursor - strlen("],[");
}

static char *format_off_grid(char *cursor, const BogieRun *run, const Joint *joint) {
    if (!bogie_run_is_straight(run)) return format_points(cursor, run, joint, NULL, joint->last);
    BogieLine line = bogie_run_line(run);
    if (joint->last == AXIS_Y) return format_points(cursor, run, joint, &line, AXIS_Y);
    return format_points(cursor, run, joint, &line, AXIS_Z);
}

char *format_bogie_run(char *cursor, const BogieRun *run, const Joint *joint, bool whole_metres) {
    if (joint_is_on_grid_line(joint)) return format_on_grid_line(cursor, run, joint, whole_metres);
    return format_off_grid(cursor, run, joint);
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
