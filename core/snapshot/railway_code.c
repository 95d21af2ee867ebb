#include "core/snapshot/railway_code.h"

#include "core/base/limits.h"

void clock_code(Railway *railway, Codec *codec) {
    codec_u32(codec, "tick rate", &railway->tick_rate, MAX_TICK_RATE);
    if (codec_require(codec, railway->tick_rate > 0, "tick rate"))
        railway->tick_seconds = 1.0 / railway->tick_rate;
    codec_u64(codec, "tick", &railway->tick, MAX_COUNTER);
    codec_u64(codec, "random", &railway->random, UINT64_MAX);
    codec_u64(codec, "last event", &railway->events.last_seq, MAX_COUNTER);
    codec_end_record(codec);
}

enum { SETTINGS_ROUTE_BY = 1, SETTINGS_WRONG_WAY_PENALTY, SETTINGS_DELAYED_AFTER, SETTINGS_ACCESS };

void settings_code(Settings *settings, Codec *codec) {
    codec_f64(codec, "reversal penalty", &settings->reversal_penalty, 0, MAX_REVERSAL_PENALTY);
    codec_f64(codec, "push penalty", &settings->push_penalty, 0, MAX_PUSH_PENALTY);
    codec_f64(codec, "clearance", &settings->clearance, 0, MAX_CLEARANCE);
    codec_f64(codec, "headroom", &settings->headroom, 0, MAX_HEADROOM);
    codec_f64(codec, "lateral acceleration", &settings->lateral_acceleration, 0, MAX_ACCELERATION);
    if (codec_tagged(codec, SETTINGS_ROUTE_BY, settings->route_by != ROUTE_BY_UNSET))
        CODEC_ENUM(codec, "route by", &settings->route_by, ROUTE_BY_TIME);
    if (codec_tagged(codec, SETTINGS_WRONG_WAY_PENALTY, settings->wrong_way_penalty != UNSET))
        codec_f64(codec, "wrong way penalty", &settings->wrong_way_penalty, 0,
                  MAX_WRONG_WAY_PENALTY);
    if (codec_tagged(codec, SETTINGS_DELAYED_AFTER, settings->delayed_after != UNSET))
        codec_f64(codec, "delayed after", &settings->delayed_after, 0, MAX_WAIT);
    if (codec_tagged(codec, SETTINGS_ACCESS, settings->access != ACCESS_UNSET))
        CODEC_ENUM(codec, "access", &settings->access, ACCESS_OWNER);
    codec_end_record(codec);
}
