#include "core/train/stock.h"

#include "core/base/assert.h"
#include "core/base/limits.h"

Stock stock_make(const Car *cars, uint32_t car_count, Performance performance,
                 const Traction *traction) {
    Stock stock = {0};
    stock_replace_cars(&stock, cars, car_count);
    stock_set_performance(&stock, performance);
    stock_set_traction(&stock, traction);
    return stock;
}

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

void stock_replace_cars(Stock *stock, const Car *cars, uint32_t count) {
    ASSERT(count > 0);
    Consist consist = consist_make(cars, count);
    consist_free(&stock->consist);
    stock->consist = consist;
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
    Traction copy = traction_copy(traction);
    ASSERT(copy.mass == 0 || copy.force.count > 0);
    ARRAY_FREE(&stock->traction.force);
    stock->traction = copy;
}

void stock_set_car_meta(Stock *stock, uint32_t car, const char *meta) {
    ASSERT(car < stock->consist.cars.count);
    text_replace(&stock->consist.cars.items[car].meta, text_new(meta));
}
