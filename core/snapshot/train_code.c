#include "core/snapshot/train_code.h"

#include "core/base/limits.h"
#include "core/base/memory.h"

#define MAX_TRAIN_LENGTH (2 * MAX_CARS * MAX_CAR_LENGTH)

static void distance_code(Codec *codec, const char *field, double *s) {
    codec_f64(codec, field, s, -MAX_S, MAX_S);
}

static void consist_code(Consist *consist, Codec *codec) {
    CODEC_ARRAY(codec, "cars", &consist->cars, MAX_CARS);
    codec_require(codec, consist->cars.count > 0, "cars");
    ARRAY_EACH (Car, car, &consist->cars) {
        codec_f64(codec, "car length", &car->length, MIN_CAR_LENGTH, MAX_CAR_LENGTH);
        codec_f64(codec, "bogie spacing", &car->bogie_spacing, MIN_BOGIE_SPACING, car->length);
        codec_bool(codec, "engine", &car->engine);
        codec_text(codec, "car meta", &car->meta, MAX_META_BYTES);
    }
    if (!codec_reading(codec) || codec->fault) return;
    Consist measured = consist_make(consist->cars.items, consist->cars.count);
    consist_free(consist);
    *consist = measured;
}

static void performance_code(Performance *performance, Codec *codec) {
    codec_f64(codec, "max speed", &performance->max_speed, MIN_SPEED, MAX_SPEED);
    codec_f64(codec, "acceleration", &performance->acceleration, MIN_ACCELERATION,
              MAX_ACCELERATION);
    codec_f64(codec, "braking", &performance->braking, MIN_ACCELERATION, MAX_ACCELERATION);
    codec_bool(codec, "can reverse", &performance->can_reverse);
}

static void traction_code(Traction *traction, Codec *codec) {
    codec_f64(codec, "mass", &traction->mass, 0, MAX_MASS);
    if (traction->mass == 0) return;
    codec_f64(codec, "rotating factor", &traction->rotating_factor, 1e-3, 1e3);
    for (int i = 0; i < 3; i++)
        codec_f64(codec, "resistance", &traction->resistance[i], -MAX_FORCE, MAX_FORCE);
    CODEC_ARRAY(codec, "force", &traction->force, MAX_FORCE_POINTS);
    codec_require(codec, traction->force.count > 0 && traction->mass >= 1e-6, "force");
    ARRAY_EACH (ForcePoint, point, &traction->force) {
        codec_f64(codec, "force speed", &point->speed, 0, 1e6);
        codec_f64(codec, "force", &point->newtons, -MAX_FORCE, MAX_FORCE);
        codec_require(codec, point == traction->force.items || point->speed > point[-1].speed,
                      "force speed");
    }
}

static void motion_code(Train *train, Codec *codec) {
    codec_bool(codec, "reversed", &train->motion.reversed);
    distance_code(codec, "head", &train->motion.head_s);
    codec_f64(codec, "speed", &train->motion.speed, 0, MAX_SPEED);
    codec_f64(codec, "last acceleration", &train->motion.last_acceleration,
              -MAX_SPEED * MAX_TICK_RATE, MAX_SPEED * MAX_TICK_RATE);
    codec_f64(codec, "odometer", &train->motion.odometer, 0, MAX_S);
    codec_f64(codec, "body length", &train->motion.body_length, MIN_BOGIE_SPACING / 2,
              MAX_TRAIN_LENGTH);
    uint32_t count = 2 * train->stock.consist.cars.count;
    if (codec_reading(codec)) train->motion.bogies = memory_new(count, sizeof(Bogie));
    for (Bogie *bogie = train->motion.bogies; bogie < train->motion.bogies + count; bogie++) {
        bool overruns = bogie->overrun != 0;
        codec_f64(codec, "bogie", &bogie->behind_head, -1, train->motion.body_length + 1);
        codec_bool(codec, "bogie overruns", &overruns);
        if (overruns)
            codec_f64(codec, "bogie overrun", &bogie->overrun, -MAX_CAR_LENGTH, MAX_CAR_LENGTH);
    }
}

static void order_code(Order *order, Codec *codec) {
    CODEC_ENUM(codec, "order kind", &order->kind, ORDER_VIA);
    codec_text(codec, "order target", &order->target, MAX_ID_BYTES);
    codec_require(codec, order->target != NULL, "order target");
    if (order->kind == ORDER_VIA) return;
    codec_f64(codec, "dwell", &order->dwell, 0, MAX_WAIT);
    codec_bool(codec, "hold", &order->hold);
    codec_f64(codec, "depart at", &order->depart_at, 0, MAX_WAIT);
    codec_f64(codec, "depart every", &order->depart_every, 0, MAX_WAIT);
    codec_f64(codec, "headway", &order->headway, 0, MAX_WAIT);
}

