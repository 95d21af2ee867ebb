/* What a train is made of. Only these functions change it, and they keep what is derived. */
#pragma once

#include "core/base/error.h"
#include "core/train/consist.h"

typedef struct {
    Performance performance;
    bool unpowered;
    int8_t priority;   /* the higher goes first */
    Traction traction; /* the sum of its cars', if they all have a mass */
    Consist consist;
    Text *train_class; /* may be NULL */
} Stock;

/* A stock begins zeroed, and then needs cars and a performance. */
Stock stock_copy(const Stock *stock);
void stock_free(Stock *stock);

/* Copies the cars. The train's bogies must then be placed again. A refusal changes nothing. */
bool stock_replace_cars(Stock *stock, const Car *cars, uint32_t count, RailError *error);
bool stock_sums_traction(const Stock *stock);
/* Of its cars, once a traction that was given as a whole is shared out among them. */
uint32_t stock_shared_force_points(const Stock *stock);
void stock_set_powered(Stock *stock, bool powered);
void stock_set_performance(Stock *stock, Performance performance);
void stock_set_priority(Stock *stock, int priority);
/* NULL clears it. */
void stock_set_class(Stock *stock, const char *name);
/* NULL, or a mass of 0, drops it. A sum of the cars' stays. */
void stock_set_traction(Stock *stock, const Traction *traction);
/* NULL clears it. */
void stock_set_car_meta(Stock *stock, uint32_t car, const char *meta);

/* These make new stocks, and leave their results alone if they refuse. */

/* The first `count` cars, and the rest. */
bool stock_split(const Stock *whole, uint32_t count, Stock parts[2], RailError *error);
/* The other's cars come before the first of its own or after the last, perhaps turned round. */
bool stock_join(const Stock *own, const Stock *other, bool before, bool turned, Stock *joined,
                RailError *error);
