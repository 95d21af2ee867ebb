#include "core/train/consist.h"

#include "core/base/trig.h"

#define GRAVITY 9.80665
/* A curve of just 1.1 times the spacing is open, however the product is rounded. */
#define LEAST_DIAMETER_PER_SPACING (1.1 - 1e-12)

Consist consist_make(const Car *cars, uint32_t count) {
    Consist consist = {0};
    ARRAY_RESERVE(&consist.cars, count);
    for (const Car *car = cars; car < cars + count; car++) {
        ARRAY_PUSH(&consist.cars, *car);
        text_share(car->meta);
        consist.length += car->length;
        consist.tightest_radius =
            greater(consist.tightest_radius, LEAST_DIAMETER_PER_SPACING * car->bogie_spacing / 2);
    }
    return consist;
}

void consist_free(Consist *consist) {
    ARRAY_EACH (Car, car, &consist->cars) text_release(car->meta);
    ARRAY_FREE(&consist->cars);
}

Traction traction_copy(const Traction *traction) {
    if (traction == NULL || traction->mass == 0) return (Traction){0};
    Traction copy = *traction;
    memset(&copy.force, 0, sizeof copy.force);
    ARRAY_EACH (const ForcePoint, point, &traction->force) ARRAY_PUSH(&copy.force, *point);
    return copy;
}

static double force_at(const Traction *traction, double speed) {
    const ForcePoint *low = traction->force.items, *high = &ARRAY_LAST(&traction->force);
    if (speed <= low->speed) return low->newtons;
    if (speed >= high->speed) return high->newtons;
    while (high - low > 1) {
        const ForcePoint *middle = low + (high - low) / 2;
        *(middle->speed <= speed ? &low : &high) = middle;
    }
    double share = (speed - low->speed) / (high->speed - low->speed);
    return low->newtons + share * (high->newtons - low->newtons);
}

double traction_acceleration(const Traction *traction, double speed, double rise) {
    const double *drag = traction->resistance;
    double resistance = drag[0] + (drag[1] + drag[2] * speed) * speed;
    double net = force_at(traction, speed) - resistance - traction->mass * GRAVITY * rise;
    return net / (traction->mass * traction->rotating_factor);
}
