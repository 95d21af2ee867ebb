#include "core/traffic/forecast.h"
#include "core/state/timetable.h"

/* A train on `hold` is expected to stay as long again as it has stood, and at least this long. */
#define LEAST_HOLD 60.0

static double tick_time(const Railway *railway, uint64_t tick) {
    return (double)tick * railway->tick_seconds;
}

double forecast_call_end(const Railway *railway, const Train *train) {
    double now = railway_seconds(railway), ready = tick_time(railway, train->orders.ready_tick);
    if (train->orders.call == CALL_NONE) return now;
    if (train->orders.call == CALL_DWELLING) return greater(now, ready);
    return now + LEAST_HOLD;
}

/* The booking that the head is in goes by where the train really is, and how fast. */
static BookingTimes forecast_present(const Railway *railway, const Train *train) {
    const Booking *booking = &train->traffic.bookings.items[0];
    double start = forecast_call_end(railway, train), length = booking->end_s - booking->from_s;
    double left = greater(0, booking->end_s - train->motion.head_s);
    double duration = length > left ? booking->duration * left / length : booking->duration;
    /* One that is held below its planned speed needs time to regain it. */
    double slower = greater(0, booking->end_speed - train->motion.speed);
    double lag = slower * slower / (2 * train->stock.performance.acceleration) /
                 greater(booking->end_speed, SAME_PLACE);
    double finish = start + duration + (length > left ? lag : 0);
    if (train->traffic.claim_s < booking->end_s - SAME_PLACE)
        finish = greater(finish, booking->not_before + booking->duration);
    return (BookingTimes){finish - duration, finish};
}

static BookingTimes forecast_next(const Train *train, const Booking *booking, double arrival) {
    double start = arrival + booking->pause;
    if (train->traffic.claim_s < booking->end_s - SAME_PLACE)
        start = greater(start, booking->not_before);
    return (BookingTimes){start, start + booking->duration};
}

void forecast_bookings(const Railway *railway, const Train *train, BookingTimes *times) {
    for (uint32_t i = 0; i < train->traffic.bookings.count; i++) {
        const Booking *booking = &train->traffic.bookings.items[i];
        times[i] = i == 0 ? forecast_present(railway, train)
                          : forecast_next(train, booking, times[i - 1].finish);
    }
}

double forecast_arrival(const Railway *railway, const Train *train) {
    if (train->traffic.bookings.count == 0) return railway_seconds(railway);
    double arrival = forecast_present(railway, train).finish;
    for (uint32_t i = 1; i < train->traffic.bookings.count; i++)
        arrival = forecast_next(train, &train->traffic.bookings.items[i], arrival).finish;
    return arrival;
}

uint32_t train_booking_to(const Train *train, double s) {
    uint32_t low = 0, high = train->traffic.bookings.count;
    while (low < high) {
        uint32_t middle = (low + high) / 2;
        if (train->traffic.bookings.items[middle].end_s < s) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

double forecast_head_time(const Railway *railway, const Train *train, const BookingTimes *times,
                          double s) {
    uint32_t count = train->traffic.bookings.count, index = train_booking_to(train, s);
    if (count == 0 || s <= train->motion.head_s) return railway_seconds(railway);
    if (index == count) return times[count - 1].finish;
    const Booking *booking = &train->traffic.bookings.items[index];
    double from_s = greater(booking->from_s, train->motion.head_s);
    double share = (s - from_s) / greater(booking->end_s - from_s, SAME_PLACE);
    return times[index].start + share * (times[index].finish - times[index].start);
}

double forecast_departure(const Railway *railway, const Order *order, double arrival) {
    double time = arrival + (order->hold ? greater(order->dwell, LEAST_HOLD) : order->dwell);
    if (order->depart_every == 0) return greater(time, order->depart_at);
    uint64_t tick = timetabled_tick(railway, order, railway_ticks(railway, lesser(time, MAX_S)));
    /* A time that is a hair past a tick counts as that tick. */
    return greater(arrival, tick_time(railway, tick));
}

double forecast_ready(const Railway *railway, const Train *train, double arrival) {
    double ready = greater(arrival, forecast_call_end(railway, train));
    ARRAY_EACH (const Cue, cue, &train->route.cues) {
        if (cue->s > train->traffic.booked_s + SAME_PLACE) break;
        if (cue->kind == CUE_HALT && cue->s > train->traffic.booked_s - SAME_PLACE)
            ready = forecast_departure(railway, &train->orders.schedule.orders.items[cue->order],
                                       ready);
    }
    return ready;
}