static void orders_code(Train *train, Codec *codec) {
    CODEC_ARRAY(codec, "orders", &train->orders.schedule.orders, MAX_ORDERS);
    ARRAY_EACH (Order, order, &train->orders.schedule.orders) order_code(order, codec);
    codec_bool(codec, "repeat", &train->orders.schedule.repeat);
    codec_u32(codec, "order", &train->orders.current, MAX_ORDERS);
    bool finished = !train_is_scheduled(train), driven = train_is_driven(train);
    codec_bool(codec, "finished", &finished);
    CODEC_ENUM(codec, "call", &train->orders.call, CALL_SETTLED);
    codec_u64(codec, "ready tick", &train->orders.ready_tick, 2 * MAX_COUNTER);
    codec_u32(codec, "served in place", &train->orders.served_in_place, MAX_ORDERS + 1);
    codec_text(codec, "at stop", &train->orders.at_stop, MAX_ID_BYTES);
    codec_bool(codec, "driven", &driven);
    train->orders.control = driven ? CONTROL_DRIVER : finished ? CONTROL_NONE : CONTROL_SCHEDULE;
    codec_f64(codec, "drive speed", &train->orders.drive.speed, 0, MAX_SPEED);
    CODEC_ENUM(codec, "drive turn", &train->orders.drive.turn, TURN_RANDOM);
    codec_bool(codec, "drive back", &train->orders.drive.back);
}

static void route_code(Train *train, const Railway *railway, Codec *codec) {
    spans_code(&train->route.path, &railway->network, codec);
    CODEC_ARRAY(codec, "cues", &train->route.cues, UINT32_MAX);
    ARRAY_EACH (Cue, cue, &train->route.cues) {
        distance_code(codec, "cue", &cue->s);
        CODEC_ENUM(codec, "cue kind", &cue->kind, CUE_REVERSE);
        if (cue->kind == CUE_REVERSE) {
            codec_f64(codec, "retrace", &cue->retrace, MIN_BOGIE_SPACING / 2, MAX_TRAIN_LENGTH);
            cue->stop = NO_ID;
        } else {
            codec_u32(codec, "cue order", &cue->order, MAX_ORDERS);
            codec_u32(codec, "cue stop", &cue->stop, UINT32_MAX);
        }
    }
    codec_bool(codec, "stalled", &train->motion.stalled);
    codec_bool(codec, "unreachable", &train->route.unreachable);
    codec_bool(codec, "needs plan", &train->route.needs_plan);
    codec_bool(codec, "route broken", &train->route.broken);
    codec_bool(codec, "avoids parked", &train->route.avoids_parked);
    codec_u64(codec, "planned epoch", &train->route.planned_epoch, MAX_COUNTER);
    codec_u64(codec, "wary until", &train->route.wary_until_tick, 2 * MAX_COUNTER);
    codec_u64(codec, "circling until", &train->route.circling_until_tick, 2 * MAX_COUNTER);
    codec_bool(codec, "circling reversed", &train->route.circling_reversed);
}

static void bookings_code(Train *train, const Railway *railway, Codec *codec) {
    distance_code(codec, "claim", &train->traffic.claim_s);
    distance_code(codec, "booked", &train->traffic.booked_s);
    distance_code(codec, "booked tail", &train->traffic.booked_tail_s);
    CODEC_ARRAY(codec, "bookings", &train->traffic.bookings, UINT32_MAX);
    ARRAY_EACH (Booking, booking, &train->traffic.bookings) {
        codec_u64(codec, "booking number", &booking->number, railway->last_booking);
        distance_code(codec, "booking gate", &booking->gate_s);
        distance_code(codec, "booking clear", &booking->clear_s);
        distance_code(codec, "booking end", &booking->end_s);
        codec_bool(codec, "negotiated", &booking->negotiated);
    }
    codec_u64(codec, "booking changes", &train->traffic.booking_changes, MAX_COUNTER);
    codec_u64(codec, "held up until", &train->traffic.held_up_until, 2 * MAX_COUNTER);
    codec_bool(codec, "at refuge", &train->traffic.at_refuge);
    codec_u32(codec, "times displaced", &train->traffic.times_displaced, UINT32_MAX);
    codec_u64(codec, "blocked tick", &train->traffic.blocked_tick, railway->tick);
}

static void trains_list_code(IdList *list, const char *field, Codec *codec) {
    CODEC_ARRAY(codec, field, list, MAX_WATCHED);
    ARRAY_EACH (TrainId, id, list) codec_u32(codec, field, id, MAX_TRAINS);
}

static void waiting_code(Train *train, const Railway *railway, Codec *codec) {
    Refusal *refusal = &train->traffic.refusal;
    CODEC_ENUM(codec, "status", &train->status, STATUS_COUNT - 1);
    codec_bool(codec, "active", &train->active);
    trains_list_code(&train->traffic.waiting_for, "waiting for", codec);
    codec_u64(codec, "refused since", &refusal->since_tick, railway->tick);
    codec_u64(codec, "retry tick", &refusal->retry_tick, 2 * MAX_COUNTER);
    codec_u64(codec, "rescue tick", &refusal->rescue_tick, 2 * MAX_COUNTER);
    codec_u64(codec, "asked tick", &refusal->asked_tick, railway->tick);
    codec_u64(codec, "watched sum", &refusal->watched_sum, UINT64_MAX);
    trains_list_code(&refusal->watched, "watched", codec);
    codec_u32(codec, "direct count", &refusal->direct_count, refusal->watched.count);
    codec_u32(codec, "rescues failed", &refusal->rescues_failed, 16);
    codec_u32(codec, "reroutes", &refusal->reroutes, 16);
    codec_bool(codec, "queueing", &refusal->queueing);
    codec_bool(codec, "reported", &refusal->reported);
}

void train_code(Train *train, const Railway *railway, Codec *codec) {
    consist_code(&train->stock.consist, codec);
    performance_code(&train->stock.performance, codec);
    traction_code(&train->stock.traction, codec);
    motion_code(train, codec);
    orders_code(train, codec);
    route_code(train, railway, codec);
    bookings_code(train, railway, codec);
    waiting_code(train, railway, codec);
}
