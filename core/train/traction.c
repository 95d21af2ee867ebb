#include "core/train/traction.h"

#include "core/base/limits.h"
#include "core/base/trig.h"

#define GRAVITY 9.80665

Traction traction_copy(const Traction *traction) {
    if (traction == NULL) return (Traction){0};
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

double traction_acceleration(const Traction *traction, double speed, double rise, double throttle) {
    const double *drag = traction->resistance;
    double resistance = drag[0] + (drag[1] + drag[2] * speed) * speed;
    double net =
        throttle * force_at(traction, speed) - resistance - traction->mass * GRAVITY * rise;
    return net / (traction->mass * traction->rotating_factor);
}

Traction traction_share(const Traction *whole, double of_mass, double of_force) {
    Traction share = {.mass = greater(whole->mass * of_mass, MIN_MASS),
                      .rotating_factor = whole->rotating_factor};
    for (int i = 0; i < 3; i++) share.resistance[i] = whole->resistance[i] * of_mass;
    for (uint32_t i = 0; of_force > 0 && i < whole->force.count; i++) {
        ForcePoint point = whole->force.items[i];
        ARRAY_PUSH(&share.force, (ForcePoint){point.speed, point.newtons * of_force});
    }
    return share;
}

static int compare_speeds(const void *left, const void *right) {
    const ForcePoint *a = left, *b = right;
    return (a->speed > b->speed) - (a->speed < b->speed);
}

/* The sum bends wherever any of the curves does. */
static void list_bends(const Traction *const *parts, uint32_t count, Traction *sum) {
    for (uint32_t i = 0; i < count; i++) {
        ARRAY_EACH (const ForcePoint, point, &parts[i]->force)
            ARRAY_PUSH(&sum->force, (ForcePoint){point->speed, 0});
    }
    if (sum->force.count == 0) ARRAY_PUSH(&sum->force, (ForcePoint){0, 0});
    ARRAY_SORT(&sum->force, compare_speeds);
    uint32_t kept = 1;
    ARRAY_EACH (const ForcePoint, point, &sum->force) {
        if (point->speed > sum->force.items[kept - 1].speed) sum->force.items[kept++] = *point;
    }
    sum->force.count = kept;
}

static void add_part(Traction *sum, const Traction *part) {
    double mass = sum->mass + part->mass;
    sum->rotating_factor += (part->rotating_factor - sum->rotating_factor) * (part->mass / mass);
    sum->mass = lesser(mass, MAX_MASS);
    for (int i = 0; i < 3; i++)
        sum->resistance[i] = lesser(sum->resistance[i] + part->resistance[i], MAX_FORCE);
    if (part->force.count == 0) return;
    ARRAY_EACH (ForcePoint, point, &sum->force)
        point->newtons = lesser(point->newtons + force_at(part, point->speed), MAX_FORCE);
}

bool traction_sum(const Traction *const *parts, uint32_t count, Traction *sum) {
    Traction total = {.rotating_factor = 1};
    list_bends(parts, count, &total);
    bool fits = total.force.count <= MAX_FORCE_POINTS;
    for (uint32_t i = 0; fits && i < count; i++) add_part(&total, parts[i]);
    if (fits) *sum = traction_copy(&total);
    ARRAY_FREE(&total.force);
    return fits;
}
