#include "core/base/limits.h"
#include "core/dispatch/dispatcher.h"
#include "core/dispatch/status.h"
#include "core/snapshot/train_code.h"
#include "core/snapshot/working_state.h"
#include "core/traffic/bookings.h"

void dispatcher_code(World *world, Codec *codec) {
    Railway *railway = &world->railway;
    codec_u64(codec, "last booking", &railway->last_booking, MAX_COUNTER);
    codec_f64(codec, "longest train", &railway->longest_train, 0, MAX_CARS * MAX_CAR_LENGTH);
    codec_u64(codec, "dispatcher debt", &world->dispatcher->debt, MAX_COUNTER);
    codec_u64(codec, "rescue debt", &world->dispatcher->rescue_debt, MAX_COUNTER);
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

void train_traffic_code(Train *train, const Railway *railway, Codec *codec) {
    bookings_code(train, railway, codec);
    waiting_code(train, railway, codec);
}

void train_restart_traffic(Railway *railway, Train *train) {
    Traffic *traffic = &train->traffic;
    double end_s = train_braking_s(train);
    traffic->claim_s = traffic->booked_s = end_s;
    traffic->booked_tail_s = end_s - train->motion.body_length;
    if (end_s > train->motion.head_s) {
        ARRAY_PUSH(&traffic->bookings,
                   (Booking){++railway->last_booking, end_s, end_s, end_s, false});
    }
    railway->longest_train = greater(railway->longest_train, train->stock.consist.length);
    train->active = true;
}

void train_revive(Railway *railway, Train *train, bool restarted) {
    railway->parked_count += !train->active;
    railway_path_changed(railway, train);
    reservations_renew(railway, train);
    train_review(railway, train);
    if (restarted) train_update_status(railway, train);
}
