/* What a train is made of. Only these functions change it, and they keep what is derived. */
#pragma once

#include "core/train/consist.h"

typedef struct {
    Performance performance;
    Traction traction;
    Consist consist;
    int8_t priority;   /* the higher goes first */
    Text *train_class; /* may be NULL */
} Stock;

/* Copies its arguments. `traction` may be NULL. */
Stock stock_make(const Car *cars, uint32_t car_count, Performance performance,
                 const Traction *traction);
Stock stock_copy(const Stock *stock);
void stock_free(Stock *stock);

/* The train's bogies must then be placed again. */
void stock_replace_cars(Stock *stock, const Car *cars, uint32_t count);
void stock_set_performance(Stock *stock, Performance performance);
void stock_set_priority(Stock *stock, int priority);
/* NULL clears it. */
void stock_set_class(Stock *stock, const char *name);
/* NULL, or a mass of 0, drops it. */
void stock_set_traction(Stock *stock, const Traction *traction);
/* NULL clears it. */
void stock_set_car_meta(Stock *stock, uint32_t car, const char *meta);
