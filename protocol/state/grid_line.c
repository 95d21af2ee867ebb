/* One coordinate varies, mostly in its last digits, so only those are worked out for each bogie. */
#include "protocol/state/grid_line.h"

#include "protocol/json/digits.h"

/* A prefix has at most three digits. */
#define LARGEST_WITH_PREFIX 9e5

/* The bogies that are left of a run along a grid line. Each is at `(head - behind) * along`. */
typedef struct {
    double head, along; /* `along` is 1 or -1 */
    const double *behind, *end;
    Snippet separator;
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

/* Takes bogies for as long as they have the prefix. One beyond 0 is misrounded, but fails anyway.
 */
ALWAYS_INLINE char *format_same_thousands(char *cursor, GridRun *run, Prefix prefix) {
    for (; run->behind < run->end; run->behind++) {
        int64_t size = round_to_thousandths((run->head - *run->behind) * prefix.outwards);
        uint64_t rest = (uint64_t)(size - 1000 * prefix.metres);
        if (rest >= 1000000) break;
        size_t metres = (uint32_t)rest / 1000;
        cursor = format_prefixed(cursor, &prefix, metres, &decimal_digits[rest - 1000 * metres]);
        cursor = format_snippet(cursor, run->separator);
    }
    return cursor;
}

/* The same, for bogies that are whole metres apart. They all have the decimals of the first, which
 * is `millimetres` from 0, so three digits are all that differ. */
ALWAYS_INLINE char *format_same_decimals(char *cursor, GridRun *run, Prefix prefix,
                                         uint32_t millimetres) {
    Digits decimals = decimal_digits[millimetres % 1000];
    int64_t step = -(int64_t)prefix.outwards;
    int64_t at_head = millimetres / 1000 - prefix.metres - step * (int64_t)*run->behind;
    for (; run->behind < run->end; run->behind++) {
        uint64_t metres = (uint64_t)(at_head + step * (int64_t)*run->behind);
        if (metres >= 1000) break;
        cursor =
            format_snippet(format_prefixed(cursor, &prefix, metres, &decimals), run->separator);
    }
    return cursor;
}

char *format_on_grid_line(char *cursor, const BogieRun *bogies, const Separator *separator,
                          bool whole_metres) {
    BogieLine line = bogie_run_line(bogies);
    GridRun run = {line.head.x * line.along.x + line.head.y * line.along.y,
                   line.along.x + line.along.y, bogies->behind, bogies->behind + bogies->count,
                   snippet_of(separator->text, separator->length)};
    size_t lead = separator->lead;
    cursor = format_snippet(cursor, snippet_of(separator->text + separator->length - lead, lead));
    while (run.behind < run.end) {
        double value = (run.head - *run.behind) * run.along;
        if (!(fabs(value) >= 1000 && fabs(value) < LARGEST_WITH_PREFIX)) {
            cursor = format_snippet(json_format_thousandths(cursor, value), run.separator);
            run.behind++;
            continue;
        }
        uint32_t millimetres = (uint32_t)round_to_thousandths(fabs(value));
        Prefix prefix = prefix_of(&run, value, millimetres);
        /* Either takes at least this bogie. Close to half a millimetre, whole metres might not
         * all round the same way. */
        if (whole_metres && fabs(fabs(value) * 1000 - millimetres) < 0.499) {
            cursor = format_same_decimals(cursor, &run, prefix, millimetres);
        } else {
            cursor = format_same_thousands(cursor, &run, prefix);
        }
    }
    return cursor - lead - strlen(BETWEEN_POINTS);
}
