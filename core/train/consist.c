#include "core/train/consist.h"

#include "core/base/memory.h"
#include "core/base/trig.h"

/* A curve of just 1.1 times the spacing is open, however the product is rounded. */
#define LEAST_DIAMETER_PER_SPACING (1.1 - 1e-12)

Car car_copy(const Car *car) {
    Car copy = *car;
    text_share(copy.meta);
    if (car->traction == NULL) return copy;
    copy.traction = memory_new(1, sizeof *copy.traction);
    *copy.traction = traction_copy(car->traction);
    return copy;
}

void cars_free(Cars *cars) {
    ARRAY_EACH (Car, car, cars) {
        text_release(car->meta);
        if (car->traction) ARRAY_FREE(&car->traction->force);
        free(car->traction);
    }
    ARRAY_FREE(cars);
}

Consist consist_make(const Car *cars, uint32_t count) {
    Consist consist = {0};
    ARRAY_RESERVE(&consist.cars, count);
    for (const Car *car = cars; car < cars + count; car++) {
        ARRAY_PUSH(&consist.cars, car_copy(car));
        consist.length += car->length;
        consist.tightest_radius =
            greater(consist.tightest_radius, LEAST_DIAMETER_PER_SPACING * car->bogie_spacing / 2);
    }
    return consist;
}

void consist_free(Consist *consist) {
    cars_free(&consist->cars);
}

uint32_t cars_force_points(const Car *cars, uint32_t count) {
    uint32_t points = 0;
    for (const Car *car = cars; car < cars + count; car++)
        points += car->traction ? car->traction->force.count : 0;
    return points;
}
