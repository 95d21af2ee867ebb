#include "protocol/state/bogies.h"

#include "protocol/json/digits.h"
#include "protocol/state/grid_line.h"

/* `line` is NULL on a curve. It is inlined for each case, so that z is worked out only if it
 * varies. */
ALWAYS_INLINE char *format_points(char *cursor, const BogieRun *run, const Separator *separator,
                                  const BogieLine *line, Axis last) {
    Snippet between = snippet_of(separator->text, separator->length);
    for (const double *behind = run->behind, *end = behind + run->count; behind < end; behind++) {
        Point point = line ? bogie_on_line(line, *behind) : bogie_on_curve(run, *behind);
        cursor = json_format_thousandths(cursor, point.x);
        cursor = json_format_thousandths(json_format_raw(cursor, ","), point.y);
        if (last == AXIS_Z) cursor = json_format_thousandths(json_format_raw(cursor, ","), point.z);
        cursor = format_snippet(cursor, between);
    }
    return cursor - strlen(BETWEEN_POINTS);
}

static char *format_off_grid(char *cursor, const BogieRun *run, const Separator *separator) {
    if (!bogie_run_is_straight(run))
        return format_points(cursor, run, separator, NULL, separator->last);
    BogieLine line = bogie_run_line(run);
    if (separator->last == AXIS_Y) return format_points(cursor, run, separator, &line, AXIS_Y);
    return format_points(cursor, run, separator, &line, AXIS_Z);
}

char *format_bogie_run(char *cursor, const BogieRun *run, const Separator *separator,
                       bool whole_metres) {
    if (separator_is_on_grid_line(separator))
        return format_on_grid_line(cursor, run, separator, whole_metres);
    return format_off_grid(cursor, run, separator);
}

char *format_bogies(char *cursor, const BogieRun *runs, uint32_t run_count) {
    for (const BogieRun *run = runs; run < runs + run_count; run++) {
        Separator separator;
        separator_make(&separator, run->piece);
        if (run > runs) cursor = json_format_raw(cursor, BETWEEN_POINTS);
        cursor = format_bogie_run(cursor, run, &separator, false);
    }
    return cursor;
}
