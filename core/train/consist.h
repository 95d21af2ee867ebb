/* What a train is made of and what it can do. */
#pragma once

#include "core/base/array.h"
#include "core/base/text.h"
#include "core/train/traction.h"

#include <stdbool.h>

typedef struct {
    double length, bogie_spacing;
    bool engine;
    bool flipped; /* its nose points to the back of the list */
    Text *meta;
    Traction *traction; /* its own share; may be NULL, or lack a mass or a force */
} Car;

typedef ARRAY(Car) Cars;

typedef struct {
    double max_speed, acceleration, braking;
    bool can_reverse;
} Performance;

#define DEFAULT_PERFORMANCE ((Performance){30, 1, 1, true})

/* No curve that is open to a train stretches it by more. */
#define MOST_STRETCH 1.3

typedef struct {
    Cars cars; /* in the order built */
    double length;
    double tightest_radius; /* curves below this are closed to it */
} Consist;

/* The copy shares only its text. */
Car car_copy(const Car *car);
void cars_free(Cars *cars);

/* Copies the cars. */
Consist consist_make(const Car *cars, uint32_t count);
void consist_free(Consist *consist);

/* The car `index` places behind the head. */
static inline const Car *consist_car(const Consist *consist, bool reversed, uint32_t index) {
    return &consist->cars.items[reversed ? consist->cars.count - 1 - index : index];
}

/* Of all its cars' own force curves. */
uint32_t cars_force_points(const Car *cars, uint32_t count);
