#include "protocol/state/separator.h"

#include "protocol/json/digits.h"

/* Two coordinates smaller than this fit in a separator. */
#define LARGEST_IN_SEPARATOR 9e5

static bool is_shared(double start, double change) {
    return change == 0 && fabs(start) < LARGEST_IN_SEPARATOR;
}

void separator_make(Separator *separator, const Piece *piece) {
    Point start = piece->start.point;
    Axis first = AXIS_X, last = is_shared(start.z, piece->shape.grade) ? AXIS_Y : AXIS_Z;
    if (last == AXIS_Y && piece->curvature == 0) {
        if (fabs(piece->start_cos) == 1 && is_shared(start.y, piece->start_sin)) last = AXIS_X;
        if (fabs(piece->start_sin) == 1 && is_shared(start.x, piece->start_cos)) first = AXIS_Y;
    }
    char *end = separator->text;
    if (last < AXIS_Y) end = json_format_thousandths(json_format_raw(end, ","), start.y);
    if (last < AXIS_Z) end = json_format_thousandths(json_format_raw(end, ","), start.z);
    const char *next = end = json_format_raw(end, BETWEEN_POINTS);
    if (first > AXIS_X) end = json_format_raw(json_format_thousandths(end, start.x), ",");
    separator->first = first;
    separator->last = last;
    separator->length = (uint8_t)(end - separator->text);
    separator->lead = (uint8_t)(end - next);
}
