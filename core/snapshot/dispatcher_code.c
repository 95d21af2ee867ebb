#include <float.h>

#include "core/base/limits.h"
#include "core/dispatch/dispatcher.h"
#include "core/dispatch/status.h"
#include "core/snapshot/train_code.h"
#include "core/snapshot/working_state.h"
#include "core/traffic/aspects.h"
#include "core/traffic/blades.h"
#include "core/traffic/bookings.h"
#include "core/traffic/waiting.h"

/* Turns are times in small units, and one more for each booking that is squeezed in after another.
 */
#define MAX_TURN (UINT64_MAX / 2)

void dispatcher_code(World *world, Codec *codec) {
    Dispatcher *dispatcher = world->dispatcher;
    uint32_t above_least = (uint32_t)(world->railway.least_priority - INT8_MIN);
    work_budget_code(&dispatcher->budget, codec);
    codec_u32(codec, "least priority", &above_least, UINT8_MAX);
    codec_u64(codec, "least priority until", &dispatcher->least_priority_until, 2 * MAX_COUNTER);
    world->railway.least_priority = (int)above_least + INT8_MIN;
}

static void seconds_code(Codec *codec, const char *field, double *seconds) {
    codec_f64(codec, field, seconds, 0, DBL_MAX);
}

static void booking_code(Booking *booking, Codec *codec) {
    codec_u64(codec, "turn", &booking->turn, MAX_TURN);
    distance_code(codec, "booking start", &booking->from_s);
    distance_code(codec, "booking gate", &booking->gate_s);
    distance_code(codec, "booking clear", &booking->clear_s);
    distance_code(codec, "booking block", &booking->block_s);
    distance_code(codec, "booking end", &booking->end_s);
    distance_code(codec, "booking tail", &booking->tail_s);
    seconds_code(codec, "booking time", &booking->not_before);
    seconds_code(codec, "booking pause", &booking->pause);
    seconds_code(codec, "booking duration", &booking->duration);
    codec_f64(codec, "booking speed", &booking->end_speed, 0, DBL_MAX);
    codec_bool(codec, "negotiated", &booking->negotiated);
    codec_bool(codec, "may stay", &booking->may_stay);
    codec_bool(codec, "enters depot", &booking->enters_depot);
}

static void bookings_code(Train *train, const Railway *railway, Codec *codec) {
    distance_code(codec, "claim", &train->traffic.claim_s);
    distance_code(codec, "booked", &train->traffic.booked_s);
    distance_code(codec, "booked tail", &train->traffic.booked_tail_s);
    CODEC_ARRAY(codec, "bookings", &train->traffic.bookings, UINT32_MAX);
    ARRAY_EACH (Booking, booking, &train->traffic.bookings) booking_code(booking, codec);
    seconds_code(codec, "put back", &train->traffic.put_back);
    codec_u64(codec, "refused ticks", &train->traffic.refused_ticks, MAX_COUNTER);
    codec_u64(codec, "held up until", &train->traffic.held_up_until, 2 * MAX_COUNTER);
    codec_u64(codec, "blocked tick", &train->traffic.blocked_tick, railway->tick);
}

static void trains_list_code(IdList *list, const char *field, Codec *codec) {
    CODEC_ARRAY(codec, field, list, MAX_BLOCKERS);
    ARRAY_EACH (TrainId, id, list) codec_u32(codec, field, id, MAX_TRAINS);
}

static void waiting_code(Train *train, const Railway *railway, Codec *codec) {
    Refusal *refusal = &train->traffic.refusal;
    CODEC_ENUM(codec, "status", &train->status, STATUS_COUNT - 1);
    codec_bool(codec, "active", &train->active);
    trains_list_code(&train->traffic.waiting_for, "waiting for", codec);
    codec_u64(codec, "refused since", &refusal->since_tick, railway->tick);
    codec_u64(codec, "retry tick", &refusal->retry_tick, 2 * MAX_COUNTER);
    codec_u64(codec, "force tick", &refusal->force_tick, 2 * MAX_COUNTER);
    trains_list_code(&refusal->blockers, "blockers", codec);
    codec_u32(codec, "failures", &refusal->failures, MAX_FAILURES);
    codec_bool(codec, "hopeless", &refusal->hopeless);
    codec_bool(codec, "queued", &refusal->queued);
    codec_bool(codec, "over budget", &refusal->over_budget);
    codec_bool(codec, "reported", &refusal->reported);
}

void train_traffic_code(Train *train, const Railway *railway, Codec *codec) {
    bookings_code(train, railway, codec);
    waiting_code(train, railway, codec);
}

void train_restart_traffic(Train *train) {
    Traffic *traffic = &train->traffic;
    double end_s = train_braking_s(train);
    traffic->claim_s = traffic->booked_s = end_s;
    traffic->booked_tail_s = end_s - train->motion.body_length;
    if (end_s > train->motion.head_s) {
        Booking booking = booking_at_once(train, end_s, traffic->booked_tail_s);
        booking.from_s = train->motion.head_s;
        ARRAY_PUSH(&traffic->bookings, booking);
    }
    train->active = true;
}

void train_revive(Railway *railway, Train *train, bool restarted) {
    railway->parked_count += !train->active;
    railway_path_changed(railway, train);
    if (!train_is_stored(train)) {
        reservations_renew(railway, train);
        train_review(railway, train);
        aspects_note_claim(railway, train, train->motion.head_s);
        if (restarted) blades_align(railway, train);
    }
    waiters_enrol(railway, train);
    if (restarted) train_update_status(railway, train);
}
