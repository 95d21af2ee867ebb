/* What a train has been told to do. */
#pragma once

#include <stdbool.h>

#include "core/base/array.h"
#include "core/base/text.h"

typedef enum { ORDER_STOP, ORDER_STATION, ORDER_VIA, ORDER_COUPLE } OrderKind;

/* Times are seconds, and 0 means that the rule is not used. */
typedef struct {
    OrderKind kind;
    Text *target; /* by name, so that the order outlives the stop or the train */
    double dwell;
    double depart_at;      /* not before this time on the world's clock */
    double depart_every;   /* only at depart_at plus a multiple of this */
    double headway;        /* not within this of the last departure from the stop or station */
    double late_tolerance; /* a train that misses such a time by no more than this leaves at once */
    bool hold;             /* stay until released */
    bool optional;         /* passed over if it has no route or no place */
    bool keeps_rear;       /* when it uncouples, it leaves the front cars */
    Text *meta;
    uint32_t front_cars;  /* the train parts after this many on arrival; 0 keeps all */
    Text *uncoupled_name; /* of the train that it leaves; may be NULL */
} Order;

/* Nothing can be planned beyond such an order before it has been served. */
static inline bool order_changes_cars(const Order *order) {
    return order->kind == ORDER_COUPLE || order->front_cars > 0;
}

typedef struct {
    ARRAY(Order) orders;
    bool repeat;
} Schedule;

typedef enum { TURN_STRAIGHT, TURN_LEFT, TURN_RIGHT, TURN_RANDOM } Turn;

typedef struct {
    double speed; /* MAX_SPEED if it is driven by throttle */
    Turn turn;
    bool back;   /* still to stop and reverse */
    bool couple; /* to the first standing train of its owner's that it comes to */
    bool by_throttle;
    double throttle, brake; /* from 0 to 1 */
} Drive;

/* Copies the orders, sharing their texts. */
Schedule schedule_make(const Order *orders, uint32_t count, bool repeat);
void schedule_free(Schedule *schedule);

#define NO_ORDER UINT32_MAX

/* The order that follows `index`, or NO_ORDER. */
static inline uint32_t schedule_next(const Schedule *schedule, uint32_t index) {
    if (index + 1 < schedule->orders.count) return index + 1;
    return schedule->repeat && schedule->orders.count > 0 ? 0 : NO_ORDER;
}

/* The halting order that ends the trip which begins at `index`, or NULL. */
const Order *schedule_trip_end(const Schedule *schedule, uint32_t index);
/* The order of `fresh` that stands where `index` does in `old`, or NO_ORDER if none has its target.
 * Of several, it is the one with the most neighbours in common. */
uint32_t schedule_find_match(const Schedule *old, uint32_t index, const Schedule *fresh);

/* How many trains its orders from `first` on, which may be NO_ORDER, can uncouple from a train of
 * that many cars. */
uint32_t schedule_most_uncouplings(const Schedule *schedule, uint32_t first, uint32_t cars);
