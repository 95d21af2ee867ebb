/* The weight, pull and resistance of a train, or of one car. */
#pragma once

#include "core/base/array.h"

typedef struct {
    double speed, newtons;
} ForcePoint;

typedef struct {
    double mass; /* kilograms; 0 for a train that simply has its `acceleration` */
    double rotating_factor;
    double resistance[3];    /* a + b v + c v^2, in newtons */
    ARRAY(ForcePoint) force; /* by strictly rising speed; a train's has at least one */
} Traction;

/* NULL gives a mass of 0. */
Traction traction_copy(const Traction *traction);
/* With those shares of its mass and resistance, and of its force. */
Traction traction_share(const Traction *whole, double of_mass, double of_force);
/* False, with no change to `sum`, if their curves have more than MAX_FORCE_POINTS speeds. */
bool traction_sum(const Traction *const *parts, uint32_t count, Traction *sum);

/* `rise` is the mean of height over distance under the train. `throttle` is from 0 to 1. */
double traction_acceleration(const Traction *traction, double speed, double rise, double throttle);
