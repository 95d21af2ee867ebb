#include "core/base/trig.h"

#include <math.h>
#include <stdint.h>

/* Taylor series, long enough for the last bit within an eighth of a turn. The terms are paired so
 * that the processor can work on several at once. */
static SinCos small_sincos(double x) {
    double x2 = x * x, x4 = x2 * x2, x8 = x4 * x4;
    double sine = (-1.0 / 6 + x2 * (1.0 / 120)) + x4 * (-1.0 / 5040 + x2 * (1.0 / 362880)) +
                  x8 * ((-1.0 / 39916800 + x2 * (1.0 / 6227020800)) + x4 * (-1.0 / 1307674368000));
    double cosine =
        (1.0 / 24 + x2 * (-1.0 / 720)) + x4 * (1.0 / 40320 + x2 * (-1.0 / 3628800)) +
        x8 * ((1.0 / 479001600 + x2 * (-1.0 / 87178291200)) + x4 * (1.0 / 20922789888000));
    return (SinCos){x + x * x2 * sine, 1 - (x2 / 2 - x4 * cosine)};
}

/* A quarter turn is taken to be exactly PI / 2, so that right angles give exactly 0 and 1. */
SinCos trig_sincos(double angle) {
    if (fabs(angle) <= PI / 4) return small_sincos(angle);
    if (!(fabs(angle) < 1e9)) angle = trig_wrap(angle);
    int32_t quarters = (int32_t)(angle * (2 / PI) + (angle < 0 ? -0.5 : 0.5));
    SinCos rest = small_sincos(angle - quarters * (PI / 2));
    switch ((uint32_t)quarters % 4) {
    case 0: return rest;
    case 1: return (SinCos){rest.cos, 0 - rest.sin};
    case 2: return (SinCos){0 - rest.sin, -rest.cos};
    default: return (SinCos){-rest.cos, rest.sin};
    }
}

/* For a tangent in [0, 1]: the nearest eighth from a table, and the rest from a series. */
static double unit_atan(double tangent) {
    static const double atan_of_eighths[] = {0.0,
                                             0.12435499454676144,
                                             0.24497866312686414,
                                             0.35877067027057225,
                                             0.4636476090008061,
                                             0.5585993153435624,
                                             0.6435011087932844,
                                             0.7188299996216245,
                                             0.7853981633974483};
    int eighths = (int)(tangent * 8 + 0.5);
    double near = eighths / 8.0;
    double x = eighths == 0 ? tangent : (tangent - near) / (1 + tangent * near);
    double x2 = x * x, x4 = x2 * x2;
    double series = (-1.0 / 3 + x2 * (1.0 / 5)) +
                    x4 * ((-1.0 / 7 + x2 * (1.0 / 9)) + x4 * (-1.0 / 11 + x2 * (1.0 / 13)));
    return atan_of_eighths[eighths] + (x + x * x2 * series);
}

double trig_atan2(double y, double x) {
    double rise = fabs(y), run = fabs(x);
    double tangent = rise > run ? run / rise : rise / run;
    if (!(tangent <= 1)) return 0; /* the origin has no direction */
    double angle = rise > run ? PI / 2 - unit_atan(tangent) : unit_atan(tangent);
    if (x < 0) angle = PI - angle;
    return y < 0 ? -angle : angle;
}

double trig_asin(double sine) {
    sine = clamp(sine, -1, 1);
    return trig_atan2(sine, sqrt((1 - sine) * (1 + sine)));
}

double trig_wrap(double angle) {
    if (angle > 0 && angle < 2 * PI) return angle;
    double wrapped = angle - floor(angle / (2 * PI)) * (2 * PI);
    /* Rounding can leave a whole turn just outside, on either side. */
    return wrapped > 0 && wrapped < 2 * PI ? wrapped : 0;
}
