#include "core/train/stock.h"

#include "core/base/assert.h"
#include "core/base/limits.h"
#include "core/base/trig.h"

Stock stock_copy(const Stock *stock) {
    Stock copy = *stock;
    text_share(copy.train_class);
    copy.traction = traction_copy(&stock->traction);
    copy.consist = consist_make(stock->consist.cars.items, stock->consist.cars.count);
    return copy;
}

void stock_free(Stock *stock) {
    text_release(stock->train_class);
    consist_free(&stock->consist);
    ARRAY_FREE(&stock->traction.force);
}

static bool all_have_mass(const Car *cars, uint32_t count) {
    for (const Car *car = cars; car < cars + count; car++) {
        if (car->traction == NULL || car->traction->mass == 0) return false;
    }
    return count > 0;
}

bool stock_sums_traction(const Stock *stock) {
    return all_have_mass(stock->consist.cars.items, stock->consist.cars.count);
}

static bool sum_cars(const Car *cars, uint32_t count, Traction *sum, RailError *error) {
    const Traction *parts[MAX_CARS];
    for (uint32_t i = 0; i < count; i++) parts[i] = cars[i].traction;
    return traction_sum(parts, count, sum) ||
           rail_fail(error, RAIL_LIMIT, "cars",
                     "the force curves of a train's cars may name at most %d different speeds",
                     MAX_FORCE_POINTS);
}

static bool fail_force_points(RailError *error) {
    return rail_fail(error, RAIL_LIMIT, "cars",
                     "a train's cars may have at most %d points of force in all",
                     MAX_CAR_FORCE_POINTS);
}

bool stock_replace_cars(Stock *stock, const Car *cars, uint32_t count, RailError *error) {
    ASSERT(count > 0);
    if (count > MAX_CARS)
        return rail_fail(error, RAIL_LIMIT, "cars", "that is %u cars; the limit is %d", count,
                         MAX_CARS);
    if (cars_force_points(cars, count) > MAX_CAR_FORCE_POINTS) return fail_force_points(error);
    Traction sum = {0};
    if (all_have_mass(cars, count) && !sum_cars(cars, count, &sum, error)) return false;
    if (sum.mass > 0 || stock_sums_traction(stock)) {
        ARRAY_FREE(&stock->traction.force);
        stock->traction = sum;
    }
    Consist consist = consist_make(cars, count);
    consist_free(&stock->consist);
    stock->consist = consist;
    return true;
}

void stock_set_powered(Stock *stock, bool powered) {
    stock->unpowered = !powered;
}

void stock_set_performance(Stock *stock, Performance performance) {
    ASSERT(performance.max_speed > 0 && performance.acceleration > 0 && performance.braking > 0);
    stock->performance = performance;
}

void stock_set_priority(Stock *stock, int priority) {
    ASSERT(abs(priority) <= MAX_PRIORITY);
    stock->priority = (int8_t)priority;
}

void stock_set_class(Stock *stock, const char *name) {
    text_replace(&stock->train_class, text_new(name));
}

void stock_set_traction(Stock *stock, const Traction *traction) {
    if (stock_sums_traction(stock)) return;
    Traction copy = traction_copy(traction && traction->mass > 0 ? traction : NULL);
    ASSERT(copy.mass == 0 || copy.force.count > 0);
    ARRAY_FREE(&stock->traction.force);
    stock->traction = copy;
}

void stock_set_car_meta(Stock *stock, uint32_t car, const char *meta) {
    ASSERT(car < stock->consist.cars.count);
    text_replace(&stock->consist.cars.items[car].meta, text_new(meta));
}

/* Coupling and uncoupling */

static uint32_t count_engines(const Car *cars, uint32_t count) {
    uint32_t engines = 0;
    for (const Car *car = cars; car < cars + count; car++) engines += car->engine;
    return engines;
}

static bool shares_traction(const Stock *stock) {
    return stock->traction.mass > 0 && !stock_sums_traction(stock);
}

uint32_t stock_shared_force_points(const Stock *stock) {
    const Cars *cars = &stock->consist.cars;
    if (!shares_traction(stock)) return cars_force_points(cars->items, cars->count);
    uint32_t engines = count_engines(cars->items, cars->count);
    return (engines > 0 ? engines : cars->count) * stock->traction.force.count;
}

/* Appends copies of its cars, each with its share of a traction that was given as a whole. */
static void append_cars(Cars *cars, const Stock *stock, bool turned) {
    const Consist *consist = &stock->consist;
    uint32_t engines = count_engines(consist->cars.items, consist->cars.count);
    bool shares = shares_traction(stock);
    for (uint32_t i = 0; i < consist->cars.count; i++) {
        Car car = *consist_car(consist, turned, i);
        car.flipped ^= turned;
        Traction share = {0};
        if (shares) {
            double of_force =
                engines > 0 ? (double)car.engine / engines : 1.0 / consist->cars.count;
            share = traction_share(&stock->traction, car.length / consist->length, of_force);
            car.traction = &share;
        }
        ARRAY_PUSH(cars, car_copy(&car));
        ARRAY_FREE(&share.force);
    }
}

/* With the same settings as `model`. */
static bool make_like(const Stock *model, const Car *cars, uint32_t count, Stock *made,
                      RailError *error) {
    Stock stock = {.performance = model->performance,
                   .unpowered = model->unpowered,
                   .priority = model->priority};
    if (!stock_replace_cars(&stock, cars, count, error)) return false;
    stock.train_class = text_share(model->train_class);
    *made = stock;
    return true;
}

bool stock_split(const Stock *whole, uint32_t count, Stock parts[2], RailError *error) {
    /* Asked before anything is copied, since a tick does this for orders, with no budget. */
    if (stock_shared_force_points(whole) > MAX_FORCE_POINTS_TO_SPLIT)
        return fail_force_points(error);
    Cars cars = {0};
    append_cars(&cars, whole, false);
    ASSERT(count > 0 && count < cars.count);
    Stock front = {0}, rest = {0};
    bool split = make_like(whole, cars.items, count, &front, error) &&
                 make_like(whole, cars.items + count, cars.count - count, &rest, error);
    if (split) {
        front.unpowered |= count_engines(cars.items, count) == 0;
        rest.unpowered |= count_engines(cars.items + count, cars.count - count) == 0;
        parts[0] = front;
        parts[1] = rest;
    } else {
        stock_free(&front);
    }
    cars_free(&cars);
    return split;
}

static Performance joint_performance(const Stock *own, const Stock *other) {
    const Performance *a = &own->performance, *b = &other->performance;
    Performance joint = {.acceleration = lesser(a->acceleration, b->acceleration),
                         .braking = lesser(a->braking, b->braking),
                         .can_reverse = a->can_reverse && b->can_reverse};
    if (own->unpowered != other->unpowered) joint = own->unpowered ? *b : *a;
    joint.max_speed = lesser(a->max_speed, b->max_speed);
    return joint;
}

bool stock_join(const Stock *own, const Stock *other, bool before, bool turned, Stock *joined,
                RailError *error) {
    if (stock_shared_force_points(own) + stock_shared_force_points(other) > MAX_CAR_FORCE_POINTS)
        return fail_force_points(error);
    Cars cars = {0};
    if (before) append_cars(&cars, other, turned);
    append_cars(&cars, own, false);
    if (!before) append_cars(&cars, other, turned);
    bool made = make_like(own, cars.items, cars.count, joined, error);
    cars_free(&cars);
    if (!made) return false;
    joined->performance = joint_performance(own, other);
    joined->unpowered = own->unpowered && other->unpowered;
    return true;
}
