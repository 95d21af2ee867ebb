#include "core/snapshot/format_1.h"

#include "core/base/limits.h"
#include "core/snapshot/railway_code.h"
#include "core/snapshot/train_code.h"

/* `layout` has a letter for each field: n for a number or flag, and d for a double. */
static void skip(Codec *codec, const char *field, const char *layout) {
    for (; *layout; layout++) {
        if (*layout == 'd') {
            codec_skip(codec, field, sizeof(double));
        } else {
            codec_read_u64(codec, field, UINT64_MAX);
        }
    }
}

static void skip_list(Codec *codec, const char *field, const char *item_layout) {
    for (uint32_t left = codec_count(codec, field, 0, UINT32_MAX); left > 0; left--)
        skip(codec, field, item_layout);
}

static void read_orders(Orders *orders, Codec *codec) {
    static const Call calls[] = {CALL_NONE, CALL_DWELLING, CALL_HELD, CALL_SETTLED};
    static const Turn turns[] = {TURN_STRAIGHT, TURN_LEFT, TURN_RIGHT, TURN_RANDOM};
    schedule_code(&orders->schedule, codec);
    codec_u32(codec, "order", &orders->current, MAX_ORDERS);
    bool finished = codec_read_u64(codec, "finished", 1);
    orders->call = calls[codec_read_u64(codec, "call", COUNT_OF(calls) - 1)];
    codec_u64(codec, "ready tick", &orders->ready_tick, 2 * MAX_COUNTER);
    codec_u32(codec, "served in place", &orders->served_in_place, MAX_ORDERS + 1);
    codec_text(codec, "at stop", &orders->at_stop, MAX_ID_BYTES);
    bool driven = codec_read_u64(codec, "driven", 1);
    orders->control = driven ? CONTROL_DRIVER : finished ? CONTROL_NONE : CONTROL_SCHEDULE;
    codec_f64(codec, "drive speed", &orders->drive.speed, 0, MAX_SPEED);
    orders->drive.turn = turns[codec_read_u64(codec, "drive turn", COUNT_OF(turns) - 1)];
    codec_bool(codec, "drive back", &orders->drive.back);
}

static void read_train(Train *train, Codec *codec) {
    stock_code(&train->stock, codec);
    motion_code(train, codec);
    read_orders(&train->orders, codec);
    path_code(train, codec);
    codec_bool(codec, "stalled", &train->motion.stalled);
    codec_bool(codec, "unreachable", &train->route.unreachable);
    skip(codec, "planning", "nnnnnnn");
    distance_code(codec, "claim", &train->traffic.claim_s);
    skip(codec, "booked place", "dd");
    skip_list(codec, "bookings", "ndddn");
    skip(codec, "traffic and status", "nnnnnnn");
    skip_list(codec, "waiting for", "n");
    skip(codec, "refusal", "nnnnn");
    skip_list(codec, "watched", "n");
    skip(codec, "refusal", "nnnnn");
}

static void skip_landmarks(const Network *network, Codec *codec) {
    uint32_t fields = codec_count(codec, "landmark fields", 0, 16);
    if (fields == 0) return;
    for (uint32_t i = 0; i < fields; i++) {
        skip(codec, "landmark", "ddn");
        skip_list(codec, "landmark wave", "dn");
    }
    skip(codec, "landmark wear", "nnn");
    size_t junctions = registry_count(&network->junction_registry);
    codec_skip(codec, "landmark distances", junctions * fields * sizeof(int32_t));
}

void format_1_read(Railway *railway, Codec *codec) {
    clock_code(railway, codec);
    skip(codec, "last booking and longest train", "nd");
    settings_code(&railway->settings, codec);
    network_code(&railway->network, codec);
    if (codec->fault) return;
    stops_code(&railway->stops, &railway->network, codec);
    uint32_t count = registry_code(&railway->train_registry, codec, MAX_TRAINS + 1);
    for (uint32_t i = 0; i < count && !codec->fault; i++) {
        Train *train = train_read_label(railway, codec);
        if (train) read_train(train, codec);
    }
    skip_list(codec, "planner queue", "n");
    skip(codec, "planner and dispatcher", "nnnnnnn");
    skip_landmarks(&railway->network, codec);
    events_code(&railway->events, codec);
}
