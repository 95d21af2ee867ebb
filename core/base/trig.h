/* Trigonometry from + - * / and sqrt alone. The C library picks its routines by processor, and
 * they disagree in the last bit, which would break exact replay. Angles are radians. */
#pragma once

#define PI 3.14159265358979323846

typedef struct {
    double sin, cos;
} SinCos;

SinCos trig_sincos(double angle);
double trig_atan2(double y, double x);
/* Clamps its argument to [-1, 1]. */
double trig_asin(double sine);
/* The same direction, in [0, 2 pi). */
double trig_wrap(double angle);

static inline double radians(double angle_deg) {
    return angle_deg * (PI / 180);
}

static inline double degrees(double angle) {
    return angle * (180 / PI);
}

/* Unlike fmin and fmax these inline, and pick the same zero on every machine. */
static inline double lesser(double a, double b) {
    return a < b ? a : b;
}

static inline double greater(double a, double b) {
    return a > b ? a : b;
}

static inline double clamp(double value, double low, double high) {
    return lesser(greater(value, low), high);
}
