/* What a train is made of and what it can do. */
#pragma once

#include "core/base/array.h"
#include "core/base/text.h"

#include <stdbool.h>

typedef struct {
    double length, bogie_spacing;
    bool engine;
    Text *meta;
} Car;

typedef ARRAY(Car) Cars;

typedef struct {
    double max_speed, acceleration, braking;
    bool can_reverse;
} Performance;

#define DEFAULT_PERFORMANCE ((Performance){30, 1, 1, true})

typedef struct {
    double speed, newtons;
} ForcePoint;

typedef struct {
    double mass; /* kilograms; 0 for a train that simply has its `acceleration` */
    double rotating_factor;
    double resistance[3];    /* a + b v + c v^2, in newtons */
    ARRAY(ForcePoint) force; /* at least one, by strictly rising speed */
} Traction;

/* No curve that is open to a train stretches it by more. */
#define MOST_STRETCH 1.3

typedef struct {
    Cars cars; /* in the order built */
    double length;
    double tightest_radius; /* curves below this are closed to it */
} Consist;

/* Copies the cars, sharing their texts. */
Consist consist_make(const Car *cars, uint32_t count);
void consist_free(Consist *consist);

/* The car `index` places behind the head. */
static inline const Car *consist_car(const Consist *consist, bool reversed, uint32_t index) {
    return &consist->cars.items[reversed ? consist->cars.count - 1 - index : index];
}

Traction traction_copy(const Traction *traction);
/* `rise` is the mean of height over distance under the train. */
double traction_acceleration(const Traction *traction, double speed, double rise);
