/* When trains are expected to run their bookings. Forecasts choose between plans. Nothing waits for
 * one, so a wrong forecast costs time and nothing else. Times are seconds on the world's clock. */
#pragma once

#include "core/railway.h"

typedef struct {
    double start, finish;
} BookingTimes;

/* Writes the times of each of the train's bookings. */
void forecast_bookings(const Railway *railway, const Train *train, BookingTimes *times);
/* When the head gets to `s`, given those times. */
double forecast_head_time(const Railway *railway, const Train *train, const BookingTimes *times,
                          double s);

/* When the call that the train is making ends, or now if there is none. */
double forecast_call_end(const Railway *railway, const Train *train);
/* When the train gets to the end of its bookings. */
double forecast_arrival(const Railway *railway, const Train *train);
/* When a train that gets to a halt for that order at `arrival` may leave again. */
double forecast_departure(const Railway *railway, const Order *order, double arrival);
/* When the train could set off from the end of its bookings, which it gets to at `arrival`. */
double forecast_ready(const Railway *railway, const Train *train, double arrival);

/* The index of the booking that takes the head to `s`, or the count if there is none. */
uint32_t train_booking_to(const Train *train, double s);

static inline double railway_seconds(const Railway *railway) {
    return (double)railway->tick * railway->tick_seconds;
}
